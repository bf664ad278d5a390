"""A site's own table, lined up with a model that was made elsewhere."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from shared.model_file import Model, ModelInfo
from shared.runtime.errors import InputError
from shared.table import Table, read_table
from shared.table.sheet import name_key
from trainer.data.dataset import EVERYONE, Dataset
from trainer.data.rows import Rows
from trainer.study.design import check_scores
from trainer.study.records import Screen


def read_local_table(
    path: Path, model: Model, subject: str = "subject", label: str = "label", target: str | None = None
) -> Table:
    """The model's features, in its order, and its classes, in its spelling. `target` is by default its own name."""
    info = model.info
    if target and not info.target:
        raise InputError(f"{model.name} tells classes apart, and estimates no score. Leave out `target=`.")
    target = target or (info.target.name if info.target else None)
    table = read_table(path, subject=subject, label=label, features=info.features, target=target)
    if info.recipe and table.recipe and (parts := info.recipe.differences(table.recipe)):
        raise InputError(
            f"{path} was measured with another recipe than {model.name} (they differ in: {', '.join(parts)}). "
            "Build it again with `edge cohort` and `model=`."
        )
    if target:
        check_scores(table)
        return table
    spelling = {name_key(name): name for name in info.classes} | {name: name for name in info.classes}
    labels = [spelling.get(name, spelling.get(name_key(name))) for name in table.labels.tolist()]
    if None in labels:
        raise InputError(
            f"{path}: {labels.count(None)} of its rows, the first being row {labels.index(None) + 1}, have a class "
            f"that {model.name} does not know. Rename it to one of {', '.join(info.classes)}, or remove those rows."
        )
    return replace(table, labels=np.array(labels))


def local_dataset(table: Table, model: Model) -> Dataset:
    """Classes are numbered as the model numbers them, even if the site has nobody in one."""
    dataset, classes = Dataset.of(table), model.info.classes or (EVERYONE,)
    if table.features != model.info.features or not set(dataset.classes) <= set(classes):
        raise InputError(f"The table lacks the features or classes of {model.name}. Read it with `read_local_table`.")
    numbers = np.array([classes.index(name) for name in dataset.classes])
    rows = replace(dataset.rows, labels=numbers[dataset.rows.labels], classes=len(classes))
    return replace(dataset, rows=rows, classes=classes)


def local_screen(info: ModelInfo, rows: Rows) -> Screen | None:
    """The model's own screen, if it has one and there are people here on both sides of it."""
    if not info.screening:
        return None
    positive = tuple(map(info.classes.index, info.screening.positive))
    both = len(np.unique(np.isin(rows.labels, positive))) == 2
    return Screen(positive, info.screening.wanted_sensitivity) if both else None
