"""How tasks are named in files, and how an interviewer sets them."""

import re
from typing import Literal

from shared.interview.script import Task

TASK_WORDS: dict[str, Task] = {
    **dict.fromkeys(("animals", "animal", "sft", "semantic", "category"), "animals"),
    **dict.fromkeys(("letter", "pft", "phonemic", "pwords"), "letter"),
    **dict.fromkeys(("picture", "ctd", "cookie"), "picture"),
}
PICTURE_WORDS: dict[str, Literal["cookie-theft"]] = dict.fromkeys(("ctd", "cookie"), "cookie-theft")
INSTRUCTIONS: dict[Task, re.Pattern[str]] = {
    "animals": re.compile(r"\b(name|names|many|list|all the|different)\b.{0,40}\banimals\b", re.IGNORECASE),
    "letter": re.compile(r"\bwords\b.{0,60}\b(begin|start)\w* with\b", re.IGNORECASE),
    "picture": re.compile(
        r"\b(look at|describe|happening in|going on in|see in) (th\w+|a) (picture|drawing|scene)", re.IGNORECASE
    ),
}
