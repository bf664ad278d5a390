"""The built-in diariser: follow the voices as the words arrive, and settle who they are at the end."""

from collections.abc import Sequence

from edge.speech.attribution import attribute, turns_of
from edge.speech.diariser import Diarisation, Speech
from edge.speech.segmenter import Piece
from edge.speech.soundtrack import Soundtrack
from edge.speech.voices import Voices, find_voices
from shared.interview import Role

_MIN_SAMPLE = 80  # frames of speech that make a voice sample


class Speakers:
    """Voices are named by their role if they gave a sample, and by a number if not."""

    def __init__(self, track: Soundtrack, count: int | None) -> None:
        self._track, self._count = track, count
        self._guessed: tuple[Voices, list[Role]] | None = None
        self._guessed_from = 0  # how many pieces

    def guess(self, recent: Speech) -> Diarisation:
        """The voices are sorted afresh only each time the speech has grown fourfold."""
        if self._guessed is None or len(recent.pieces) >= 4 * self._guessed_from:
            self._guessed, self._guessed_from = self._sort(recent, self._count), len(recent.pieces)
        return _named(recent.pieces, *self._guessed)

    def settle(self, speech: Speech) -> Diarisation:
        if not speech.pieces:
            return Diarisation([])
        found, asked = _named(speech.pieces, *self._sort(speech, self._count)), bool(self._track.played())
        cast = attribute(speech.spoken, found, agent_asked=asked)
        if not self._count and len(cast.roles) == 1 and cast.doubt:
            # The words say that two like voices were taken for one. Believe them if the best split parts the sides.
            parted = _named(speech.pieces, *self._sort(speech, 2))
            return found if attribute(speech.spoken, parted, agent_asked=asked).doubt else parted
        return found

    def _sort(self, speech: Speech, count: int | None) -> tuple[Voices, list[Role]]:
        samples = {role: own for role, own in speech.samples.items() if sum(p.frames for p in own) >= _MIN_SAMPLE}
        pieces: list[Piece] = []
        indices = []
        for sample in samples.values():
            indices.append(range(len(pieces), len(pieces) + len(sample)))
            pieces += sample
        return find_voices([*pieces, *speech.pieces], self._track.read, indices, count), list(samples)


def _named(pieces: Sequence[Piece], voices: Voices, sampled: Sequence[Role]) -> Diarisation:
    names = [*sampled, *map(str, range(len(voices.centres)))]
    turns = turns_of(pieces, [names[voice] for voice in voices.assign(pieces)])
    return Diarisation(turns, {role: role for role in sampled})
