"""The kinds of method. Each imports its work only when it is fitted, as most commands train nothing."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.features.catalogue import BY_NAME, PAPER
from trainer.data.dataset import Dataset
from trainer.data.rows import Rows
from trainer.data.scales import scale_of
from trainer.data.splits import INNER_FOLDS, seeded
from trainer.generators import GENERATORS
from trainer.methods.method import Fitted, Lesson, Method

GATED = "-gated"
UNAUGMENTED = "dnn"
SCORE_ALONE, BOTH = "score-alone", "score-and-speech"  # what `stacking` sets beside speech alone
FEW_PEOPLE = 150


def inner_folds(rows: Rows) -> int:
    """A score's model learns from held-out estimates, so among few people each fold leaves out fewer."""
    finer = rows.targets is not None and rows.headcount < FEW_PEOPLE
    return min(2 * INNER_FOLDS if finer else INNER_FOLDS, rows.headcount)


@dataclass(frozen=True)
class Experts(Method):
    """Our own method: `default.py`, or for a score `estimating.py`."""

    generated: bool = True
    without: str | None = None  # features whose names hold this are left out
    rooms: bool = True  # it learns from the copies in other rooms
    exportable = True

    def applies(self, dataset: Dataset) -> bool:
        if not (self.rooms or dataset.copied):
            return False  # it would be the default over again
        return super().applies(dataset) and (not self.without or 0 < len(self.columns(dataset)) < len(dataset.features))

    def columns(self, dataset: Dataset) -> NDArray[np.intp]:
        return dataset.columns({name for name in dataset.features if self.without and self.without in name.lower()})

    def stacks(self, dataset: Dataset) -> set[Hashable]:
        count = inner_folds(dataset.rows) + 1 + (len(GENERATORS) if self.generated and not dataset.target else 0)
        return {(self.without, self.rooms, stack) for stack in range(count)}

    def fit(self, lesson: Lesson) -> Fitted:
        from trainer.methods.default import train_panel, with_generators
        from trainer.methods.estimating import fit_estimator

        rows = self.inputs(lesson.dataset)
        copies = lesson.dataset.copies_of(self.columns(lesson.dataset)) if self.rooms else None
        if lesson.dataset.target:
            return fit_estimator(rows, scale_of(lesson.dataset.target), lesson.seed, lesson.tick, copies)
        panel = lesson.once(
            ("panel", self.without, self.rooms), lambda: train_panel(rows, lesson.seed, lesson.tick, copies)
        )
        if self.generated:
            panel = with_generators(panel, lesson.seed, lesson.tick)
        return panel.combined()


@dataclass(frozen=True)
class Rounds(Method):
    """Algorithm 1: `paper.py`. It takes the best DNN of the runs that it is `among`."""

    among: tuple[str, ...]
    exportable = True

    def columns(self, dataset: Dataset) -> NDArray[np.intp]:
        return dataset.columns(set(BY_NAME) - set(PAPER) if set(dataset.features) >= set(PAPER) else set())

    def stacks(self, dataset: Dataset) -> set[Hashable]:
        return {source for source in self.sources if source != UNAUGMENTED}

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name.removesuffix(GATED) for name in self.among))

    def fit(self, lesson: Lesson) -> Fitted:
        from trainer.methods.paper import fit_rounds

        return fit_rounds(self, lesson)


@dataclass(frozen=True)
class Baseline(Method):
    """One of scikit-learn's: `baselines.py`."""

    estimator: str

    def fit(self, lesson: Lesson) -> Fitted:
        from trainer.methods.baselines import fit_baseline

        return Fitted(fit_baseline(self.estimator, self.inputs(lesson.dataset), seeded(*lesson.seed, self.name)))


@dataclass(frozen=True)
class Confound(Baseline):
    """A baseline that hears no speech. If it does well, the others' scores may come from what it `reads`."""

    reads: Callable[[Dataset], NDArray]

    def applies(self, dataset: Dataset) -> bool:
        return super().applies(dataset) and bool(np.nan_to_num(self.reads(dataset)).any())

    def inputs(self, dataset: Dataset) -> Rows:
        return dataset.rows.with_values(self.reads(dataset).astype(float))
