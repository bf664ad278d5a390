"""`predictions.csv`: what was predicted for each visit by a model that had not seen that person. It holds codes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from shared.table import Table
from trainer.data.scales import scale_of
from trainer.study.design import Design
from trainer.study.plan import Split
from trainer.study.predictions import Predictions
from trainer.study.records import Screen, Trial

Line = dict[str, object]


def list_predictions(
    design: Design, found: Predictions, final: Trial, method: str, screen: Screen | None
) -> list[Line]:
    """In the table's order, repeat by repeat."""
    lines = list(_lines(design.table, found, design.splits, method, screen))
    if design.unlabelled:
        asked = [Split(np.arange(0), np.arange(len(design.unlabelled.rows)), ())]
        found = Predictions.of(design.unlabelled, asked, [replace(final, plausible={})])
        lines += _lines(design.table, found, asked, method, screen)
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]


def _lines(
    table: Table, found: Predictions, splits: Sequence[Split], method: str, screen: Screen | None
) -> Iterator[tuple[tuple[int, int], Line]]:
    dataset, outputs, reaches = found.dataset, found.outputs[method], found.reaches
    assert dataset.origins is not None
    described = {"visit": None, "date": None, "site": table.site} | table.descriptions
    codes = table.subjects if table.codes is None else table.codes  # as written, though copies count as one person
    calls = found.screened(method, screen.positive)[1] if screen else None
    for at, row in enumerate(dataset.origins[found.rows].tolist()):
        split = splits[found.trial[at]]
        line: Line = {"subject": str(codes[row])}
        line |= {
            name: "" if (cells := described[name]) is None else str(cells[row]) for name in ("visit", "date", "site")
        }
        line |= {"repeat": split.repeat + 1, "fold": split.fold or "test"}
        if table.target is None:
            label, predicted = str(table.labels[row]), dataset.classes[outputs[at].argmax()]
            line |= {"label": label, "predicted": predicted, "correct": label == predicted if label else None}
            line |= {f"p_{name}": chance for name, chance in zip(dataset.classes, outputs[at].tolist(), strict=True)}
        else:
            ends = outputs[at, 0] + reaches[at] * np.array([-1, 1])
            low, high = ends.clip(*scale_of(table.target_name) or (-np.inf, np.inf)).tolist()
            line |= {
                table.target_name: float(table.target[row]),
                "predicted": float(outputs[at, 0]),
                "low": low,
                "high": high,
            }
        if calls is not None:
            line["screen"] = "positive" if calls[at] else "negative"
        yield (split.repeat, row), line | ({"simulated": True} if table.simulated else {})
