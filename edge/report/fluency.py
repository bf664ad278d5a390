"""The fluency lists, marked as the features mark them and laid out by quarter-minute."""

import math
from collections import Counter
from dataclasses import dataclass

from shared.features.marking import Verdict, find_task, mark_task
from shared.features.turns import middle
from shared.interview import Interview
from shared.interview.script import Task

TITLES: dict[Task, str] = {"animals": "Animals", "letter": "Words for the letter"}
ROW_S = 15
ROWS = 4  # the last holds all the rest
MOST_SHOWN = 100


@dataclass(frozen=True)
class Entry:
    text: str
    verdict: Verdict
    start_s: float
    end_s: float


@dataclass(frozen=True)
class FluencyList:
    title: str
    duration_s: float
    counts: Counter[str]  # by verdict
    rows: dict[int, list[Entry]]  # by the second at which the row starts
    unshown: int


def fluency_lists(interview: Interview) -> list[FluencyList]:
    """Talk about the task is left to the transcript."""
    lists = []
    for task, title in TITLES.items():
        if question := find_task(interview, task):
            responses = [response for response in mark_task(interview, task) if response.verdict != "aside"]
            duration_s = min(
                question.end_s - question.answer_s, question.timer_s or math.inf
            )  # a repeat stops the clock
            last = min(max(round(duration_s) - 1, 0) // ROW_S, ROWS - 1)
            rows: dict[int, list[Entry]] = {row * ROW_S: [] for row in range(last + 1)}
            for response in responses[:MOST_SHOWN]:
                words = response.words
                text = " ".join(word.text.strip(" .,;:!?") for word in words).lower()
                row = min(int((middle(words[0]) - question.answer_s) // ROW_S), last)
                rows[row * ROW_S].append(Entry(text, response.verdict, words[0].start_s, words[-1].end_s))
            counts: Counter[str] = Counter(response.verdict for response in responses)
            lists.append(FluencyList(title, duration_s, counts, rows, len(responses[MOST_SHOWN:])))
    return lists
