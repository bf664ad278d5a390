"""Public tables, and made-up sites drawn from them."""

import csv
from pathlib import Path

import numpy as np

from trainer.data.averages import moments
from trainer.data.rows import Rows

SET_ASIDE = (
    *("dermatology", "ionosphere", "movement_libras", "pd_speech", "pima", "satimage", "scat"),
    *("elephant", "protein", "ucsb"),  # several rows a person
)
FIRST_SET_ASIDE = ("breast_cancer", "cells", "leaves", "score_parkinson_voice", "score_process_yield")
DESIGN = (
    *("arrhythmia", "darwin", "score_meat_fat", "sonar", "vehicle"),
    *("birds", "gastro", "musk1", "parkinson_oxford", "parkinson_replicated"),
)
PARTS = {"aside": SET_ASIDE, "first-aside": FIRST_SET_ASIDE, "design": DESIGN}
LARGEST_CLASSES = 4
MOST_TESTED = 70  # people of a class
SHIFTED_SHARE, OFFSET_SDS, LOG_GAIN_SD = 0.5, 1.0, 0.2
MIXES = {  # by the number of classes: each site's people of each class
    "even": {2: [[10, 10]] * 3, 4: [[5, 5, 5, 5]] * 3},
    "uneven": {2: [[15, 5], [10, 10], [4, 16]], 4: [[9, 6, 5, 0], [3, 5, 5, 7], [5, 2, 5, 8]]},
    "lopsided": {2: [[20, 0], [10, 10], [0, 20]], 4: [[10, 10, 0, 0], [0, 10, 10, 0], [0, 0, 10, 10]]},
    "ten": {2: [[5, 5]] * 10, 4: [np.roll([3, 3, 2, 2], site).tolist() for site in range(10)]},
}
SHIFTED = ("uneven", "lopsided")


def load(tables: Path, name: str) -> Rows:
    """Cut to its four largest classes. A score is split at its median."""
    with (tables / f"{name}.csv").open(encoding="utf-8") as file:
        header, *lines = csv.reader(file)
    cells, scored = np.array(lines), "score" in header
    at = header.index("score" if scored else "label")
    labels = cells[:, at].astype(float) > np.median(cells[:, at].astype(float)) if scored else cells[:, at]
    names, counts = np.unique(labels, return_counts=True)
    kept = np.isin(labels, names[np.argsort(-counts, kind="stable")[:LARGEST_CLASSES]])
    values = np.where(cells == "", "nan", cells)[kept, at + 1 :].astype(float)
    return Rows.of(values, labels[kept], cells[kept, 0])


def draw_sites(rows: Rows, setting: str, rng: np.random.Generator) -> tuple[list[Rows], Rows] | None:
    """The sites, and test people from one more. None if the table has too few people, or other classes."""
    if not (mixes := MIXES[setting].get(rows.classes)):
        return None
    waiting = [rng.permutation(np.unique(rows.people[rows.labels == label])) for label in range(rows.classes)]
    ends = np.cumsum([*mixes, [MOST_TESTED] * rows.classes], axis=0)
    if any(len(people) < end + 5 for people, end in zip(waiting, ends[-2], strict=True)):
        return None
    shares = [np.split(people, end)[:-1] for people, end in zip(waiting, ends.T, strict=True)]
    parts = [rows.take(np.isin(rows.people, np.concatenate(own))) for own in zip(*shares, strict=True)]
    if setting in SHIFTED:
        # As with microphones, the same features are fragile everywhere, and each site moves them its own way.
        (means, sds), count = moments(rows.values, rows.weights), rows.values.shape[1]
        fragile = rng.random(count) < SHIFTED_SHARE
        for at, part in enumerate(parts):
            gains, offsets = np.exp(rng.normal(0, LOG_GAIN_SD, count)), rng.normal(0, OFFSET_SDS, count) * sds
            parts[at] = part.with_values(
                np.where(fragile, (part.values - means) * gains + means + offsets, part.values)
            )
    return parts[:-1], parts[-1]
