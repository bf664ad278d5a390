"""Speech in, voices out. Another diariser is one class with the two methods of `Diariser`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from edge.speech.pieces.segmenter import Piece
from edge.speech.setup import VoiceTurn
from edge.speech.words.packing import Spoken
from shared.interview import Role


@dataclass(frozen=True)
class Speech:
    """Pieces of the interview and their words, in order of time, and the pieces of each voice sample."""

    pieces: Sequence[Piece]
    spoken: Sequence[Spoken]
    samples: Mapping[Role, Sequence[Piece]] = field(default_factory=dict)
    prompts_s: Sequence[float] = ()  # when the laptop spoke


@dataclass(frozen=True)
class Diarisation:
    """Who spoke when. `known` holds the roles that samples or names give."""

    turns: Sequence[VoiceTurn]
    known: Mapping[str, Role] = field(default_factory=dict)
    rivals: Sequence[tuple[float, Sequence[str]]] = ()  # how else it may be: a chance, and a voice for each turn
    count: int | None = None  # of the voices, if the user gave it


class Diariser(Protocol):
    def guess(self, recent: Speech) -> Diarisation:
        """The voices of the last few minutes, quickly, for a running transcript. It must not change `settle`."""

    def settle(self, speech: Speech) -> Diarisation:
        """The voices of the whole recording."""
