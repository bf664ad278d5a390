"""Which voice is the patient's: the one who is asked, however little they say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shared.interview import Role
from shared.language.role_cues import Cues
from shared.runtime.errors import InputError

LAPTOP = "laptop"  # the voice of the agent's own prompts, which are known from the log
_NO_ASKER = "no voice clearly asks the questions"

# Each weight below adds to the logarithm of the odds.
_INTERVIEWING, _OPENING, _SETTING_A_TASK = 0.45, 1.0, 2.0
_ANSWERING_FIRST, _MOST_FROM_ANSWERING = 1.0, 4.0
_SPEAKING_OF_OTHERS, _ASKING_TOO, _AT_A_LOSS = 5.0, 4.0, 0.6
_SAYING_SOMETHING = 0.8  # a few stray words are not the one who is interviewed
_SAYING_MOST = 1.5  # it counts for less with each question that shows who is asked


@dataclass(frozen=True)
class Remark:
    """What one voice says before another speaks."""

    voice: str
    cues: Cues


@dataclass(frozen=True)
class Casting:
    roles: dict[str, Role]
    sureness: float = 1.0  # the chance that the patient's voice is the one named
    doubt: str = ""  # what speaks against it


def given_roles(voices: Sequence[str], roles: Sequence[Role]) -> Casting:
    """The user's own word, for `voices` in order of first speaking."""
    if voices and len(roles) != len(voices):
        raise InputError(
            f"`roles=` names {len(roles)} voices, but {len(voices)} were heard. "
            "Name each in order of first speaking, or set `speakers=`."
        )
    return Casting(dict(zip(voices, roles, strict=False)))


def _own(talk: Sequence[Remark], voice: str) -> list[Cues]:
    return [remark.cues for remark in talk if remark.voice == voice]


def _chances(log_odds: Mapping[str, float]) -> dict[str, float]:
    odds = np.exp(np.array(list(log_odds.values())) - max(log_odds.values()))
    return dict(zip(log_odds, (odds / odds.sum()).tolist(), strict=True))


def _interviewing(talk: Sequence[Remark], voice: str) -> float:
    """Interviewers open, ask, and speak of "you". Those who answer speak of "I"."""
    own = _own(talk, voice)
    signs = sum(cues.asks + cues.you + cues.interviewer_words / 8 + cues.only_listens / 3 - cues.self for cues in own)
    rate = 100 * signs / (sum(cues.words for cues in own) + 20)
    opens = bool(talk) and talk[0].voice == voice
    return _INTERVIEWING * rate + _OPENING * opens + _SETTING_A_TASK * sum(cues.sets_task for cues in own)


def _share_interviewing(talk: Sequence[Remark], voice: str) -> float:
    own = _own(talk, voice)
    return sum(cues.interviewer_words for cues in own) / (sum(cues.words for cues in own) + 2)


def _answers(talk: Sequence[Remark], asker: str) -> list[list[str]]:
    """For each time that `asker` asks something, who then speaks, in order."""
    turns = [at for at, remark in enumerate(talk) if remark.voice == asker]
    asked = [(at, end) for at, end in pairwise([*turns, len(talk)]) if talk[at].cues.asks or asker == LAPTOP]
    return [[remark.voice for remark in talk[at + 1 : end]] for at, end in asked if end > at + 1]


def _being_patient(talk: Sequence[Remark], voices: Sequence[str], asker: str | None) -> dict[str, float]:
    """The patient answers first and is at a loss. A companion adds to the answer, and speaks of "him" or to "you"."""
    answers = _answers(talk, asker) if asker else []
    words = {voice: sum(cues.words for cues in _own(talk, voice)) for voice in voices}
    firsts = {voice: sum(order[0] == voice for order in answers) for voice in voices}
    leader = max(voices, key=firsts.__getitem__)
    most = _MOST_FROM_ANSWERING
    if words[leader] == max(words.values()):
        # Someone who speaks first and most, and is then followed time after time, may be answering for the patient.
        most *= 1 - sum(order[0] == leader and len(set(order)) > 1 for order in answers) / (firsts[leader] + 0.5)
    log_odds = {}
    for voice in voices:
        own = _own(talk, voice)
        behind = (firsts[leader] - firsts[voice]) / (firsts[leader] + firsts[voice] or 1)
        of_others = sum(bool(cues.someone_else or cues.you > cues.self + cues.asks) for cues in own) / (len(own) + 1)
        log_odds[voice] = (
            -min(_ANSWERING_FIRST * (firsts[leader] - firsts[voice]), most * behind)
            - _SPEAKING_OF_OTHERS * of_others
            - _ASKING_TOO * _share_interviewing(talk, voice)
            + _AT_A_LOSS * min(sum(cues.at_a_loss for cues in own), 3)
            + _SAYING_SOMETHING * np.log(min(words[voice], 15) + 1)
            + _SAYING_MOST * np.log((words[voice] + 1) / (max(words.values()) + 1)) / (1 + len(answers))
        )
    return log_odds


def _answers_for_another(talk: Sequence[Remark], voice: str, asker: str | None) -> bool:
    """Asked about "you", they tell of "him": the patient is then someone who was not heard."""
    replies = [
        reply.cues
        for asked, reply in pairwise(talk)
        if (asked.voice, reply.voice) == (asker, voice) and (asker == LAPTOP or asked.cues.asks_about_listener)
    ]
    return sum(cues.someone_else > cues.self for cues in replies) > max(0.6 * len(replies), 2)


def _with_sample(
    talk: Sequence[Remark], voices: Sequence[str], known: Mapping[str, Role], asker: str | None
) -> Casting:
    """The sample decides, unless someone else does all the answering, as when the wrong person gave it."""
    roles: dict[str, Role] = {**dict.fromkeys(voices, "other"), **known}
    strangers = [voice for voice in voices if voice not in known]
    if asker is None and strangers:
        asker = max(strangers, key=lambda voice: _interviewing(talk, voice))
        roles[asker] = "agent"
    patients = {voice for voice, role in known.items() if role == "patient"}
    unheard = not any(cues.words for voice in patients for cues in _own(talk, voice))
    if unheard and any(voice != asker for voice in voices) and asker and len(_answers(talk, asker)) > 1:
        return Casting(roles, 0.5, "the answers are all in voices other than the patient's")
    return Casting(roles)


def infer_roles(talk: Sequence[Remark], voices: Sequence[str], known: Mapping[str, Role]) -> Casting:
    """`voices` are all that were heard, and `known` has the roles that samples or names give."""
    asker = next((voice for voice, role in known.items() if role == "agent"), None)
    if any(remark.voice == LAPTOP for remark in talk):
        asker = LAPTOP
    if "patient" in known.values():
        return _with_sample(talk, voices, known, asker)
    roles: dict[str, Role] = {**dict.fromkeys(voices, "other"), **known}
    if not (free := [voice for voice in voices if voice not in known]):
        return Casting(roles)
    askers: Mapping[str | None, float] = {asker: 1.0}
    if asker is None and len(free) > 1:
        askers = dict(_chances({voice: _interviewing(talk, voice) for voice in free}).items())
    patients = {
        asking: _chances(_being_patient(talk, [voice for voice in free if voice != asking], asking))
        for asking in askers
    }
    asker = max(askers, key=askers.__getitem__)
    patient, *others = sorted(patients[asker], key=patients[asker].__getitem__, reverse=True)
    colleagues = [voice for voice in others if _share_interviewing(talk, voice) > 0.5]
    roles |= {voice: "agent" for voice in free if voice == asker or voice in colleagues}
    others = [voice for voice in others if voice not in colleagues]
    if others and "companion" not in known.values():
        roles[max(others, key=lambda voice: sum(cues.words for cues in _own(talk, voice)))] = "companion"
    roles[patient] = "patient"
    if _answers_for_another(talk, patient, asker):
        return Casting(roles, 0.3, "the one who answers seems to speak for someone else")
    if asker in free and not any(cues.asks or cues.only_listens for cues in _own(talk, asker)):
        return Casting(roles, 0.5, _NO_ASKER)
    sureness = sum(askers[asking] * patients[asking].get(patient, 0) for asking in askers)
    unclear_asker = askers[asker] < patients[asker][patient]
    return Casting(roles, sureness, _NO_ASKER if unclear_asker else "two people answer")
