"""Follow the speakers as the words arrive, and settle who they are at the end."""

from collections.abc import Mapping, Sequence

from edge.speech.attribution import turns_of
from edge.speech.pipeline import Pipeline
from edge.speech.segmenter import Piece
from edge.speech.setup import Turn
from edge.speech.voices import Voices, find_voices
from shared.interview import Role

_MIN_SAMPLE = 80  # frames of speech that make a voice sample


class Speakers:
    """Voices are named by their role if they gave a sample, and by a number if not."""

    def __init__(self, pipeline: Pipeline, count: int | None) -> None:
        self._pipeline, self._count = pipeline, count
        self._voices: Voices | None = None
        self._sorted = 0  # how many pieces `_voices` was found from
        self.known: dict[str, Role] = {}

    def _sort(self) -> None:
        samples = {
            role: pieces
            for role, pieces in self._pipeline.samples.items()
            if sum(piece.frames for piece in pieces) >= _MIN_SAMPLE
        }
        pieces: list[Piece] = []
        indices = []
        for sample in samples.values():
            indices.append(range(len(pieces), len(pieces) + len(sample)))
            pieces += sample
        self._voices = find_voices(pieces + self._pipeline.pieces, self._pipeline.read, indices, self._count)
        self._sorted, self.known = len(self._pipeline.pieces), {role: role for role in samples}

    def expect(self, count: int) -> None:
        self._count, self._voices = count, None

    def turns(self, pieces: Sequence[Piece], *, settled: bool) -> list[Turn]:
        """Unless `settled`, the voices are sorted afresh only each time the speech has grown fourfold."""
        if not pieces:
            return []
        heard = len(self._pipeline.pieces)
        if self._voices is None or heard >= (self._sorted + 1 if settled else 4 * self._sorted):
            self._sort()
        assert self._voices is not None
        names = [*self.known, *map(str, range(len(self._voices.centres)))]
        return turns_of(pieces, [names[voice] for voice in self._voices.assign(pieces)])


def sampled_voices(turns: Sequence[Turn], samples: Mapping[Role, Sequence[Piece]]) -> dict[str, Role]:
    """For another diariser's turns: the voice that fills each sample has that sample's role."""
    known: dict[str, Role] = {}
    for role, pieces in samples.items():
        shared_s = dict.fromkeys((turn.voice for turn in turns if turn.voice not in known), 0.0)
        for turn in turns:
            if turn.voice in shared_s:
                shared_s[turn.voice] += sum(
                    max(min(turn.end_s, piece.end / 100) - max(turn.start_s, piece.start / 100), 0) for piece in pieces
                )
        if any(shared_s.values()):
            known[max(shared_s, key=shared_s.__getitem__)] = role
    return known
