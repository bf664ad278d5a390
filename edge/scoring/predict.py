"""Score each row of a table. The probabilities are the model's own, as plain onnxruntime gives them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.model_file import Model
from shared.model_file.decision import is_novel
from shared.runtime.errors import InputError
from shared.table import Table, read_table
from shared.table.sheet import write_csv


@dataclass(frozen=True)
class Predictions:
    subjects: tuple[str, ...]
    classes: tuple[str, ...]
    probabilities: NDArray[np.float64]  # (rows, classes)
    cautions: tuple[str, ...]

    def to_csv(self) -> str:
        rows = (
            (subject, self.classes[row.argmax()], *row.tolist())
            for subject, row in zip(self.subjects, self.probabilities, strict=True)
        )
        return write_csv(("subject", "predicted", *(f"p_{name}" for name in self.classes)), rows)


def predict_table(path: Path, model: Model, *, subject: str = "subject", any_recipe: bool = False) -> Predictions:
    """Columns are matched by name. A table measured with another recipe is refused unless `any_recipe`."""
    info = model.info
    table = read_table(path, subject=subject, labelled=False, features=info.features)
    differences = ", ".join(info.recipe.differences(table.recipe)) if info.recipe and table.recipe else ""
    if differences and not any_recipe:
        raise InputError(
            f"{path} was measured with another recipe than the model {model.name} (they differ in: {differences}). "
            "Measure the recordings again with `edge analyse --model`, or score them as they are with --any-recipe."
        )
    cautions = _cautions(table, model, differences)
    return Predictions(tuple(table.subjects.tolist()), info.classes, model.predict(table.values), cautions)


def _cautions(table: Table, model: Model, differences: str) -> tuple[str, ...]:
    info = model.info
    empty = np.isfinite(table.values).sum(axis=1) == 0
    novel = is_novel(info, table.values) & ~empty
    cautions = {
        "SIMULATED: the model was trained on simulated data, so its scores say nothing about anyone.": info.simulated,
        "SIMULATED: the table holds simulated data.": table.simulated,
        f"The table's recipe differs from the model's in: {differences}. The scores may be wrong.": differences,
        "The table has no recipe column, so it may not be measured as the model's training data was.": (
            info.recipe and not table.recipe
        ),
        "This model did no better than chance when it was tested.": not info.results.beats_chance,
        f"{_rows(empty)}: no measurements at all, so the score means nothing.": empty.any(),
        f"{_rows(novel)}: unlike the model's training data, so the score may be wrong.": novel.any(),
    }
    return tuple(caution for caution, applies in cautions.items() if applies)


def _rows(chosen: NDArray[np.bool_]) -> str:
    """Rows by their number in the output. Subject codes stay out of messages, which may be logged."""
    numbers = (np.flatnonzero(chosen) + 1).tolist()
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"Row{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers[:10]))}{more} of {len(chosen):,}"
