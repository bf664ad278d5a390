"""The transcript as a reader wants it: by question, in short lines, with fillers and long pauses marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from shared.features.turns import middle
from shared.interview import Interview, Pause, Role, Word
from shared.interview.events import question_numbers
from shared.interview.measured import measured_part

LONG_PAUSE_S = 1.0
LINE_WORDS = range(12, 40)  # a line ends with the first sentence that ends in this range

Kind = Literal["words", "filler", "pause"]


@dataclass(frozen=True)
class Line:
    role: Role
    start_s: float
    end_s: float
    parts: tuple[tuple[Kind, str], ...]
    aside: bool = False  # a greeting, the practice question or a spoken command, which is not measured


@dataclass(frozen=True)
class Section:
    """`number` counts the questions as they were asked. It is None for speech outside any question."""

    number: int | None
    title: str
    lines: tuple[Line, ...]
    skipped: bool = False


def numbers(interview: Interview) -> list[int]:
    """Each question's number, as the patient saw it."""
    logged = question_numbers(interview.log)
    return [logged.get(question.id, number) for number, question in enumerate(interview.questions, 1)]


def sections(interview: Interview) -> list[Section]:
    """Every word appears once, under the last question that had begun when it was said, even one that was skipped."""
    heads = {
        question.start_s: Section(number, question.text or _title(question.id), ())
        for number, question in zip(numbers(interview), interview.questions, strict=True)
    }
    logged = question_numbers(interview.log)
    for event in interview.log if all(question.found_by == "log" for question in interview.questions) else ():
        if event.kind == "question" and event.at_s not in heads:
            heads[event.at_s] = Section(logged[event.question], _title(event.question or ""), (), skipped=True)
    starts = sorted(heads)
    words: list[list[Word]] = [[] for _ in range(len(starts) + 1)]
    for word in interview.words:
        words[bisect_right(starts, word.start_s)].append(word)
    measured = measured_part(interview)
    pauses = [pause for pause in measured.pauses if pause.end_s - pause.start_s >= LONG_PAUSE_S]
    asides = set(interview.words) - set(measured.words)
    first, *rest = (tuple(_lines(said, pauses, asides)) for said in words)
    opening = Section(None, "Before the first question" if starts else "No questions were located", first)
    asked = [replace(heads[start], lines=lines) for start, lines in zip(starts, rest, strict=True)]
    return [opening, *asked] if opening.lines else asked


def _title(question_id: str) -> str:
    return question_id.replace("_", " ").capitalize()


def _lines(words: Sequence[Word], pauses: Sequence[Pause], asides: set[Word]) -> Iterator[Line]:
    for (role, aside), turn in groupby(words, key=lambda word: (word.role, word in asides)):
        line: list[Word] = []
        parts: list[tuple[Kind, str]] = []
        previous = None
        for word in turn:
            ended = len(line) in LINE_WORDS and line[-1].text.endswith((".", "?", "!"))
            if ended or len(line) >= LINE_WORDS.stop:
                yield Line(role, line[0].start_s, line[-1].end_s, tuple(parts), aside)
                line, parts = [], []
            if previous:
                parts += _pauses_between(previous, word, pauses)
            line.append(word)
            parts.append(("filler" if word.filler else "words", word.text))
            previous = word
        yield Line(role, line[0].start_s, line[-1].end_s, tuple(parts), aside)


def _pauses_between(before: Word, after: Word, pauses: Sequence[Pause]) -> list[tuple[Kind, str]]:
    """Word times can swallow a pause, so middles are compared, not edges."""
    first, last = (bisect_left(pauses, middle(word), key=middle) for word in (before, after))
    own = [pause for pause in pauses[first:last] if pause.role == after.role]
    return [("pause", f"{pause.end_s - pause.start_s:.1f} s") for pause in own]
