"""A reproduction as CSV files, a plot and text for the terminal. Scores are in points."""

from trainer.report import plots
from trainer.report.page import as_csv
from trainer.report.sheets import aligned
from trainer.report.titles import TITLES
from trainer.report.words import SIMULATED
from trainer.reproduction.experiments import Reproduction
from trainer.study.points import points

Cells = list[list[str]]
LEAK_NOTE = (
    "Columns marked LEAKS let a choice see the test people. They show the size of that error: do not report them."
)


def _points(*scores: float | None) -> list[str]:
    return ["" if score is None else points(score) for score in scores]


def _table_3(found: Reproduction) -> Cells:
    header = ["feature_set", "features", "precision", "recall", "macro_f1", "LEAKS_rfe_outside_folds"]
    return [header] + [
        [
            line.name,
            str(line.features),
            *_points(line.honest.precision, line.honest.recall, line.honest.macro_f1, line.rfe_outside_folds),
        ]
        for line in found.table_3
    ]


def _table_4(found: Reproduction) -> Cells:
    header = ["method", "train_rows", "macro_f1", "low", "high", "LEAKS_round_picked_on_test"]
    return [[*header, "published" if found.mnist else "LEAKS_rfe_outside_folds"]] + [
        [
            TITLES[line.method],
            str(line.train_rows or ""),
            *_points(line.macro_f1, *line.interval, line.round_picked_on_test),
            *_points(line.published if found.mnist else line.rfe_outside_folds),
        ]
        for line in found.table_4
    ]


def _curves(found: Reproduction) -> Cells:
    return [["method", "round", "eval_macro_f1", "test_macro_f1"]] + [
        [TITLES[method], str(number), *_points(*scores)]
        for method, curve in found.curves.items()
        for number, scores in enumerate(zip(curve.eval, curve.test, strict=True), start=1)
    ]


def files(found: Reproduction) -> dict[str, bytes | str]:
    figure, title = ("figure1", "MNIST-1500") if found.mnist else ("figure2", "SIMULATED DATA" * found.simulated)
    contents: dict[str, bytes | str] = {f"{figure}.png": plots.rounds(found.curves, title=title, kind="png")}
    for name, cells in {"table3": _table_3(found), "table4": _table_4(found), figure: _curves(found)}.items():
        contents[f"{name}.csv"] = as_csv(cells, found.simulated)
    return contents


def for_terminal(found: Reproduction) -> str:
    lines = []
    for title, cells in (("Table 3: logistic regression", _table_3(found)), ("Table 4: augmentation", _table_4(found))):
        lines += [title, *aligned(cells), ""]
    return "\n".join([*lines, LEAK_NOTE, *[SIMULATED] * found.simulated])
