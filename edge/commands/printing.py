"""An interview on the terminal: its words as they come, and its result."""

from collections.abc import Sequence
from pathlib import Path

from edge.scoring.result import Result
from edge.scoring.summary import summary
from edge.store.folder import REPORT
from shared.interview import Word


def show_result(folder: Path, result: Result) -> None:
    print(f"{summary(result)}\nReport: {folder / REPORT}")


NEW_LINE_S = 4.0  # the agent's prompts are not transcribed, so they show only as a silence this long


def show_words(words: Sequence[Word]) -> None:
    """Print a line for each turn: `0:12 patient: I forget names.`"""
    turns: list[list[Word]] = []
    for word in words:
        if not turns or word.role != turns[-1][-1].role or word.start_s - turns[-1][-1].end_s > NEW_LINE_S:
            turns.append([])
        turns[-1].append(word)
    for turn in turns:
        minutes, seconds = divmod(int(turn[0].start_s), 60)
        print(f"{minutes:3}:{seconds:02} {turn[0].role}: {' '.join(word.text for word in turn)}", flush=True)
