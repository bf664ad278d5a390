"""Give each stretch of speech, and each word, its role."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from edge.speech.diariser import Diarisation
from edge.speech.frames import to_seconds
from edge.speech.roles import Talk, given_roles, infer_roles
from edge.speech.segmenter import Piece
from edge.speech.setup import Turn
from edge.speech.timeline import joined
from edge.speech.transcriber import Spoken
from shared.interview import Role, Segment, Word, rounded
from shared.language.fillers import is_filler

_NEAR_S = 0.5  # a word further than this from every turn is nobody's


@dataclass(frozen=True)
class Attribution:
    words: tuple[Word, ...]
    segments: tuple[Segment, ...]
    roles: dict[str, Role]
    doubt: str | None


def turns_of(pieces: Sequence[Piece], voices: Sequence[str]) -> list[Turn]:
    """Each piece as a turn, then the speech over it, by the voice that holds that local speaker's own pieces."""
    turns = [Turn(piece.start_s, piece.end_s, voice) for piece, voice in zip(pieces, voices, strict=True)]
    by_length = sorted(zip(pieces, voices, strict=True), key=lambda pair: pair[0].frames)
    voice_of = {piece.local: voice for piece, voice in by_length}
    return turns + [
        Turn(to_seconds(start), to_seconds(end), voice_of[local])
        for piece in pieces
        for start, end, local in piece.overlaps
        if local in voice_of
    ]


def speakers_of(spoken: Sequence[Spoken], turns: Sequence[Turn]) -> list[str | None]:
    """For each word, the voice of the turn that it overlaps most. Of equals, the earliest in `turns`."""
    if not turns:
        return [None] * len(spoken)
    starts, ends = np.array([turn[:2] for turn in turns]).T
    voices: list[str | None] = []
    for word in spoken:
        overlap = np.minimum(ends, to_seconds(word.end)) - np.maximum(starts, to_seconds(word.start))
        voices.append(turns[overlap.argmax()].voice if overlap.max() > -_NEAR_S else None)
    return voices


def words_of(spoken: Sequence[Spoken], voices: Sequence[str | None], roles: Mapping[str, Role]) -> tuple[Word, ...]:
    return tuple(
        Word(
            word.text,
            to_seconds(word.start),
            to_seconds(word.end),
            roles.get(voice or "", "other"),
            is_filler(word.text),
        )
        for word, voice in zip(spoken, voices, strict=True)
    )


def attribute(
    spoken: Sequence[Spoken],
    found: Diarisation,
    *,
    agent_asked: bool,
    roles: Sequence[Role] | None = None,
) -> Attribution:
    """`roles` is the user's word, in order of first speaking."""
    turns, known = found.turns, found.known
    voices = speakers_of(spoken, turns)
    speech_s: dict[str, float] = defaultdict(float)
    for turn in sorted(turns):
        speech_s[turn.voice] += turn.end_s - turn.start_s
    talk = {
        voice: Talk(" ".join(word.text for word, own in zip(spoken, voices, strict=True) if own == voice), seconds)
        for voice, seconds in speech_s.items()
    }
    role_of, doubt = (
        (given_roles(list(talk), roles), None) if roles else infer_roles(talk, known, agent_asked=agent_asked)
    )
    segments = joined(Segment(rounded(turn.start_s), rounded(turn.end_s), role_of[turn.voice]) for turn in turns)
    return Attribution(words_of(spoken, voices, role_of), segments, role_of, doubt)
