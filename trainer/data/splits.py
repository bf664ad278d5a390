"""Who goes where. Splits see only people and their classes, never a feature, and keep a person's rows together."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from trainer.data.rows import Rows

FOLDS = 5
INNER_FOLDS = 6
MOST_IN_A_REMARK = 2  # a label of so few people may be a remark that names one of them, so it is never quoted


def seeded(*path: int | str) -> np.random.Generator:
    """A random stream of its own for each path, so that no step's draws depend on which others ran."""
    return np.random.default_rng([zlib.crc32(part.encode()) if isinstance(part, str) else part for part in path])


def _strata(rows: Rows) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each row's person, numbered from 0, and each person's stratum: the set of classes that their rows have."""
    people = np.unique(rows.people, return_inverse=True)[1]
    has = np.zeros((rows.headcount, rows.classes), bool)
    has[people, rows.labels] = True
    return people, np.unique(~has, axis=0, return_inverse=True)[1].ravel()


def assign_folds(rows: Rows, folds: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Each row's fold, from 0. People are shuffled and dealt out class by class, like cards."""
    people, strata = _strata(rows)
    dealt = np.empty(len(strata), np.intp)
    dealt[np.lexsort((rng.random(len(strata)), strata))] = np.arange(len(strata)) % folds
    return dealt[people]


def people_by_class(rows: Rows) -> list[int]:
    return [len(np.unique(rows.people[rows.labels == label])) for label in range(rows.classes)]


def thin_out(rows: Rows, share: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """The rows of about that share of each class's people. Under one random stream, a larger share holds a smaller."""
    people, strata = _strata(rows)
    order, kept = rng.permutation(len(strata)), np.zeros(len(strata), bool)
    for stratum in np.unique(strata):
        own = order[strata[order] == stratum]
        kept[own[: round(share * len(own))]] = True
    return kept[people]


def check_classes(rows: Rows, names: Sequence[str], lines: NDArray | None = None) -> None:
    """`lines` are the rows' places in their file."""
    if len(names) < 2:
        raise InputError("The table has only one class. Training needs people of two or more.")

    def called(label: int, count: int) -> str:
        if not 0 < count <= MOST_IN_A_REMARK:
            return names[label]
        return "a class" if lines is None else f"the class on line {lines[rows.labels == label].min()}"

    small = [f"{called(*each)} ({each[1]})" for each in enumerate(people_by_class(rows)) if each[1] < FOLDS]
    if small:
        listed = ", ".join(small[:6]) + (f" and {len(small) - 6} more" if len(small) > 6 else "")
        raise InputError(
            f"{FOLDS} folds need {FOLDS} people in each class, and these have fewer: {listed}. "
            "Add people, merge classes, or remove those rows."
        )


def sample_people(rows: Rows, names: Sequence[str], count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """The rows of `count` people, as near equal in each class as `count` allows."""
    if count < (least := FOLDS * max(rows.classes, 2)):
        raise InputError(f"`people=` must be {least} or more for {FOLDS} folds of this table. It is {count}.")
    sizes = np.array(people_by_class(rows))
    shares = np.full(rows.classes, count // rows.classes)
    shares[np.argsort(-sizes, kind="stable")[: count % rows.classes]] += 1
    chosen: list[int] = []
    for label in np.argsort(sizes, kind="stable"):
        free = np.setdiff1d(rows.people[rows.labels == label], chosen)
        if len(free) < shares[label]:
            raise InputError(
                f"`people={count}` needs {shares[label]} of class {names[label]}, which has {len(free)}. Ask for fewer."
            )
        chosen.extend(rng.permutation(free)[: shares[label]])
    return np.flatnonzero(np.isin(rows.people, chosen))


def shuffle_outcomes(rows: Rows, rng: np.random.Generator) -> Rows:
    """Give each person another's classes or scores, so that the features can no longer tell anything about them."""
    order = np.argsort(rows.people, kind="stable")
    visits = np.split(order, np.unique(rows.people[order], return_index=True)[1][1:])
    outcomes = rows.outcomes.copy()
    for own, donor in zip(visits, rng.permutation(len(visits)), strict=True):
        outcomes[own] = np.resize(rows.outcomes[visits[donor]], len(own))
    return rows.with_outcomes(outcomes)
