"""The sounds of hesitating, and of listening."""

import re
from typing import Literal

CONTINUERS = frozenset({"mm", "hm", "hmm", "mhm", "mmhmm", "uh", "huh", "yeah", "yes", "yep", "right", "okay", "ok"})
_FILLER = re.compile(r"\W*(u+m+|u+h+m*|[eu]+r+m*|a+h+)\W*", re.IGNORECASE)


def is_filler(text: str) -> bool:
    """Um, uh, er and erm, also as Whisper spells them: "ah", "ur", "err". "Mm-hmm" and "uh-huh" are answers."""
    return _FILLER.fullmatch(text) is not None


def filler_kind(text: str) -> Literal["um", "uh"]:
    """Whether a filler ends with closed lips. "Erm" is the British spelling of "um", and "er" of "uh"."""
    return "um" if "m" in text.lower() else "uh"
