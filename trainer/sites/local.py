"""A site's own table, lined up with a model that was made elsewhere."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from shared.model_file import Model
from shared.runtime.errors import InputError
from shared.table import Table, read_table
from shared.table.sheet import name_key
from trainer.data.dataset import Dataset


def read_local_table(path: Path, model: Model, subject: str = "subject", label: str = "label") -> Table:
    """The model's features, in its order, and its classes, in its spelling."""
    info = model.info
    table = read_table(path, subject=subject, label=label, features=info.features)
    if info.recipe and table.recipe and (parts := info.recipe.differences(table.recipe)):
        raise InputError(
            f"{path} was measured with another recipe than {model.name} (they differ in: {', '.join(parts)}). "
            "Build it again with `edge cohort --model`."
        )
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
    dataset, classes = Dataset.of(table), model.info.classes
    if table.features != model.info.features or not set(dataset.classes) <= set(classes):
        raise InputError(f"The table lacks the features or classes of {model.name}. Read it with `read_local_table`.")
    numbers = np.array([classes.index(name) for name in dataset.classes])
    rows = replace(dataset.rows, labels=numbers[dataset.rows.labels], classes=len(classes))
    return replace(dataset, rows=rows, classes=classes)
