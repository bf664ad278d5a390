"""Who took part: a paper's Table 1, and the flow of participants."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from shared.runtime.errors import InputError
from trainer.data.dataset import Dataset
from trainer.data.describe import class_spreads, spreads
from trainer.data.scales import scale_of
from trainer.study.design import Design
from trainer.study.groups import Parts

NOT_SHOWN = "-"
LEFT_OUT = "Left out"


def table_1(design: Design, groups: Parts | None = None) -> list[list[str]]:
    """A column for everyone and one for each class. Averages follow the model file's rules, and so hide each person."""
    dataset, rows = design.dataset, design.dataset.rows
    classes = [] if dataset.target else [rows.labels == label for label in range(rows.classes)]
    parts = [np.ones(len(rows), bool), *classes]

    def people(chosen: NDArray[np.bool_]) -> list[int]:
        return [len(np.unique(rows.people[chosen & part])) for part in parts]

    lines = [["", "All", *dataset.classes[: len(classes)]], ["People", *map(str, people(parts[0]))]]
    if len(rows) > rows.headcount:
        lines.append(["Visits", *(str(part.sum()) for part in parts)])
    for name, numbers in _measures(design):
        column = rows.with_values(numbers[:, None])
        found = [spreads(column), *class_spreads(column)][: len(parts)]
        lines.append(
            [f"{name}, mean (SD)", *(f"{one.mean:.1f} ({one.sd:.1f})" if one else NOT_SHOWN for (one,) in found)]
        )
        if np.isnan(numbers).any():
            lines.append([f"{name} not given", *map(str, people(np.isnan(numbers)))])
    for name, chosen in (*_kinds(design), *(groups or {}).items()):
        if (counts := people(chosen))[0] >= FEWEST_PEOPLE:
            shares = zip(counts, people(parts[0]), strict=True)
            lines.append([f"{name}, n (%)", *(f"{count} ({count / (whole or 1):.0%})" for count, whole in shares)])
    return lines


def flow(design: Design) -> list[tuple[str, int, int]]:
    """From those who were recorded, where the table came with that, to those who were learnt from and tested."""
    table, dataset = design.table, design.dataset

    def step(name: str, part: Dataset) -> tuple[str, int, int]:
        return name, part.rows.headcount, len(part.rows)

    people, visits, steps = len(np.unique(table.subjects)), len(table.subjects), []
    if table.flow:
        first, *lost, last = table.flow
        steps = [(first.reason, first.people, first.visits)]
        steps += [(f"{LEFT_OUT}: {each.reason}", each.people, each.visits) for each in lost]
        if last.visits > visits:
            steps.append((f"{LEFT_OUT}: no class or score to learn from", last.people - people, last.visits - visits))
    steps.append(("Analysed", people, visits))
    if table.held_out is not None:
        steps.append(step("Train people", dataset.take(design.learners)))
    if design.unlabelled:
        steps.append(step("Test people with no outcome, predicted only", design.unlabelled))
    return [*steps, step("Tested", dataset.take(np.unique(np.concatenate([split.test for split in design.splits]))))]


def _measures(design: Design) -> Iterator[tuple[str, NDArray[np.float64]]]:
    table = design.table
    found = {"Age": table.age, "Years of education": table.education}
    for name in filter(scale_of, table.descriptions):
        with suppress(InputError):  # a column that was not asked for is no reason to stop a study
            found[name] = table.numbers(name)
    for name, numbers in (found | {table.target_name: table.target} if design.dataset.target else found).items():
        if numbers is not None and np.isfinite(numbers).any():
            yield name, numbers[design.dataset.origins]


def _kinds(design: Design) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    dataset = design.dataset
    yield from dataset.by_sex().items()
    if (accompanied := dataset.accompanied) is not None:
        yield "Accompanied", accompanied
    yield from ((f"Site {name}", here) for name, here in dataset.by_site().items())
    if not design.crossed:
        yield "In the test set", ~np.isin(np.arange(len(dataset.rows)), design.learners)
