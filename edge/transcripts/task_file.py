"""The task file: a sheet that says where in a recording the answers lie."""

from itertools import pairwise
from pathlib import Path

from edge.transcripts.times import read_time, timed_rows
from shared.interview import Question, rounded
from shared.interview.script import Script
from shared.language.tasks import PICTURE_WORDS, TASK_WORDS
from shared.runtime.errors import InputError
from shared.table.sheet import name_key, read_sheet


def read_task_file(path: Path, script: Script) -> tuple[Question, ...]:
    """A sheet of `start`, `end` and `question`: the time of each answer, and the id of its prompt or its task."""
    sheet = read_sheet(path, expect=("start", "end", "question", "task"))
    start, end, name = sheet.find("start", "start_s"), sheet.find("end", "end_s"), sheet.find("question", "task", "id")
    if start is None or end is None or name is None:
        raise InputError(f"{path} needs the columns start, end and question. Add the missing one.")
    by_task = {word: p for p in reversed(script.prompts) for word, task in TASK_WORDS.items() if p.task == task}
    prompts = by_task | {name_key(prompt.id): prompt for prompt in script.prompts}
    asked = []
    for row, cells in timed_rows(sheet, start, end):
        key, start_s, end_s = name_key(cells[name]), read_time(sheet, row, start), read_time(sheet, row, end)
        prompt = prompts.get(key)
        if prompt is None:
            raise InputError(
                f"{sheet.place(row, name)} names no question. Use: {', '.join(p.id for p in script.prompts)}."
            )
        if end_s <= start_s:
            raise InputError(f"{sheet.place(row, start)} is not before its end. Mend the time.")
        start_s, end_s, units = rounded(start_s), rounded(end_s), PICTURE_WORDS.get(key, prompt.units)
        asked.append(
            Question(prompt.id, prompt.task, start_s, start_s, end_s, "task file", prompt.text, prompt.timer_s, units)
        )
    if not asked:
        raise InputError(f"{path} lists no answers. Add a row for each, with its start, end and question.")
    asked.sort(key=lambda question: question.start_s)
    for first, second in pairwise(asked):
        if second.start_s < first.end_s:
            raise InputError(f"In {path}, {first.id} and {second.id} overlap. Mend their times.")
    return tuple(asked)
