"""Beyond the paper: how a fluency list unfolds, in clusters, switches, slips and quarters of a minute."""

from functools import partial
from itertools import pairwise

from shared.features.families.fluency import count, for_each_task, responses
from shared.features.feature import MISSING, mean
from shared.features.marking import find_task
from shared.features.speech import Speech
from shared.features.turns import middle
from shared.interview.script import Task
from shared.language.fluency.animals import listed_as
from shared.language.fluency.letter_words import sound_groups

VERSION = 3

QUARTER_S = 15


def _kinds(entry: str, task: Task) -> frozenset[str]:
    """What a word can have in common with its neighbours in a cluster."""
    return listed_as(entry).groups if task == "animals" else sound_groups(entry)


def _runs(speech: Speech, task: Task) -> list[int]:
    """The lengths of the runs of related words. Repeats count, as they too show the path of the search."""
    kinds = [_kinds(response.entry, task) for response in responses(speech, task, "correct", "repeat")]
    runs = [1] if kinds else []
    for before, after in pairwise(kinds):
        if before & after:
            runs[-1] += 1
        else:
            runs.append(1)
    return runs


def _clusters(task: Task, speech: Speech) -> float:
    runs = _runs(speech, task)
    return sum(length > 1 for length in runs) if runs else MISSING


def _cluster_size(task: Task, speech: Speech) -> float:
    return mean([length - 1 for length in _runs(speech, task)])


def _switches(task: Task, speech: Speech) -> float:
    runs = _runs(speech, task)
    return len(runs) - 1 if runs else MISSING


def _in_quarter(quarter: int, task: Task, speech: Speech) -> float:
    question = find_task(speech.interview, task)
    if question is None or question.answer_s + quarter * QUARTER_S >= question.end_s:
        return MISSING
    times_s = [middle(response.words[-1]) - question.answer_s for response in responses(speech, task, "correct")]
    return sum(time_s // QUARTER_S == quarter for time_s in times_s)


_features = partial(for_each_task, "fluency_course", beyond=True)

FEATURES = [
    *_features("clusters", "count", "Runs of two or more related {}", _clusters),
    *_features("cluster_size", "words", "Mean length of a run of related {}, counted from its second", _cluster_size),
    *_features("switches", "count", "Moves from one run of related {} to the next", _switches),
    *_features("repeats", "count", "Repeated {}", partial(count, "repeat")),
    *_features("intrusions", "count", "Responses that are not valid {}", partial(count, "intrusion")),
    *(
        feature
        for quarter, (start_s, end_s) in enumerate(pairwise(range(0, 61, QUARTER_S)))
        for feature in _features(
            f"{start_s}_{end_s}s", "words", f"Correct {{}} from {start_s} to {end_s} s", partial(_in_quarter, quarter)
        )
    ),
]
