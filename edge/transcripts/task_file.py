"""The task file: a sheet that says where in a recording the answers lie."""

from itertools import pairwise
from pathlib import Path

from edge.transcripts.times import read_time, timed_rows
from shared.interview import Question, rounded
from shared.interview.script import Script
from shared.language.tasks import TASK_WORDS
from shared.runtime.errors import InputError
from shared.table.sheet import name_key, read_sheet

_OVERRUN_S = 60  # a task's minute may outlast a recording that was stopped early


def read_task_file(path: Path, script: Script, duration_s: float = float("inf")) -> tuple[Question, ...]:
    """A sheet of `start`, `end` and `question`: the time of each answer, and the id of its prompt or its task."""
    sheet = read_sheet(path, expect=("start", "end", "question", "task"))
    start, end, name = sheet.find("start", "start_s"), sheet.find("end", "end_s"), sheet.find("question", "task", "id")
    if start is None or end is None or name is None:
        raise InputError(f"{path} needs the columns start, end and question. Add the missing one.")
    by_task = {word: p for p in reversed(script.prompts) for word, task in TASK_WORDS.items() if p.task == task}
    prompts = by_task | {name_key(prompt.id): prompt for prompt in script.prompts}
    asked = []
    for row, cells in timed_rows(sheet, start, end):
        prompt, start_s, end_s = (
            prompts.get(name_key(cells[name])),
            read_time(sheet, row, start),
            read_time(sheet, row, end),
        )
        if prompt is None:
            raise InputError(
                f"{sheet.place(row, name)} names no question. Use: {', '.join(p.id for p in script.prompts)}."
            )
        if end_s <= start_s:
            raise InputError(f"{sheet.place(row, start)} is not before its end. Mend the time.")
        if start_s >= duration_s or end_s > duration_s + _OVERRUN_S:
            raise InputError(
                f"Line {sheet.lines[row]} of the task file reads as {start_s:g} to {end_s:g} s, but the recording "
                f"lasts {duration_s:.0f} s. Mend it. In a spreadsheet, write 90 for 1:30, which it takes for hours."
            )
        start_s, end_s = rounded(start_s), rounded(min(end_s, duration_s))
        asked.append(
            Question(
                prompt.id, prompt.task, start_s, start_s, end_s, "task file", prompt.text, prompt.timer_s, prompt.units
            )
        )
    if not asked:
        raise InputError(f"{path} lists no answers. Add a row for each, with its start, end and question.")
    asked.sort(key=lambda question: question.start_s)
    for first, second in pairwise(asked):
        if second.start_s < first.end_s:
            raise InputError(f"In {path}, {first.id} and {second.id} overlap. Mend their times.")
    return tuple(asked)
