"""Time scoring and drawing the report of one stored interview, alone and in stores of other people's.

python -m scripts.benchmarks.report FOLDER MODEL
"""

import statistics
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import typer

from edge import report
from edge.scoring.score import score
from edge.scoring.stored import open_interview
from edge.store.folder import RESULT
from shared.model_file import load_model

STORE_SIZES = (0, 500, 5000)


def median_ms(work: Callable[[], object]) -> float:
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=9))


def main(folder: Path, model: Path) -> None:
    stored = open_interview(folder)
    interview = stored.interview
    print(f"{interview.duration_s:.0f} s, {len(interview.words)} words, scored: {not stored.result.withheld}")
    print(f"score: {median_ms(partial(score, interview, stored.features, load_model(model))):.0f} ms")
    with tempfile.TemporaryDirectory() as out:
        draw = partial(report.render, replace(stored, folder=Path(out, "visit")))
        for size in STORE_SIZES:
            for number in range(size):
                Path(out, str(number)).mkdir(exist_ok=True)
                other = replace(stored.result, subject=f"other {number}")
                Path(out, str(number), RESULT).write_bytes(msgspec.json.encode(other))
            print(f"report beside {size} other interviews: {median_ms(draw):.0f} ms")


if __name__ == "__main__":
    typer.run(main)
