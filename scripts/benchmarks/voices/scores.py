"""Compare what was found with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from edge.speech.frames import to_seconds
from edge.speech.roles.attribution import Attribution, misplaced
from edge.speech.roles.casting import MOST_MISPLACED
from edge.speech.roles.transcript import turn_of_each
from edge.speech.setup import VoiceTurn
from edge.speech.voices.phrases import Phrase
from scripts.benchmarks.voices.scene import Talk
from shared.interview import Word

FOUND_S = 5.0  # a voice that speaks this long must be found


@dataclass(frozen=True)
class Score:
    speech_s: float
    confused_s: float  # given to the wrong speaker
    voices: int  # that speak for `FOUND_S`
    voices_found: int
    is_wrong: bool | None  # too many of the patient's words are misplaced; None if the talk has no patient
    is_withheld: bool
    sureness: float


def true_shares(phrases: Sequence[Phrase], truth: Sequence[VoiceTurn]) -> np.ndarray:
    """(phrases, voices): whose each phrase is."""
    starts_s, ends_s = np.array([(to_seconds(p.start), to_seconds(p.end)) for p in phrases]).T
    voices = sorted({turn.voice for turn in truth})
    shared_s = np.zeros((len(phrases), len(voices)))
    for turn in truth:
        overlap_s = np.minimum(ends_s, turn.end_s) - np.maximum(starts_s, turn.start_s)
        shared_s[:, voices.index(turn.voice)] += overlap_s.clip(0)
    return shared_s / (shared_s.sum(axis=1, keepdims=True) + 1e-9)


def _annotation(turns: Sequence[VoiceTurn]) -> Annotation:
    annotation = Annotation()
    for number, turn in enumerate(turns):
        annotation[Segment(turn.start_s, turn.end_s), number] = turn.voice
    return annotation.support()


def _is_overlaid(word: Word, truth: Sequence[VoiceTurn]) -> bool:
    """Two people speak all through it, so the turns don't say whose it is."""
    return len({turn.voice for turn in truth if turn.start_s <= word.start_s and word.end_s <= turn.end_s}) > 1


def _is_wrong(talk: Talk, found: Attribution) -> bool | None:
    if all(turn.voice != "patient" for turn in talk.truth):
        return None
    words = [word for word in found.words if not _is_overlaid(word, talk.truth)]
    turns = turn_of_each([(word.start_s, word.end_s) for word in words], talk.truth)
    true = np.array([at is not None and talk.truth[at].voice == "patient" for at in turns], bool)
    return bool(misplaced(np.array([word.role == "patient" for word in words], bool), true) > MOST_MISPLACED)


def score(talk: Talk, turns: Sequence[VoiceTurn], found: Attribution, is_withheld: bool) -> Score:
    """With a collar of 0.25 s on each side of a turn. The laptop's prompts and the samples are left out."""
    begins_s = min((event.at_s for event in talk.log if event.kind == "agent_start"), default=0)
    told = [turn for turn in talk.truth if not talk.log or (turn.voice != "agent" and turn.start_s >= begins_s)]
    truth, ours = _annotation(told), _annotation(turns)
    metric, whole = DiarizationErrorRate(collar=0.5), Timeline([Segment(0, 1e6)])
    parts = metric(truth, ours, detailed=True, uem=whole)
    match = {true: own for own, true in metric.optimal_mapping(truth, ours).items()}
    voices = [voice for voice in truth.labels() if truth.label_duration(voice) >= FOUND_S]
    return Score(
        parts["total"],
        parts["confusion"],
        len(voices),
        sum(voice in match for voice in voices),
        _is_wrong(talk, found),
        is_withheld,
        found.sureness,
    )
