"""`trainer evaluate TABLE --target score --people 60` on tables of scores: RMSE, the 90% intervals' coverage, and
how well a model tells the scores of the people that it learnt from."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

from shared.table import Table, read_table
from trainer import evaluate
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, seeded
from trainer.methods.estimating import fit_estimator
from trainer.networks.network import Network

PEOPLE = 60


def least_error(network: Network, rows: Rows) -> float:
    """Of someone who reads each expert's output in the file, and knows just how to scale and mix them."""
    outputs = np.hstack([branch(network.scaler(rows.values)) for branch in network.branches]).astype(float)
    return float(np.std(LinearRegression().fit(outputs, rows.targets).predict(outputs) - rows.targets))


@repeatable()
def error_for_members(table: Table, draw: int) -> float:
    """The least error for the people that a model learnt from, over that for as many strangers."""
    rows = replace(Rows.of(table.values, table.labels, table.subjects), targets=table.target)
    parts = assign_folds(rows, max(2, round(rows.headcount / PEOPLE)), seeded(draw))
    members, strangers = rows.take(parts == 0), rows.take(parts == 1)
    network = fit_estimator(members, None, (draw,), lambda: None).model
    assert isinstance(network, Network)
    return least_error(network, members) / least_error(network, strangers)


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
        members = np.mean([error_for_members(table, draw) for draw in range(options.repeats)])
        print(f"{path.stem}: {errors}; coverage {summary.coverage:.0%}; beats the mean: {summary.beats_mean}")
        print(f"  a member's error is {members:.2f} of a stranger's", flush=True)


if __name__ == "__main__":
    main()
