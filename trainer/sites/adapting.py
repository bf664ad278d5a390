"""`trainer adapt`: the best of an imported model as it is, the same fitted to this site, and a local one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from shared import __version__
from shared.model_file import FORMAT_VERSION, Model, ModelInfo, open_model, with_info
from shared.model_file.decision import in_set, novelty_ratio
from shared.model_file.standing import learnt_from, track_record
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.describe import describe_cohort, retest, spreads
from trainer.data.novelty import novelty_check
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.splits import FOLDS, check_classes
from trainer.data.thresholds import screening_threshold, set_thresholds
from trainer.methods.registry import METHODS
from trainer.sites.correction import fit_correction
from trainer.sites.local import local_dataset, local_screen
from trainer.study.carried import carried_by_model, rounded_shares
from trainer.study.design import Design
from trainer.study.plan import Split, cross_validation, everyone
from trainer.study.records import Screen, Trial
from trainer.study.runner import Runner
from trainer.study.screening import score_screen
from trainer.study.site_check import SITE_ALONE, untested_across_sites
from trainer.study.summarising import leading_features, summarise
from trainer.study.summary import Summary

BEST = "adapt"
CANDIDATES = ADAPTED, IMPORTED, LOCAL = "adapted", "imported", "local-only"
LOCAL_METHOD = "default-real-only"  # it is fitted sixteen times, and generated rows would add only their cost
BESIDE = ("age-sex", SITE_ALONE)
DESIGN = "nested five-fold cross-validation"

Chances = dict[str, NDArray[np.float64]]  # each candidate's probabilities for the same rows


@dataclass(frozen=True)
class Adaptation:
    model: Model
    chosen: str
    summary: Summary


@repeatable()
def adapt(model: Model, table: Table, *, seed: int = 0, run: Runner | None = None) -> Adaptation:
    """`table` comes from `read_local_table`.

    The winner of a cross-validation is partly lucky, so its own score is too high. The score given is that of choosing:
    each fold is predicted by whichever candidate won a cross-validation over the other four.
    """
    if target := model.info.target:
        raise InputError(
            f"{model.name} estimates {target.name}, and only a model of classes can be adapted. "
            f"Test it with `trainer validate`, or train your own with `trainer fit` and `target={target.name}`."
        )
    if table.digest in model.info.table_digests or learnt_from(model.info, table.values, table.subjects):
        raise InputError(f"{model.name} learnt from this very table. Adapt it to people whom it has not seen.")
    dataset, run = local_dataset(table, model), run or Runner()
    check_classes(dataset.rows, dataset.classes, dataset.lines)
    rows, folds = dataset.rows, cross_validation(dataset, seed)
    beside = tuple(name for name in BESIDE if METHODS[name].applies(dataset))
    screen = local_screen(model.info, rows)

    # A fit without folds j and k serves twice: as inner fold j of outer fold k, and as inner fold k of outer fold j.
    pairs = {pair: _without(folds[pair[0]], folds[pair[1]]) for pair in combinations(range(FOLDS), 2)}
    jobs = [partial(fold.job, dataset, (LOCAL_METHOD, *beside)) for fold in folds]
    jobs += [partial(split.job, dataset, (LOCAL_METHOD,)) for split in pairs.values()]
    # The local model of everyone may not be chosen, but it costs less now than in a process that must load TensorFlow.
    whole = partial(
        replace, everyone(np.arange(len(rows)), seed).job(dataset, (LOCAL_METHOD,)), export=True, explain=True
    )
    final, *local = run([whole, *jobs])
    chances = [_predict(model, rows, *both) for both in zip([*folds, *pairs.values()], local, strict=True)]
    outer, inner = chances[:FOLDS], dict(zip(pairs, chances[FOLDS:], strict=True))

    trials = []
    for k, fold in enumerate(folds):
        held_out = _gather(rows, [(folds[j], inner[min(j, k), max(j, k)]) for j in range(FOLDS) if j != k])
        trial = _choose_and_test(rows, fold, held_out, outer[k], screen)
        trial.outputs |= {name: local[k].outputs[name] for name in beside}
        trials.append(trial)
    design = Design(table, dataset, np.arange(len(rows)), folds, DESIGN, seed)
    found = design.gather(trials)
    summary = summarise(design, found, (BEST, *CANDIDATES, *beside))
    assert isinstance(summary, Summary)
    summary = replace(
        summary,
        screening=score_screen(found, BEST, screen) if screen else None,
        sites=untested_across_sites(dataset, found) if SITE_ALONE in beside else None,
    )

    held_out = _gather(rows, list(zip(folds, outer, strict=True)))
    chosen = _best(rows, held_out)
    graph, info = _fit_on_everyone(chosen, model, table, dataset, final)
    info = replace(
        info,
        **carried_by_model(summary, Trial(threshold=_threshold(rows, held_out[chosen], screen))),
        retest=retest(rows, held_out[chosen]),
        thresholds=set_thresholds(rows, held_out[chosen]),
        seed=seed,
        data_digest=table.digest,
    )
    summary = replace(
        summary,
        simulated=summary.simulated or model.info.simulated,
        importance=leading_features(info.features, np.array(info.importance)),
        choice={"exported": chosen},
    )
    return Adaptation(open_model(with_info(graph, info), "model"), chosen, summary)


def _without(first: Split, second: Split) -> Split:
    train, test = np.intersect1d(first.train, second.train), np.union1d(first.test, second.test)
    return Split(train, test, (*first.seed, *second.seed))


def _predict(model: Model, rows: Rows, split: Split, local: Trial) -> Chances:
    """For all rows, with NaN for those that the split does not test."""
    asked = rows.values[split.test]
    chances = {name: np.full((len(rows), rows.classes), np.nan) for name in CANDIDATES}
    chances[ADAPTED][split.test] = fit_correction(model, rows.take(split.train)).predict(model, asked)
    chances[IMPORTED][split.test] = model.predict(asked)
    chances[LOCAL][split.test] = local.outputs[LOCAL_METHOD]
    return chances


def _gather(rows: Rows, parts: list[tuple[Split, Chances]]) -> Chances:
    """Each fold's rows from the chances beside it."""
    gathered = {name: np.full((len(rows), rows.classes), np.nan) for name in CANDIDATES}
    for fold, chances in parts:
        for name in CANDIDATES:
            gathered[name][fold.test] = chances[name][fold.test]
    return gathered


def _best(rows: Rows, held_out: Mapping[str, NDArray[np.float64]]) -> str:
    """By macro-F1, and in a tie by the better probabilities."""

    def merit(name: str) -> tuple[float, float]:
        scored = (rows.labels, held_out[name], rows.weights)
        return round(metrics.macro_f1(*scored), 9), -metrics.brier(*scored)

    return max(CANDIDATES, key=merit)


def _choose_and_test(rows: Rows, fold: Split, held_out: Chances, tested: Chances, screen: Screen | None) -> Trial:
    train = rows.take(fold.train)
    chosen = _best(train, {name: chances[fold.train] for name, chances in held_out.items()})
    probabilities = {name: chances[fold.test] for name, chances in tested.items()}
    return Trial(
        {BEST: probabilities[chosen], **probabilities},
        {BEST: in_set(probabilities[chosen], set_thresholds(train, held_out[chosen][fold.train]))},
        novelty_ratio(spreads(train), novelty_check(train), rows.values[fold.test]) > 1,
        threshold=_threshold(train, held_out[chosen][fold.train], screen),
    )


def _threshold(rows: Rows, held_out: NDArray, screen: Screen | None) -> float | None:
    """The sender's own would not suit probabilities that have been moved."""
    return screening_threshold(rows, held_out, screen.positive, screen.sensitivity) if screen else None


def _fit_on_everyone(
    chosen: str, model: Model, table: Table, dataset: Dataset, local: Trial
) -> tuple[bytes, ModelInfo]:
    """Whichever is chosen describes the local people, as it is they whom a new patient should resemble."""
    parent, rows = model.info, dataset.rows
    origin = (
        f"a model of {sum(parent.cohort.people.values())} people ({parent.method}, "
        f"{track_record(parent)}, SHA-256 {hashlib.sha256(model.content).hexdigest()})"
    )
    info = replace(
        parent,
        method=chosen,
        recipe=table.recipe,
        simulated=table.simulated or parent.simulated,
        cohort=describe_cohort(rows, dataset.classes, dataset.age),
        priors=tuple(rows.priors.tolist()),
        novelty=novelty_check(rows),
        lineage=(*parent.lineage, origin),
        combination=None,
        release=__version__,
        format_version=FORMAT_VERSION,
    )
    if chosen == IMPORTED:
        return model.content, replace(info, priors=parent.priors, recipe=table.recipe or parent.recipe)
    if chosen == ADAPTED:
        return fit_correction(model, rows).wrap(model), info
    assert local.exported and local.importance is not None
    info = replace(info, importance=rounded_shares(local.importance), novelty=local.exported.novelty)
    return local.exported.graph, replace(info, simulated=table.simulated, lineage=())
