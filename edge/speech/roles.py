"""Which voice is the patient's, when no voice sample says so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shared.interview import Role
from shared.language import role_cues
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Talk:
    """All that one voice said."""

    text: str
    speech_s: float

    def _rate(self, pattern: re.Pattern[str]) -> float:
        """Per hundred words, shrunk toward zero for someone who says little."""
        text = role_cues.POLITENESS.sub("", self.text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
        return 100 * len(pattern.findall(text)) / (len(text.split()) + 20)

    @property
    def interviewing(self) -> float:
        """Interviewers ask, and speak of "you". Those who answer speak of "I"."""
        return self._rate(role_cues.ASKING) + self._rate(role_cues.LISTENER) - self._rate(role_cues.SELF)

    @property
    def asks_and_answers(self) -> bool:
        """Both sides of a conversation under one voice: two people may have been taken for one."""
        return self.text.count("?") >= 3 and self._rate(role_cues.LISTENER) > 3 and self._rate(role_cues.SELF) > 3

    @property
    def accompanying(self) -> float:
        """A companion speaks about the patient."""
        return self._rate(role_cues.SOMEONE_ELSE) - self._rate(role_cues.SELF)


def given_roles(voices: Sequence[str], roles: Sequence[Role]) -> dict[str, Role]:
    """The user's own word, for `voices` in order of first speaking."""
    if voices and len(roles) != len(voices):
        raise InputError(
            f"`roles=` names {len(roles)} voices, but {len(voices)} were heard. "
            "Name each in order of first speaking, or set `speakers=`."
        )
    return dict(zip(voices, roles, strict=False))


def infer_roles(
    talk: Mapping[str, Talk], known: Mapping[str, Role], *, agent_asked: bool
) -> tuple[dict[str, Role], str | None]:
    """Each voice's role, and the reason for doubt, if any. `talk` is in order of first speaking."""
    roles = dict(known)
    open_voices = [voice for voice in talk if voice not in known]
    if "patient" in known.values():
        patient_s = sum(talk[voice].speech_s for voice in talk if known.get(voice) == "patient")
        stranger = any(talk[voice].speech_s > max(patient_s / 2, 10) for voice in open_voices)
        unsampled_interviewer = not agent_asked and "agent" not in known.values()
        if open_voices and unsampled_interviewer:
            roles[max(open_voices, key=lambda voice: talk[voice].interviewing)] = "agent"
            stranger = stranger and len(open_voices) > 1
        doubt = "a voice that matches none of the samples speaks at length" if stranger else None
        return {voice: roles.get(voice, "other") for voice in (*known, *talk)}, doubt

    doubt = None
    if len(talk) == 1 and not agent_asked and all(own.asks_and_answers for own in talk.values()):
        doubt = "one voice seems both to ask and to answer"
    if len(open_voices) > 1 and not agent_asked and "agent" not in known.values():
        # The interviewer usually opens.
        lean = {voice: talk[voice].interviewing + 2 * (voice == open_voices[0]) for voice in open_voices}
        first, second = sorted(open_voices, key=lean.__getitem__, reverse=True)[:2]
        roles[first] = "agent"
        open_voices.remove(first)
        if lean[first] - lean[second] < 4:
            doubt = "no voice clearly asks the questions"
    by_speech = sorted(open_voices, key=lambda voice: talk[voice].speech_s, reverse=True)
    if len(by_speech) > 1:
        most, less = talk[by_speech[0]], talk[by_speech[1]]
        lead = less.accompanying - most.accompanying  # positive if the one who speaks most sounds like the patient
        if lead < -5 and less.speech_s > most.speech_s / 5:
            by_speech[:2] = by_speech[1::-1]
            doubt = "the voice that speaks most seems to be the companion's"
        elif lead < 3 and less.speech_s > most.speech_s / 2:
            doubt = "two people answer at similar length"
    order: list[Role] = ["patient", "companion"] if "companion" not in known.values() else ["patient"]
    roles.update(zip(by_speech, order, strict=False))
    return {voice: roles.get(voice, "other") for voice in (*known, *talk)}, doubt
