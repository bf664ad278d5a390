"""`trainer adapt` on a table split into two made-up sites, with and without a made-up shift at the second."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from shared.table import Table, read_table
from trainer.data.metrics import macro_f1
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, sample_people, seeded
from trainer.sites.adapting import BEST, CANDIDATES, adapt
from trainer.sites.validating import validate
from trainer.study.fitting import fit

SHIFTED_SHARE = 0.5
OFFSET_SDS = 1.5
LOG_GAIN_SD = 0.4


def two_sites(table: Table, seed: int) -> tuple[Table, Table]:
    first = assign_folds(Rows.of(table.values, table.labels, table.subjects), 2, seeded(seed, "sites")) == 0
    return table.take(first), table.take(~first)


def shifted(table: Table, seed: int) -> tuple[Table, set[str]]:
    """As another microphone might do it: half of the features get a random gain and offset, the same for everyone."""
    random, count = seeded(seed, "shift"), len(table.features)
    moved = random.random(count) < SHIFTED_SHARE
    mean, sd = np.nanmean(table.values, axis=0), np.nanstd(table.values, axis=0)
    gain, offset = np.exp(random.normal(0, LOG_GAIN_SD, count)), random.normal(0, OFFSET_SDS, count) * sd
    values = np.where(moved, (table.values - mean) * gain + mean + offset, table.values)
    return replace(table, values=values), set(np.array(table.features)[moved].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--people", type=int, default=30, help="how many of the second site's people are labelled")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print("seed | shift |", " | ".join((BEST, *CANDIDATES)), "| exported | on the other people | flagged (falsely)")
    for seed in range(options.seeds):
        sender, receiver = two_sites(read_table(options.table), seed)
        model = fit(sender, seed=seed).model
        for site, moved in (shifted(receiver, seed), (receiver, set())):
            rows = Rows.of(site.values, site.labels, site.subjects)
            known = sample_people(rows, model.info.classes, options.people, seeded(seed, "labelled"))
            result = adapt(model, site.take(known), seed=seed)
            others = rows.take(np.setdiff1d(np.arange(len(rows)), known))
            later = macro_f1(others.labels, result.model.predict(others.values), others.weights)
            flagged = {shift.feature for shift in validate(model, site.take(known)).shifts}
            scores = " | ".join(f"{100 * result.summary.methods[name].macro_f1:.1f}" for name in (BEST, *CANDIDATES))
            print(
                f"{seed} | {len(moved)} features | {scores} | {result.chosen} | {100 * later:.1f} | "
                f"{len(flagged)} ({len(flagged - moved)})",
                flush=True,
            )


if __name__ == "__main__":
    main()
