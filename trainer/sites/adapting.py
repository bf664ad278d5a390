"""`trainer adapt`: the best of an imported model as it is, the same fitted to this site, and a local one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from shared import __version__
from shared.model_file import Model, ModelInfo, open_model, with_info
from shared.model_file.decision import in_set, novelty_ratio
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.describe import describe_cohort, novelty_check, set_thresholds, spreads
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.splits import FOLDS, check_classes
from trainer.methods.registry import METHODS
from trainer.sites.correction import fit_correction
from trainer.sites.local import local_dataset
from trainer.study.fitting import results_of
from trainer.study.plan import Split, cross_validation, everyone
from trainer.study.records import Trial
from trainer.study.runner import Runner
from trainer.study.scores import Predictions
from trainer.study.summary import Summary, leading_features, summarise

BEST = "adapt"
CANDIDATES = ADAPTED, IMPORTED, LOCAL = "adapted", "imported", "local-only"
LOCAL_METHOD, BASELINE = "default", "age-sex"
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
    if table.digest == model.info.data_digest:
        raise InputError(f"{model.name} learnt from this very table. Adapt it to people whom it has not seen.")
    dataset, run = local_dataset(table, model), run or Runner()
    check_classes(dataset.rows, dataset.classes)
    rows, folds = dataset.rows, cross_validation(dataset, seed)
    beside = (BASELINE,) if METHODS[BASELINE].applies(dataset) else ()

    # A fit without folds j and k serves twice: as inner fold j of outer fold k, and as inner fold k of outer fold j.
    pairs = {pair: _without(folds[pair[0]], folds[pair[1]]) for pair in combinations(range(FOLDS), 2)}
    jobs = [partial(fold.job, dataset, (LOCAL_METHOD, *beside)) for fold in folds]
    local = run(jobs + [partial(split.job, dataset, (LOCAL_METHOD,)) for split in pairs.values()])
    chances = [_predict(model, rows, *both) for both in zip([*folds, *pairs.values()], local, strict=True)]
    outer, inner = chances[:FOLDS], dict(zip(pairs, chances[FOLDS:], strict=True))

    trials = []
    for k, fold in enumerate(folds):
        held_out = _gather(rows, [(folds[j], inner[min(j, k), max(j, k)]) for j in range(FOLDS) if j != k])
        trial = _choose_and_test(rows, fold, held_out, outer[k])
        trial.probabilities |= {name: local[k].probabilities[name] for name in beside}
        trials.append(trial)
    summary = summarise(table, Predictions(dataset, folds, trials), (BEST, *CANDIDATES, *beside), DESIGN, seed)

    held_out = _gather(rows, list(zip(folds, outer, strict=True)))
    chosen = _best(rows, held_out)
    graph, info = _fit_on_everyone(chosen, model, table, dataset, seed, run)
    info = replace(
        info,
        results=results_of(summary),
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
    chances[LOCAL][split.test] = local.probabilities[LOCAL_METHOD]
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


def _choose_and_test(rows: Rows, fold: Split, held_out: Chances, tested: Chances) -> Trial:
    train = rows.take(fold.train)
    chosen = _best(train, {name: chances[fold.train] for name, chances in held_out.items()})
    probabilities = {name: chances[fold.test] for name, chances in tested.items()}
    return Trial(
        {BEST: probabilities[chosen], **probabilities},
        {BEST: in_set(probabilities[chosen], set_thresholds(train, held_out[chosen][fold.train]))},
        novelty_ratio(spreads(train), novelty_check(train), rows.values[fold.test]) > 1,
    )


def _fit_on_everyone(
    chosen: str, model: Model, table: Table, dataset: Dataset, seed: int, run: Runner
) -> tuple[bytes, ModelInfo]:
    """Whichever is chosen describes the local people, as it is they whom a new patient should resemble."""
    parent, rows = model.info, dataset.rows
    origin = (
        f"a model of {sum(parent.cohort.people.values())} people ({parent.method}, "
        f"macro-F1 {parent.results.macro_f1:.0%}, SHA-256 {hashlib.sha256(model.content).hexdigest()})"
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
        release=__version__,
    )
    if chosen == IMPORTED:
        return model.content, replace(info, priors=parent.priors, recipe=table.recipe or parent.recipe)
    if chosen == ADAPTED:
        return fit_correction(model, rows).wrap(model), info
    (final,) = run([lambda: replace(everyone(dataset, seed).job(dataset, (LOCAL_METHOD,)), export=True)])
    assert final.exported and final.importance is not None
    importance = tuple(float(f"{share:.4g}") for share in final.importance)
    return final.exported.graph, replace(info, simulated=table.simulated, lineage=(), importance=importance)
