"""Score each row of a table. The probabilities are the model's own, as plain onnxruntime gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from edge.scoring.limits import BEYOND_ROOMS, MOST_RELIANCE_MISSING, missing_reliance, recipe_differences, usual_ages
from shared.features.catalogue import BY_NAME
from shared.model_file import VISIT_FEATURES, Model, ModelInfo
from shared.model_file.decision import is_novel, novelty_cause, score_interval, screens_positive, standard_scores
from shared.model_file.standing import learnt_from, why_no_score
from shared.runtime.errors import InputError
from shared.table import Table, read_table
from shared.table.describing import FAILED_CHECKS
from shared.table.sheet import write_csv
from shared.table.slips import is_wild


@dataclass(frozen=True)
class Predictions:
    info: ModelInfo
    table: Table
    outputs: NDArray[np.float64]  # (rows, classes), or (rows, 1) for an estimate
    withheld: tuple[str, ...]  # why each row gets no class or estimate; empty where it gets one
    cautions: tuple[str, ...]

    def to_csv(self) -> str:
        info, outputs = self.info, self.outputs

        def given(values: Sequence | NDArray) -> list:
            return [
                None if why else value for value, why in zip(np.asarray(values).tolist(), self.withheld, strict=True)
            ]

        columns = {"subject": self.table.subjects.tolist()}
        if info.target:
            low, high = score_interval(info.target, outputs[:, 0])
            columns |= {"predicted": given(outputs[:, 0]), "low": given(low), "high": given(high)}
        else:
            columns["predicted"] = given(np.array(info.classes)[outputs.argmax(axis=1)])
            columns |= {f"p_{name}": chances for name, chances in zip(info.classes, outputs.T.tolist(), strict=True)}
        if info.screening:
            columns["screen"] = given(np.where(screens_positive(info, outputs), "positive", "negative"))
        columns |= {
            name: self.table.text(name).tolist() for name in ("visit", "date") if name in self.table.descriptions
        }
        return write_csv([*columns, "withheld"], zip(*columns.values(), self.withheld, strict=True))


def predict_table(path: Path, model: Model, *, subject: str = "subject", any_recipe: bool = False) -> Predictions:
    """Columns are matched by name. A table measured with another recipe is refused unless `any_recipe`."""
    info = model.info
    table = read_table(path, subject=subject, labelled=False, features=info.features)
    differences = ", ".join(recipe_differences(info, table.recipe)) if table.recipe else ""
    if differences and not any_recipe:
        raise InputError(
            f"{path} was measured with another recipe than the model {model.name} (they differ in: {differences}). "
            "Build it again with `edge cohort` and `model=`, or score it as it is with `any_recipe=True`."
        )
    reasons = _reasons(table, info)
    withheld = tuple(next((why for why in row if why), "") for row in zip(*reasons, strict=True))
    return Predictions(
        info, table, model.predict(table.values), withheld, _cautions(table, info, differences, withheld)
    )


def _reasons(table: Table, info: ModelInfo) -> Iterator[Sequence[str]]:
    """A reason, or none, for each row. They would withhold an interview's score too. The best comes first."""
    values, names = table.values, np.array(info.features)

    def where(rows: ArrayLike, reason: str) -> list[str]:
        return [reason if row else "" for row in np.asarray(rows)]

    def naming(cells: NDArray[np.bool_], reason: str) -> list[str]:
        return [reason.format(names[row.argmax()]) if row.any() else "" for row in cells]

    yield [why_no_score(info) or ""] * len(values)
    if FAILED_CHECKS in table.descriptions:
        yield table.text(FAILED_CHECKS).tolist()
    wild = is_wild(values, standard_scores(info.cohort.overall, values))
    yield naming(wild, "Its {} can't be a measurement. Correct it, or empty it if unknown.")
    yield where(np.isnan(values).all(axis=1), "It has no measurements at all.")
    lost = missing_reliance(info, values)
    yield naming(
        (lost > 0) & np.isin(np.char.lower(names), VISIT_FEATURES), "The model relies on its {}, which is empty."
    )
    for task in sorted({task for name in info.features if name in BY_NAME for task in BY_NAME[name].tasks}):
        own = np.array([name in BY_NAME and BY_NAME[name].tasks == (task,) for name in info.features])
        lacking = np.isnan(values[:, own]).all(axis=1) & lost[:, own].any(axis=1)
        yield where(lacking, f"The model relies on a task that it lacks: {task}.")
    yield where(
        lost.sum(axis=1) > MOST_RELIANCE_MISSING, "Measurements that carry much of the model's weight are empty."
    )
    yield [BEYOND_ROOMS.get(cause, "") for cause in novelty_cause(info, values).tolist()]
    yield where(is_novel(info, values), "The measurements are unlike the model's training data.")
    if table.age is not None and (ages := usual_ages(info)):
        odd = (np.floor(table.age) < ages[0]) | (np.floor(table.age) > ages[1])
        yield where(odd, f"The age is unlike the training data (about {ages[0]} to {ages[1]}).")


def _cautions(table: Table, info: ModelInfo, differences: str, withheld: Sequence[str]) -> tuple[str, ...]:
    """Subject codes stay out of messages, which may be logged."""
    refused = sum(map(bool, withheld))
    cautions = {
        "SIMULATED: the model was trained on simulated data, so its scores say nothing about anyone.": info.simulated,
        "SIMULATED: the table holds simulated data.": table.simulated,
        f"The table's recipe differs from the model's in: {differences}. The scores may be wrong.": differences,
        "The table has no recipe column, so it may not be measured as the model's training data was.": (
            info.recipe and not table.recipe
        ),
        "The model was trained on these people, so its scores for them are far too good. For honest ones, read the "
        "predictions.csv that `trainer fit` wrote.": (
            table.digest in info.table_digests or learnt_from(info, table.values, table.subjects)
        ),
        why_no_score(info) or f"No score for {refused:,} of {len(withheld):,} rows. The last column says why.": refused,
    }
    return tuple(caution for caution, applies in cautions.items() if applies)
