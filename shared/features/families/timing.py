"""Beyond the paper: the spread of the patient's pauses, their time to answer and their pace."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import numpy as np

from shared.features.feature import Feature, Statistic, highest, mean, ratio, sd
from shared.features.losses import lost_spans, touches
from shared.features.speech import Speech
from shared.interview.events import spans
from shared.language.text import syllables

VERSION = 2

LONG_PAUSE_S = 2.0

_median = Statistic("median", "median", np.median)
_ninetieth = Statistic("p90", "90th percentile", partial(np.percentile, q=90), fewest=2)


def _pause_lengths(speech: Speech) -> np.ndarray:
    return np.array([pause.end_s - pause.start_s for turn in speech.talk() for pause in turn.pauses])


def _delays(speech: Speech) -> list[float]:
    """From the end of the interviewer's speech to the patient's, where the patient is the next to speak."""
    interview = speech.interview
    heard = [(segment.start_s, segment.end_s, segment.role) for segment in interview.segments]
    played = spans(interview.log, "agent_start", "agent_stop", interview.duration_s)
    heard = sorted(heard + [(start.at_s, end_s, "agent") for start, end_s in played])
    lost, delays = lost_spans(interview), []
    for turn in speech.talk():
        earlier = bisect_left(heard, (turn.start_s,))
        if earlier and heard[earlier - 1][2] == "agent" and not touches(heard[earlier - 1][1], turn.start_s, lost):
            delays.append(max(turn.start_s - heard[earlier - 1][1], 0.0))
    return delays


def _speech_rate(speech: Speech) -> float:
    return 60 * ratio(len(speech.said()), sum(turn.duration_s - turn.unintelligible_s for turn in speech.worded()))


def _articulation_rate(speech: Speech) -> float:
    """Fillers take up speaking time, so each counts as a syllable."""
    turns = speech.worded()
    spoken = sum(map(syllables, speech.said())) + sum(word.filler for turn in turns for word in turn.words)
    return ratio(spoken, sum(turn.duration_s - turn.paused_s - turn.unintelligible_s for turn in turns))


def _run_length(speech: Speech) -> float:
    return ratio(len(speech.said()), sum(len(turn.pauses) + 1 for turn in speech.worded()))


def _feature(name: str, unit: str, meaning: str, compute: Callable[[Speech], float]) -> Feature:
    return Feature(f"patient_{name}", "timing", unit, meaning, compute, beyond=True)


FEATURES = [
    _feature("pause_median", "s", "Median length of the patient's pauses", lambda s: _median(_pause_lengths(s))),
    _feature("pause_sd", "s", "Standard deviation of the lengths of pauses", lambda s: sd(_pause_lengths(s))),
    _feature("pause_p90", "s", "Length that one pause in ten exceeds", lambda s: _ninetieth(_pause_lengths(s))),
    _feature("long_pauses", "share", "Pauses that last 2 s or more", lambda s: mean(_pause_lengths(s) >= LONG_PAUSE_S)),
    _feature("answer_delay_mean", "s", "Mean time to begin an answer", lambda s: mean(s.once(_delays))),
    _feature("answer_delay_max", "s", "Longest time to begin an answer", lambda s: highest(s.once(_delays))),
    _feature("speech_rate", "words per minute", "Pace of the patient's turns, pauses included", _speech_rate),
    _feature("articulation_rate", "syllables per s", "Pace while speaking, pauses left out", _articulation_rate),
    _feature("run_length", "words", "Mean number of words from one pause to the next", _run_length),
]
