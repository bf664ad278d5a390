"""Diarisers whose turns come from elsewhere: a file, the recording's channels, or a pyannote.audio pipeline."""

from collections.abc import Mapping, Sequence
from typing import cast, get_args

from edge.speech.audio.soundtrack import Soundtrack
from edge.speech.pieces.segmenter import Piece, sounding
from edge.speech.setup import VoiceTurn
from edge.speech.voices import pyannote_diariser
from edge.speech.voices.diariser import Diarisation, Diariser, Speech
from shared.interview import Role


class GivenTurns:
    """A voice that is named as a role keeps it. The pauses within a turn are still found in the audio."""

    def __init__(self, turns: Sequence[VoiceTurn], track: Soundtrack) -> None:
        self._turns, self._track = turns, track
        self._named = {turn.voice: cast(Role, turn.voice) for turn in turns if turn.voice in get_args(Role)}

    def guess(self, recent: Speech) -> Diarisation:
        return Diarisation(self._turns, self._named)

    def settle(self, speech: Speech) -> Diarisation:
        track = self._track
        turns = [
            VoiceTurn(start_s, end_s, turn.voice)
            for turn in self._turns
            for start_s, end_s in sounding(track.read_seconds, turn.start_s, min(turn.end_s, track.heard_s))
            if not track.sampled_at((start_s + end_s) / 2)
        ]
        return Diarisation(turns, self._named or _sampled_voices(self._turns, speech.samples))


class PyannoteTurns:
    """The pipeline needs the whole recording, so `meanwhile` serves the running transcript."""

    def __init__(self, source: str, track: Soundtrack, count: int | None, meanwhile: Diariser) -> None:
        self._source, self._track, self._count, self._meanwhile = source, track, count, meanwhile

    def guess(self, recent: Speech) -> Diarisation:
        return self._meanwhile.guess(recent)

    def settle(self, speech: Speech) -> Diarisation:
        if not speech.pieces:
            return Diarisation([])
        turns = pyannote_diariser.diarise(self._source, self._track.read(0, self._track.tape.frames), self._count)
        return GivenTurns(turns, self._track).settle(speech)


def _sampled_voices(turns: Sequence[VoiceTurn], samples: Mapping[Role, Sequence[Piece]]) -> dict[str, Role]:
    """The voice that fills each sample has that sample's role."""
    known: dict[str, Role] = {}
    for role, pieces in samples.items():
        shared_s = dict.fromkeys((turn.voice for turn in turns if turn.voice not in known), 0.0)
        for turn in turns:
            if turn.voice in shared_s:
                shared_s[turn.voice] += sum(
                    max(min(turn.end_s, piece.end_s) - max(turn.start_s, piece.start_s), 0) for piece in pieces
                )
        if any(shared_s.values()):
            known[max(shared_s, key=shared_s.__getitem__)] = role
    return known
