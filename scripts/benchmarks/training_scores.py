"""`trainer evaluate TABLE --target score --people 60` on tables of scores: RMSE, and the 90% intervals' coverage."""

import argparse
from pathlib import Path

import numpy as np

from shared.table import read_table
from trainer import evaluate

PEOPLE = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for path in options.tables:
        table = read_table(path, target="score")
        people = PEOPLE if len(np.unique(table.subjects)) > PEOPLE else None
        summary = evaluate(
            table, methods=["default", "ridge", "forest"], repeats=options.repeats, people=people
        ).summary
        errors = ", ".join(f"{name} {score.rmse:.3g}" for name, score in summary.methods.items())
        print(
            f"{path.stem}: {errors}; coverage {summary.coverage:.0%}; beats the mean: {summary.beats_mean}", flush=True
        )


if __name__ == "__main__":
    main()
