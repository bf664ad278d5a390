"""Running a study: the methods on its splits, and every further question's jobs in the same batch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from trainer.study.design import Design
from trainer.study.listing import Line, list_predictions
from trainer.study.plan import Split
from trainer.study.predictions import Predictions
from trainer.study.records import Screen, Trial, TrialJob
from trainer.study.runner import Runner
from trainer.study.summarising import summarise
from trainer.study.summary import Summary, TargetSummary


@dataclass(frozen=True)
class Question:
    """Its `answer` is given the main predictions and the trials of its own `jobs`."""

    answer: Callable[[Predictions, list[Trial]], object]
    jobs: Sequence[Callable[[], TrialJob]] = ()


@dataclass(frozen=True)
class Study:
    summary: Summary | TargetSummary
    predictions: list[Line]  # the first method's, with people's codes
    scatter: dict[str, np.ndarray]
    final: Trial  # that of the model to export


def conduct(
    design: Design,
    methods: tuple[str, ...],
    questions: Mapping[str, Question | None],
    run: Runner | None,
    screen: Screen | None = None,
    export: bool = False,
) -> Study:
    """Each question is under the name of the summary's field that its answer fills."""
    asked = {field: question for field, question in questions.items() if question}
    # With one split, the model that was tested is the one to keep.
    once_more = design.unlabelled is not None or (export and len(design.splits) > 1)

    def job(split: Split) -> TrialJob:
        return replace(
            split.job(design.dataset, methods),
            screen=screen,
            compare=design.dataset.known is not None,
            illustrate=split is design.splits[0],
            export=export and not once_more,
            explain=not (export and once_more),
        )

    jobs: list[Callable[[], TrialJob]] = [partial(job, split) for split in design.splits]
    jobs += [lambda: replace(design.final_job(methods[0]), screen=screen, export=export, explain=export)] * once_more
    trials = iter((run or Runner())(jobs + [each for question in asked.values() for each in question.jobs]))
    found = design.gather(list(islice(trials, len(design.splits))))
    final = next(trials) if once_more else found.trials[0]
    answers: dict[str, Any] = {
        field: question.answer(found, list(islice(trials, len(question.jobs)))) for field, question in asked.items()
    }
    summary = replace(summarise(design, found, methods), **answers)
    return Study(summary, list_predictions(design, found, final, methods[0], screen), found.trials[0].scatter, final)


def given(**options: object) -> dict[str, str | int | float]:
    """The options that were set, as `results.json` records them."""
    return {
        name: value if isinstance(value, str | int | float) else ",".join(value)
        for name, value in options.items()
        if value and isinstance(value, Sequence | int | float)
    }
