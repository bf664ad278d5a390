"""What a fit or an evaluation found: `results.json`. It holds no subject code and no single person's prediction."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from shared.table import Table
from trainer.data import metrics
from trainer.data.splits import people_by_class
from trainer.study.runner import versions
from trainer.study.scores import Difference, Interval, MethodScore, Predictions

FORMAT_VERSION = 1
LISTED_FEATURES = 20
AUGMENTATION_PAIRS = (("paper", "dnn"), ("default", "default-real-only"))


@dataclass(frozen=True)
class Group:
    people: int
    macro_f1: float
    interval: Interval
    classes: int  # how many are present; the mean runs over these alone


@dataclass(frozen=True)
class Curve:
    """Macro-F1 after each round from the first, averaged over the folds. A gated method stands still when it skips."""

    eval: list[float]
    test: list[float]


@dataclass(frozen=True)
class Permutation:
    observed: float  # in the first repeat
    shuffled: list[float]
    p: float


@dataclass(frozen=True)
class Sites:
    """Each site tested by models that learnt only from the others."""

    methods: dict[str, Group]
    by_site: dict[str, Group]
    skipped: list[str]


@dataclass(frozen=True)
class Summary:
    macro_f1: float
    interval: Interval
    chance: float
    method: str
    design: str
    simulated: bool
    people: dict[str, int]
    tested: int  # people, in each repeat
    rows: int
    features: int
    methods: dict[str, MethodScore]
    differences: list[Difference]  # `method` against each other one
    augmentation: list[Difference]  # with generated rows against without
    curves: dict[str, Curve]
    groups: dict[str, Group]
    importance: dict[str, float]
    false_alarms: float | None
    seed: int
    data_digest: str
    versions: dict[str, str]
    options: dict[str, str | int] = field(default_factory=dict)
    choice: dict[str, str | float] = field(default_factory=dict)  # what the exported model's method settled on
    permutation: Permutation | None = None
    sites: Sites | None = None
    format_version: int = FORMAT_VERSION


def summarise(table: Table, found: Predictions, methods: tuple[str, ...], design: str, seed: int) -> Summary:
    lead, dataset = methods[0], found.dataset
    scores = {method: found.score(method) for method in methods}
    novel = [trial.novel for trial in found.trials if trial.novel is not None]
    importance = [trial.importance for trial in found.trials if trial.importance is not None]
    return Summary(
        macro_f1=scores[lead].macro_f1,
        interval=scores[lead].interval,
        chance=metrics.chance(found.labels),
        method=lead,
        design=design,
        simulated=table.simulated,
        people=dict(zip(dataset.classes, people_by_class(dataset.rows), strict=True)),
        tested=round(found.weights.sum() / found.repeats),
        rows=len(dataset.rows),
        features=len(dataset.features),
        methods=scores,
        differences=[found.difference(lead, other) for other in methods[1:]],
        augmentation=[found.difference(*pair) for pair in AUGMENTATION_PAIRS if set(pair) <= set(methods)],
        curves=curves(found),
        groups=score_groups(found, lead, _subgroups(found)),
        importance=leading_features(dataset.features, np.mean(importance, axis=0)) if importance else {},
        false_alarms=float(np.average(np.concatenate(novel), weights=found.weights)) if novel else None,
        seed=seed,
        data_digest=table.digest,
        versions=versions(),
    )


def leading_features(features: tuple[str, ...], shares: NDArray) -> dict[str, float]:
    return {features[at]: float(shares[at]) for at in np.argsort(-shares)[:LISTED_FEATURES] if shares[at] > 0}


def curves(found: Predictions) -> dict[str, Curve]:
    rounds = np.arange(1, max((int(each[-1, 0]) for each in found.trials[0].curves.values()), default=0) + 1)
    averaged = {}
    for method in found.trials[0].curves:
        lines = [trial.curves[method] for trial in found.trials]
        mean = np.mean([each[np.searchsorted(each[:, 0], rounds, side="right") - 1] for each in lines], axis=0)
        averaged[method] = Curve(mean[:, 2].tolist(), mean[:, 3].tolist())
    return averaged


def score_groups(found: Predictions, method: str, parts: dict[str, NDArray[np.bool_]]) -> dict[str, Group]:
    """The score within each part of the test rows that holds enough people to hide each of them."""
    groups = {}
    for name, part in parts.items():
        if (people := len(np.unique(found.people[part]))) >= FEWEST_PEOPLE:
            matrix = found.matrix(method, part)
            f1 = metrics.class_f1(matrix)
            interval = metrics.f1_interval(matrix, found.inflation)
            groups[name] = Group(people, float(np.nanmean(f1)), interval, int(np.isfinite(f1).sum()))
    return groups


def _subgroups(found: Predictions) -> dict[str, NDArray[np.bool_]]:
    dataset = found.dataset
    parts: dict[str, Any] = {}
    if dataset.age is not None and np.isfinite(dataset.age).any():
        cut = 5 * round(np.nanmean(dataset.age) / 5)
        parts |= {f"Under {cut}": dataset.age < cut, f"{cut} and over": dataset.age >= cut}
    parts |= {{"F": "Women", "M": "Men"}.get(code, f"Sex {code}"): dataset.sex == code for code in dataset.sexes}
    if (accompanied := dataset.accompanied) is not None:
        parts |= {"Accompanied": accompanied, "Alone": ~accompanied}
    return {name: part[found.rows] for name, part in parts.items()}
