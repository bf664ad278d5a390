"""A study's people and splits, checked before any training starts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.averages import without_wild
from trainer.data.copies import note_unused
from trainer.data.dataset import Dataset
from trainer.data.scales import scale_of
from trainer.data.splits import FOLDS
from trainer.study import plan
from trainer.study.plan import Split
from trainer.study.predictions import Predictions
from trainer.study.records import Trial, TrialJob

MAX_REPEATS = 1000
REPEATS = 5


@dataclass(frozen=True)
class Design:
    table: Table
    dataset: Dataset  # everyone whose class or score is known
    learners: NDArray[np.intp]  # its rows, less the test people of a given split
    splits: list[Split]
    words: str
    seed: int
    crossed: bool = True  # the splits are folds, and not the table's own
    unlabelled: Dataset | None = None  # test people of a given split who can be predicted, but not scored

    def jobs(self, splits: Sequence[Split], methods: tuple[str, ...]) -> list[Callable[[], TrialJob]]:
        return [partial(split.job, self.dataset, methods) for split in splits]

    def gather(self, trials: Sequence[Trial]) -> Predictions:
        return Predictions.of(self.dataset, self.splits, trials, self.crossed)

    def final_job(self, method: str) -> TrialJob:
        """The model of all who may be learnt from, asked about the unlabelled people."""
        job = plan.everyone(self.learners, self.seed).job(self.dataset, (method,))
        return replace(job, test=self.unlabelled or job.test)


def design_study(
    table: Table,
    seed: int,
    repeats: int | None = 1,
    people: int | None = None,
    fold: int | None = None,
    known: NDArray[np.float64] | None = None,
) -> Design:
    """Cross-validation, unless the table has test people of its own with outcomes. `repeats` None is the usual."""
    plan.check_range("seed", seed, 0, plan.MAX_SEED)
    plan.check_range("repeats", repeats, 1, MAX_REPEATS)
    labelled = table.labels != "" if table.target is None else np.isfinite(table.target)
    held_out = np.zeros(len(labelled), bool) if table.held_out is None else table.held_out
    if held_out.all() or not labelled[~held_out].all():
        raise InputError("Every row needs a class or a score, but for the test rows of a `split=`. Fill them in.")
    check_scores(table)
    note_unused(table)
    # Unlabelled people get a stand-in, which nothing reads.
    everyone = Dataset.of(replace(table, labels=np.where(labelled, table.labels, table.labels[labelled][0])), known)
    labelled, held_out = labelled[everyone.origins], held_out[everyone.origins]
    dataset, unlabelled = everyone.take(labelled), None if labelled.all() else everyone.take(~labelled)
    learners, test = np.flatnonzero(~held_out[labelled]), np.flatnonzero(held_out[labelled])
    if len(np.setdiff1d(dataset.rows.labels[test], dataset.rows.labels[learners])):
        raise InputError("Some test people have a class that no train person has. Correct it, or remove those rows.")
    dataset.take(learners).checked()
    if held_out.any() and (fold is not None or people is not None):
        raise InputError("With `split=`, the table says who is tested. Leave out `fold=` and `people=`.")
    if len(test):
        splits = [Split(learners, test, (seed, repeat, 0), repeat) for repeat in range(repeats or 1)]
        words = "the table's own test people" + (f", over {len(splits)} seeds" if len(splits) > 1 else "")
        return Design(table, dataset, learners, splits, words, seed, False, unlabelled)
    repeats = repeats or REPEATS
    words = "five-fold cross-validation" if repeats == 1 else f"{repeats} repeats of five-fold cross-validation"
    words += f" on balanced samples of {people} people" if people else " of the train people" * bool(unlabelled)
    words = words if fold is None else f"the test people of fold {fold} of {FOLDS}"
    splits = plan.one_or_all(plan.cross_validation(dataset, seed, repeats, people), fold)
    return Design(table, dataset, learners, splits, words, seed, True, unlabelled)


def check_scores(table: Table) -> None:
    """A slip in the score to estimate would rule every error figure, and could be read back from them."""
    if table.target is None:
        return
    low, high = scale_of(table.target_name) or (-1e15, 1e15)
    odd = np.isnan(without_wild(table.target[:, None], table.subjects)[:, 0]) & ~np.isnan(table.target)
    if (odd := odd | (table.target < low) | (table.target > high)).any():
        line = odd.argmax() + 2 if table.lines is None else table.lines[odd.argmax()]
        raise InputError(
            f"Line {line}: its {table.target_name!r} is off the scale, or far from everyone else's "
            f"({odd.sum()} in all). Correct it, or empty the cell."
        )
