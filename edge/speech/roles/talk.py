"""What each voice says, and who answers whom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from shared.language.role_cues import Cues

LAPTOP = "laptop"  # the voice of the agent's own prompts, which are known from the log


@dataclass(frozen=True)
class Remark:
    """What one voice says before another speaks."""

    voice: str
    cues: Cues
    of_present: int  # its words about someone in the room

    @property
    def asks_of_patient(self) -> bool:
        """A question about "him" is put to a companion."""
        return bool(self.cues.asks and self.cues.someone_else and self.of_present)

    @property
    def asks_patient(self) -> bool:
        return self.voice == LAPTOP or bool(self.cues.asks and not self.asks_of_patient)


class Talk:
    """`for_another` has, for each remark of a voice, its words that tell of someone present or answer for them."""

    def __init__(self, remarks: Sequence[Remark]) -> None:
        self.remarks, self.words = remarks, Counter[str]()
        self.own, self.for_another = defaultdict[str, list[Cues]](list), defaultdict[str, list[int]](list)
        is_asked_of_patient = False
        for remark in remarks:
            self.own[remark.voice].append(remark.cues)
            self.words[remark.voice] += remark.cues.words
            self.for_another[remark.voice].append(remark.cues.words if is_asked_of_patient else remark.of_present)
            is_asked_of_patient = remark.asks_of_patient
        self.interviewers = {voice for voice in self.own if self.share_interviewing(voice) > 0.5}

    def share_interviewing(self, voice: str) -> float:
        return sum(cues.interviewer_words for cues in self.own[voice]) / (self.words[voice] + 2)

    def prompts(self, voice: str) -> bool:
        """Whether it ever asks, or shows that it listens."""
        return any(cues.asks or cues.only_listens for cues in self.own[voice])

    def at_a_loss(self, voice: str) -> int:
        return sum(cues.at_a_loss for cues in self.own[voice])

    def accompanies(self, voice: str) -> bool:
        return any(cues.accompanies for cues in self.own[voice])

    def lists(self, voice: str) -> bool:
        """Whether most of what it says is lone words, which no interviewer's is."""
        return sum(cues.listed for cues in self.own[voice]) > max(self.words[voice] / 2, 3)

    def describes(self, voice: str) -> bool:
        """Whether it mostly tells of other things, as of a picture, and is not setting a task for someone else."""
        described = sum(cues.described for cues in self.own[voice])
        is_answered = any(remark.cues.listed for remark in self.remarks if remark.voice != voice)
        return described > max(0.6 * self.words[voice], 15) and not self.share_interviewing(voice) and not is_answered

    def answers(self, asker: str) -> list[list[str]]:
        """For each time that `asker` or a colleague asks the patient something, who then speaks, in order."""
        remarks = self.remarks
        turns = [at for at, remark in enumerate(remarks) if remark.voice == asker or remark.voice in self.interviewers]
        asked = [(at, end) for at, end in pairwise([*turns, len(remarks)]) if remarks[at].asks_patient and end > at + 1]
        return [[remark.voice for remark in remarks[at + 1 : end]] for at, end in asked]
