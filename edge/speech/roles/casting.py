"""Which voice is the patient's: the one who is asked, however little they say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from edge.speech.roles.talk import LAPTOP, Talk
from shared.interview import Role
from shared.interview.record import SPEAKS_FOR_ANOTHER
from shared.runtime.errors import InputError

MOST_MISPLACED = 0.15  # of the patient's words; with more, the attribution counts as wrong
MOST_TELLING = MOST_MISPLACED / 2  # of words that read as someone else's, as only half of theirs do
NEGLIGIBLE = 0.001  # a chance

_A_REPORT = 6  # words; a patient may well say "she does" of a companion
_TERSE = 4  # words a remark
_NO_ASKER = "no voice clearly asks the questions"

# Each weight below adds to the logarithm of the odds.
_INTERVIEWING, _OPENING, _SETTING_A_TASK = 0.45, 1.0, 2.0
_LISTING, _DESCRIBING = 6.0, 4.0
_ANSWERING_FIRST, _MOST_FROM_ANSWERING, _TALKED_OVER = 1.0, 4.0, 0.5
_SPEAKING_OF_OTHERS, _DOING_SO_AT_ALL, _ASKING_TOO, _AT_A_LOSS = 8.0, 1.5, 4.0, 0.9
_SAYING_SO = 4.0  # that they have come with the patient
_COMING_LATE = 0.7  # for each of the first questions that is answered without them
_SAYING_SOMETHING = 0.8  # a few stray words are not the one who is interviewed
_SAYING_MOST = 1.5  # it counts for less with each question that shows who is asked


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


def _chances(log_odds: Mapping[str, float]) -> dict[str, float]:
    odds = np.exp(np.array(list(log_odds.values())) - max(log_odds.values()))
    return dict(zip(log_odds, (odds / odds.sum()).tolist(), strict=True))


def _interviewing(talk: Talk, voice: str) -> float:
    """Interviewers open, ask, and speak of "you". Those who answer speak of "I"."""
    own = talk.own[voice]
    signs = sum(cues.asks + cues.you + cues.interviewer_words / 8 + cues.only_listens / 3 - cues.self for cues in own)
    opens = bool(talk.remarks) and talk.remarks[0].voice == voice
    sets_tasks = sum(cues.sets_task for cues in own)
    manner = _INTERVIEWING * 100 * signs / (talk.words[voice] + 20)
    doing_a_task = _LISTING * talk.lists(voice) + _DESCRIBING * talk.describes(voice)
    return manner - doing_a_task + _OPENING * opens + _SETTING_A_TASK * sets_tasks


def _giving_way(talk: Talk, voices: Sequence[str], answers: Sequence[Sequence[str]]) -> dict[str, float]:
    """What counts against each voice for answering later, or saying less, than another."""
    words, firsts = {voice: talk.words[voice] for voice in voices}, Counter(order[0] for order in answers)
    leader, most = max(voices, key=firsts.__getitem__), _MOST_FROM_ANSWERING
    if words[leader] == max(words.values()):
        # Someone who speaks first and most, and is then followed time after time, may be answering for the patient.
        most *= 1 - sum(order[0] == leader and len(set(order)) > 1 for order in answers) / (firsts[leader] + 0.5)
    against = {}
    for voice in voices:
        behind, joined_in = firsts[leader] - firsts[voice], [voice in order for order in answers]
        against[voice] = (
            min(_ANSWERING_FIRST * behind, most * behind / (firsts[leader] + firsts[voice] or 1))
            + _SAYING_SOMETHING * np.log(16 / (min(words[voice], 15) + 1))
            + _SAYING_MOST * np.log((max(words.values()) + 1) / (words[voice] + 1)) / (1 + len(answers))
        )
        if words[voice] > _TERSE * len(talk.own[voice]):
            against[voice] += _COMING_LATE * min([*joined_in, True].index(True), 4)
        elif sum(joined_in) > len(answers) * (0.15 if firsts[voice] or talk.at_a_loss(voice) else 0.5):
            # Brief answers are just what a patient gives who is talked over.
            against[voice] = min(against[voice], _TALKED_OVER * (voice != leader))
    return against


def _being_patient(talk: Talk, voices: Sequence[str], asker: str | None) -> dict[str, float]:
    """The patient answers first and is at a loss. A companion adds to the answer, and speaks of "him" or to "you"."""
    log_odds = {}
    for voice, giving_way in _giving_way(talk, voices, talk.answers(asker) if asker else []).items():
        reports = sum(min(words / _A_REPORT, 1) for words in talk.for_another[voice])
        log_odds[voice] = (
            _AT_A_LOSS * min(talk.at_a_loss(voice), 3)
            - giving_way
            - _SPEAKING_OF_OTHERS * reports / (len(talk.own[voice]) + 1)
            - _DOING_SO_AT_ALL * min(reports, 1)
            - _SAYING_SO * talk.accompanies(voice)
            - _ASKING_TOO * talk.share_interviewing(voice)
        )
    return log_odds


def _answers_for_another(talk: Talk, voice: str) -> bool:
    """Time and again they tell of "him". The patient was then not heard, or is taken for one with a companion."""
    remarks = zip(talk.for_another[voice], talk.own[voice], strict=True)
    told = [(words, cues) for words, cues in remarks if words >= _A_REPORT]
    reports = len(told) > 1 and any(cues.of_the_present for _, cues in told)  # a story has its own "he" and "she"
    return talk.accompanies(voice) or (reports and sum(words for words, _ in told) > MOST_TELLING * talk.words[voice])


def _with_sample(talk: Talk, voices: Sequence[str], known: Mapping[str, Role], asker: str | None) -> Casting:
    """The sample decides, unless someone else does all the answering, as when the wrong person gave it."""
    roles: dict[str, Role] = {**dict.fromkeys(voices, "other"), **known}
    strangers = [voice for voice in voices if voice not in known]
    if asker is None and strangers:
        asker = max(strangers, key=lambda voice: _interviewing(talk, voice))
        roles[asker] = "agent"
    patients = {voice for voice, role in known.items() if role == "patient"}
    unheard = not any(talk.words[voice] for voice in patients)
    if unheard and any(voice != asker for voice in voices) and asker and len(talk.answers(asker)) > 1:
        return Casting(roles, 0.5, "the answers are all in voices other than the patient's")
    if any(_answers_for_another(talk, voice) for voice in patients):
        return Casting(roles, 0.3, SPEAKS_FOR_ANOTHER)
    return Casting(roles)


def infer_roles(talk: Talk, voices: Sequence[str], known: Mapping[str, Role]) -> Casting:
    """`voices` are all that were heard, and `known` has the roles that samples or names give."""
    asker = LAPTOP if talk.own[LAPTOP] else next((voice for voice, role in known.items() if role == "agent"), None)
    if "patient" in known.values():
        return _with_sample(talk, voices, known, asker)
    roles: dict[str, Role] = {**dict.fromkeys(voices, "other"), **known}
    if not (free := [voice for voice in voices if voice not in known]):
        return Casting(roles)
    askers: Mapping[str | None, float] = {asker: 1.0}
    if asker is None and len(free) > 1:
        chances = _chances({voice: _interviewing(talk, voice) for voice in free})
        askers = {voice: chance for voice, chance in chances.items() if chance > NEGLIGIBLE}
    patients = {
        asking: _chances(_being_patient(talk, [voice for voice in free if voice != asking], asking))
        for asking in askers
    }
    asker = max(askers, key=askers.__getitem__)
    patient, *others = sorted(patients[asker], key=patients[asker].__getitem__, reverse=True)
    roles |= {voice: "agent" for voice in free if voice == asker or voice in talk.interviewers}
    others = [voice for voice in others if roles[voice] != "agent"]
    if others and "companion" not in known.values():
        roles[max(others, key=talk.words.__getitem__)] = "companion"
    roles[patient] = "patient"
    if _answers_for_another(talk, patient):
        return Casting(roles, 0.3, SPEAKS_FOR_ANOTHER)
    does_a_task = talk.lists(patient) or (talk.describes(patient) and talk.words[patient] > 2 * talk.words[asker or ""])
    if asker in free and not talk.prompts(asker) and not does_a_task:
        return Casting(roles, 0.5, _NO_ASKER)
    sureness = sum(askers[asking] * patients[asking].get(patient, 0) for asking in askers)
    unclear_asker = askers[asker] < patients[asker][patient]
    return Casting(roles, sureness, _NO_ASKER if unclear_asker else "two people answer")
