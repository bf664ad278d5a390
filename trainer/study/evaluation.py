"""`trainer evaluate`: methods and baselines side by side on the same splits, and a study's further questions."""

from collections.abc import Sequence
from dataclasses import replace

from shared.runtime.errors import InputError
from shared.table import Table
from shared.table.sheet import name_key
from trainer.data.dataset import Dataset
from trainer.data.families import choose_features
from trainer.methods.registry import METHODS, check_method
from trainer.study import questions
from trainer.study.conduct import Question, Study, conduct, given
from trainer.study.design import design_study
from trainer.study.groups import feature_named, groups_by, numbers_in, score_groups, usual_groups
from trainer.study.participants import table_1
from trainer.study.runner import Runner
from trainer.study.sample_size import check_margin, people_needed
from trainer.study.screening import define_screen, score_screen
from trainer.study.site_check import SITE_ALONE, across_sites


def evaluate(
    table: Table,
    *,
    methods: Sequence[str] = (),
    repeats: int | None = None,
    people: int | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    positive: Sequence[str] = (),
    sensitivity: float | None = None,
    prevalence: float | None = None,
    compare: str | None = None,
    by: Sequence[str] = (),
    permutations: int = 0,
    leave_out: bool = False,
    learning_curve: bool = False,
    margin: float | None = None,
    seed: int = 0,
    run: Runner | None = None,
) -> Study:
    """Repeated cross-validation of `methods`, by default all that apply. The first is compared with the others."""
    if compare and table.target is not None and name_key(compare) == name_key(table.target_name):
        raise InputError("`compare=` names the very score that is estimated. Name another test's column.")
    # A score that speech is compared with is no part of speech.
    scores = list(filter(None, [compare and feature_named(table, compare)]))
    known = numbers_in(table, compare) if compare else None
    design = design_study(choose_features(table, features, [*ignore, *scores]), seed, repeats, people, known=known)
    dataset = design.dataset
    names = _choose_methods(dataset, methods)
    lead, screen = names[0], define_screen(design, positive, sensitivity, prevalence)
    groups = groups_by(table, dataset, by)
    check_margin(margin, bool(dataset.target))
    asked = {
        "screening": Question(lambda found, _: score_screen(found, lead, screen)) if screen else None,
        "groups": Question(lambda found, _: score_groups(found, lead, usual_groups(dataset) | groups)) if by else None,
        "table_1": Question(lambda *_: table_1(design, groups)) if by else None,
        "people_needed": Question(lambda found, _: people_needed(found, lead, screen, margin)),
        "comparison": questions.beside_a_score(design, lead, compare) if compare else None,
        "sites": across_sites(design, names),
        "permutation": questions.against_shuffles(design, lead, permutations),
        "left_out": questions.leaving_out(design, lead) if leave_out else None,
        "learning_curve": questions.with_fewer_people(design, lead) if learning_curve else None,
    }
    study = conduct(design, names, asked, run, screen)
    options = given(
        methods=methods and names,
        repeats=design.splits[-1].repeat + 1,
        people=people,
        features=features,
        ignore=ignore,
        permutations=permutations,
    )
    return replace(study, summary=replace(study.summary, options=options))


def _choose_methods(dataset: Dataset, asked: Sequence[str]) -> tuple[str, ...]:
    """The mean and the site alone are always there where they apply, as they say whether anything was learnt."""
    possible = [name for name, method in METHODS.items() if method.applies(dataset)]
    names = [check_method(name, METHODS) for name in asked]
    if unfit := [name for name in names if name not in possible]:
        raise InputError(
            f"This table has nothing for {', '.join(unfit)} to work on. Give `methods=` some of {', '.join(possible)}."
        )
    return tuple(dict.fromkeys([*(names or possible), *(name for name in ("mean", SITE_ALONE) if name in possible)]))
