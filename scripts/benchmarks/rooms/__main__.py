"""The table of conditions: cross-validated on clean recordings, and tested on the same people in other rooms.

python -m scripts.benchmarks.rooms interviews|readers DATA [--part aside] [--afresh 6] [--home CONDITION]
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np
import typer

from scripts.benchmarks.rooms import people as cohorts
from scripts.benchmarks.rooms.conditions import Condition, conditions
from shared.features.catalogue import NAMES
from shared.model_file.decision import leading_cause, ratios_by_cause
from shared.table import Table
from trainer.data.averages import moments
from trainer.data.dataset import Dataset
from trainer.data.describe import spreads
from trainer.data.metrics import macro_f1
from trainer.data.novelty import novelty_check
from trainer.data.repeatable import repeatable
from trainer.methods.method import Lesson
from trainer.methods.registry import METHODS
from trainer.study.plan import cross_validation

FRAGILE_SDS = 0.5  # between people; a feature that its copies move by more is fragile
DESIGNS = ONE_ROOM, DROPPED, OTHER_ROOMS = "one room", "fragile features dropped", "other rooms"
AFRESH = ", afresh"
Versions = dict[str, np.ndarray]  # everyone's features, by condition; all NaN for those who were not measured


@dataclass(frozen=True)
class Tested:
    chances: Versions  # (repeats, people, classes)
    withheld: Versions  # (repeats, people)
    causes: Versions  # (repeats, people)


def fragile(dataset: Dataset) -> list[str]:
    assert dataset.copies is not None
    rows = dataset.rows
    moves = np.ma.masked_invalid(dataset.copies - rows.values[:, None])
    far = np.sqrt((moves**2).mean(axis=(0, 1))).filled(0) > FRAGILE_SDS * moments(rows.values, rows.weights)[1]
    return list(compress(dataset.features, far))


@repeatable()
def cross_validated(table: Table, versions: Versions, design: str, repeats: int) -> Tested:
    dataset, method = Dataset.of(table), METHODS["default" if design == OTHER_ROOMS else "default-one-room"]
    assert dataset.origins is not None
    shape = (repeats, len(dataset.rows))
    chances = {name: np.zeros((*shape, dataset.rows.classes)) for name in versions}
    withheld, causes = ({name: np.zeros(shape, kind) for name in versions} for kind in (bool, object))
    for split in cross_validation(dataset, 0, repeats):
        train, test = dataset.take(split.train), dataset.origins[split.test]
        if design == DROPPED:
            train = train.without(fragile(train))
        model, columns = method.fit(Lesson(train, split.seed)).model, [NAMES.index(name) for name in train.features]
        check = novelty_check(train.rows, train.copies if design == OTHER_ROOMS else None, train.features)
        for name, values in versions.items():
            rows = values[test][:, columns]
            ratios = ratios_by_cause(spreads(train.rows), check, rows)
            chances[name][split.repeat, test] = model.predict(rows[:, method.columns(train)])
            withheld[name][split.repeat, test] = np.max(list(ratios.values()), axis=0) > 1
            causes[name][split.repeat, test] = leading_cause(ratios).tolist()
    return Tested(chances, withheld, causes)


def lines(table: Table, versions: Versions, tested: dict[str, Tested], shown: np.ndarray) -> Iterator[str]:
    """A move is the largest change in any of a person's probabilities."""
    truth = np.unique(table.labels, return_inverse=True)[1]
    yield f"| condition | people | {' | '.join(tested)} |\n|---|---|{'---|' * len(tested)}"
    for name, values in versions.items():
        who, cells = shown & ~np.isnan(values).all(axis=1), []
        for each in tested.values():
            chances, clean = each.chances[name][:, who], each.chances["clean" + AFRESH * (AFRESH in name)][:, who]
            moves = np.abs(chances - clean).max(axis=2)
            f1 = 100 * np.mean([macro_f1(truth[who], repeat, np.ones(who.sum())) for repeat in chances])
            refused = each.withheld[name][:, who].mean()
            causes = each.causes[name][:, who]
            named = "".join(f", {cause} {np.mean(causes == cause):.0%}" for cause in np.unique(causes) if cause)
            cells.append(f"{moves.mean():.3f} ({np.percentile(moves, 95):.3f}); {f1:.1f}; {refused:.0%}{named}")
        yield f"| {name} | {who.sum()} | {' | '.join(cells)} |"


def main(
    cohort: Literal["interviews", "readers"],
    data: Path,
    part: Literal["design", "aside"] = "design",
    home: str = typer.Option("clean", help="The design condition that the cohort is recorded in."),
    afresh: int = typer.Option(0, help="Also put this many people through the whole pipeline."),
    repeats: int = 2,
    interviews: Path = Path(".cache/simulator/interviews"),
    work: Path = Path(".cache/rooms"),
) -> None:
    known = conditions(data)
    found = cohorts.real(data, work) if cohort == "readers" else cohorts.simulated(interviews, work)
    people = [one for one in found if part == "aside" or not one.is_aside]
    shown = np.array([part == "design" or one.is_aside for one in people])
    asked: dict[str, Condition] = {"clean": np.asarray, **known[part], **known["beyond"]}
    versions = {name: np.full((len(people), len(NAMES)), np.nan) for name in asked}
    versions |= {name + AFRESH: versions[name].copy() for name in asked if afresh}
    at_home = home, (asked | known["design"])[home]
    values, cells, failed = [], [], dict.fromkeys(asked, 0)
    for at, one in enumerate(people):
        values.append(one.features(*at_home))
        cells.append(one.cell(*at_home))
        for name, condition in asked.items() if shown[at] else ():
            versions[name][at] = one.features(name, condition)
            if name + AFRESH in versions and shown[:at].sum() < afresh:
                *versions[name + AFRESH][at], fails = one.heard_afresh(name, condition)
                failed[name] += int(fails)
    table = cohorts.table_of(people, values, cells)
    tested = {name: cross_validated(table, versions, name, repeats) for name in DESIGNS}
    print("SIMULATED. Each cell: the mean move (its 95th percentile); macro-F1; the share withheld, and why.\n")
    print("\n".join(lines(table, versions, tested, shown)))
    if afresh:
        print(f"\nOf {afresh} heard afresh, these failed the quality checks: {failed}")


if __name__ == "__main__":
    typer.run(main)
