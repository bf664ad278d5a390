"""How often each interval holds the truth, on made-up people and a learner that takes microseconds.

The truth is what that learner scores on average on new people, from as many train people as a fold has. For one
fold alone, whose model is the one that is exported, it is what that very model scores.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from shared.model_file.decision import in_set, right_calls
from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.rows import Rows
from trainer.data.splits import FOLDS
from trainer.data.thresholds import interval_reach, screening_threshold, set_thresholds
from trainer.study import intervals, scores
from trainer.study.plan import Split, cross_validation
from trainer.study.predictions import Predictions
from trainer.study.records import Screen, Trial
from trainer.study.screening import RATES, score_screen

COLUMNS = 20
SCREEN = Screen((1,), 0.9, prevalence=0.3)
ROC_POINT = 10  # a specificity of 80%
VIEWS = {"all": slice(None), "some": slice(0, None, 3)}  # two methods, which see different columns
Figures = Iterator[tuple[str, float, tuple[float, float]]]


@dataclass(frozen=True)
class World:
    classes: int  # 1 for a score
    signal: float
    people: int = 60
    visits: int = 1
    long_tails: bool = False

    def draw(self, people: int, rng: np.random.Generator) -> Dataset:
        labels, traits = np.arange(people) % self.classes, rng.normal(size=(people, COLUMNS))
        noise = rng.standard_t(4, people) if self.long_tails else rng.normal(size=people)
        targets = self.signal * traits[:, :6].sum(axis=1) + noise
        traits += self.signal * np.random.default_rng(0).normal(size=(self.classes, COLUMNS))[labels]
        rows = Rows(traits, labels, np.arange(people), self.classes, targets if self.classes == 1 else None)
        rows = rows.take(np.repeat(np.arange(people), self.visits))
        rows = rows.with_values(rows.values + 0.3 * rng.normal(size=rows.values.shape))
        return Dataset(rows, tuple("abcdefghij"[: self.classes]), (), target="score" if self.classes == 1 else None)


def learn(train: Rows, asked: NDArray, view: slice) -> NDArray:
    """Ridge regression, on the score or on the classes."""
    wanted = np.eye(train.classes)[train.labels] if train.targets is None else train.targets[:, None]
    centre, level = train.values[:, view].mean(axis=0), wanted.mean(axis=0)
    values = train.values[:, view] - centre
    penalty = len(train) / 3 * np.eye(len(centre))
    found = (asked[:, view] - centre) @ np.linalg.solve(
        values.T @ values + penalty, values.T @ (wanted - level)
    ) + level
    return softmax(4 * found, axis=1) if train.targets is None else found


def trial(train: Rows, asked: NDArray) -> Trial:
    outputs = {name: learn(train, asked, view) for name, view in VIEWS.items()}
    held_out, inner = np.zeros((len(train), train.classes)), np.argsort(np.lexsort((train.people, train.labels)))
    inner = inner // (len(train) // train.headcount) % 6
    for fold in range(6):
        held_out[inner == fold] = learn(train.take(inner != fold), train.values[inner == fold], VIEWS["all"])
    if train.targets is not None:
        return Trial(outputs, reach=interval_reach(train, held_out))
    plausible = {"all": in_set(outputs["all"], set_thresholds(train, held_out))}
    return Trial(
        outputs, plausible, threshold=screening_threshold(train, held_out, SCREEN.positive, SCREEN.sensitivity)
    )


def stated(found: Predictions) -> Figures:
    gap = scores.difference(found, "all", "some")
    yield "difference", gap.difference, gap.interval
    if found.dataset.target:
        errors = scores.score_target(found, "all")
        yield from (("RMSE", errors.rmse, errors.interval), ("MAE", errors.mae, errors.mae_interval))
        return
    score, screen = scores.score_classes(found, "all"), score_screen(found, "all", SCREEN)
    first = score.by_class["a"]
    if areas := scores.auc_difference(found, "all", "some"):
        yield "AUC difference", areas.difference, areas.interval
    yield "macro-F1", score.macro_f1, score.interval
    yield "class sensitivity", first.sensitivity, first.sensitivity_interval
    yield "class specificity", first.specificity or 0, first.specificity_interval or (0, 1)
    for name in ("sensitivity", "specificity", "ppv", "npv", "auc"):
        yield name, getattr(screen, name).value, getattr(screen, name).interval
    yield (
        "ROC band",
        screen.roc["sensitivity"][ROC_POINT],
        (screen.roc["low"][ROC_POINT], screen.roc["high"][ROC_POINT]),
    )


def truths(world: World, learners: Iterable[Rows], rng: np.random.Generator, people: int) -> dict[str, float]:
    found = defaultdict(list)
    for train in learners:
        new = world.draw(people, rng).rows
        for name, value in _on_new_people(trial(train, new.values), new).items():
            found[name].append(value)
    true = {name: float(np.mean(values)) for name, values in found.items()}
    if world.classes > 1:
        true["ppv"], true["npv"] = map(float, right_calls(true["sensitivity"], true["specificity"], 0.3))
    return true


def _on_new_people(tried: Trial, new: Rows) -> dict[str, float]:
    own, other = tried.outputs.values()
    metric = metrics.macro_f1 if new.targets is None else metrics.rmse
    headline, rival = (metric(new.outcomes, each, new.weights) for each in (own, other))
    if new.targets is not None:
        errors = np.abs(own[:, 0] - new.targets)
        held = np.mean(errors <= tried.reach)
        return {"RMSE": headline, "MAE": errors.mean(), "difference": headline - rival, "person's 90%": held}
    matrix, positive, chances = metrics.confusion(new.labels, own, new.weights), new.labels == 1, own[:, 1]
    return {
        "macro-F1": headline,
        "difference": headline - rival,
        "AUC difference": metrics.auc(new.labels, own, new.weights) - metrics.auc(new.labels, other, new.weights),
        "class sensitivity": metrics.sensitivity(matrix)[0],
        "class specificity": metrics.specificity(matrix)[0],
        "sensitivity": np.mean(chances[positive] >= tried.threshold),
        "specificity": np.mean(chances[~positive] < tried.threshold),
        "auc": metrics.auc(positive.astype(int), np.column_stack([-chances, chances]), new.weights),
        "ROC band": np.mean(chances[positive] > np.quantile(chances[~positive], 1 - RATES[ROC_POINT])),
        "person's 90%": tried.plausible["all"][np.arange(len(new)), new.labels].mean(),
    }


def coverage(world: World, repeats: int, studies: int) -> dict[str, float]:
    """`repeats` 0 is one fold alone."""
    rng, held = np.random.default_rng(0), defaultdict(list)
    learners = (world.draw(world.people * (FOLDS - 1) // FOLDS, rng).rows for _ in range(200))
    usual = truths(world, learners, rng, 400)
    for seed in range(studies):
        dataset = world.draw(world.people, rng)
        splits: list[Split] = cross_validation(dataset, seed, repeats or 1)[: None if repeats else 1]
        trials = [trial(dataset.rows.take(split.train), dataset.rows.values[split.test]) for split in splits]
        true = usual if repeats else truths(world, [dataset.rows.take(splits[0].train)], rng, 1000)
        for name, _, (low, high) in stated(Predictions.of(dataset, splits, trials)):
            held[name].append(low <= true[name] <= high)
    promised = {"person's 90%": usual["person's 90%"]} | (
        {"screen's 90%": usual["sensitivity"]} if world.classes > 1 else {}
    )
    return {name: float(np.mean(each)) for name, each in held.items()} | promised


WORLDS = {
    "4 classes, guessing": World(4, 0),
    "4 classes": World(4, 0.45),
    "10 classes, guessing": World(10, 0, people=70),
    "10 classes, near perfect": World(10, 1.5, people=70),
    "2 classes, near perfect": World(2, 0.9),
    "2 classes, 3 visits": World(2, 0.3, visits=3),
    "2 classes, 200 people": World(2, 0.25, people=200),
    "score, guessing": World(1, 0),
    "score, 3 visits": World(1, 0.5, visits=3),
    "score, long tails": World(1, 0.5, long_tails=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--repeats", type=int, nargs="+", default=[0, 1, 5], help="0 is one fold alone")
    options = parser.parse_args()
    intervals.DRAWS = 600  # for speed; rougher ends can only lower the coverage
    for repeats in options.repeats:
        for name, world in WORLDS.items():
            found = coverage(world, repeats, options.studies)
            print(
                f"{repeats} repeats, {name}:",
                ", ".join(f"{what} {share:.0%}" for what, share in found.items()),
                flush=True,
            )


if __name__ == "__main__":
    main()
