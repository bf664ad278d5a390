"""The two fluency tasks: how many correct words, and how common those words are."""

from collections.abc import Callable
from functools import partial

from shared.features.feature import Feature, Statistic, mean, sd
from shared.features.marking import Response, mark_task
from shared.features.speech import Speech
from shared.interview.script import Task
from shared.language.word_lists import zipf

VERSION = 3

TASKS: dict[Task, str] = {"animals": "animals", "letter": "words for the letter"}


def responses(speech: Speech, task: Task, *verdicts: str) -> list[Response]:
    return [response for response in speech.once(_marked, task) if response.verdict in verdicts]


def count(verdict: str, task: Task, speech: Speech) -> float:
    return len(responses(speech, task, verdict))


def for_each_task(
    family: str, name: str, unit: str, meaning: str, compute: Callable[[Task, Speech], float], beyond: bool = False
) -> list[Feature]:
    return [
        Feature(
            f"{task}_{name}",
            family,
            unit,
            meaning.format(what),
            partial(compute, task),
            not beyond,
            beyond,
            tasks=(task,),
        )
        for task, what in TASKS.items()
    ]


def _marked(speech: Speech, task: Task) -> tuple[Response, ...]:
    return mark_task(speech.interview, task)


def _frequency(statistic: Statistic, task: Task, speech: Speech) -> float:
    return statistic([zipf(response.entry) for response in responses(speech, task, "correct")])


_features = partial(for_each_task, "fluency")

FEATURES = [
    *_features("correct", "words", "Number of correct {}", partial(count, "correct")),
    *_features("frequency_mean", "Zipf", "How common the correct {} are: mean", partial(_frequency, mean)),
    *_features("frequency_sd", "Zipf", "How common the correct {} are: standard deviation", partial(_frequency, sd)),
]
