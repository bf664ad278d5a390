"""From sound to words with roles, as the sound arrives: pieces -> words -> voices -> roles.

Voices and roles are settled over the whole recording at the end. Those shown before then are a guess.
"""

from collections import deque
from collections.abc import Callable, Sequence

from edge.speech.audio.soundtrack import Soundtrack
from edge.speech.frames import to_seconds
from edge.speech.pieces.segmenter import Piece, Segmenter
from edge.speech.roles.attribution import Attribution, attribute
from edge.speech.voices.diariser import Diariser, Speech
from edge.speech.words.packing import Spoken
from edge.speech.words.reading import OnWindow, Reading
from shared.interview import Role, Segment, Word

OnWords = Callable[[Sequence[Word]], None]
OnGuess = Callable[[Sequence[Segment], Sequence[Word]], None]

_RECENT = 8  # windows, which is a few minutes of speech


class Listener:
    """`on_words` gets the transcript as it goes. `on_guess` gets each window's segments and words once it is read."""

    def __init__(
        self,
        track: Soundtrack,
        reading: Callable[[OnWindow], Reading],
        diariser: Diariser,
        on_words: OnWords | None,
        on_guess: OnGuess,
    ) -> None:
        self._track, self._diariser, self._on_words, self._on_guess = track, diariser, on_words, on_guess
        self._segmenter, self._reading = Segmenter(track.read), reading(self._heard)
        self._pieces: list[Piece] = []
        self._spoken: list[Spoken] = []
        self._samples: dict[Role, list[Piece]] = {}
        self._recent: deque[tuple[Sequence[Piece], Sequence[Spoken]]] = deque(maxlen=_RECENT)
        self._shown = 0  # the frame up to which words have gone to `on_words`
        self._ended = False

    def advance(self) -> None:
        """Work through what is new on the soundtrack."""
        for pieces in self._segmenter.advance(self._track.tape.frames, last=self._ended):
            for piece in pieces:
                if role := self._track.sampled_at(to_seconds(piece.middle)):
                    self._samples.setdefault(role, []).append(piece)
                else:
                    self._reading.take(piece)
            self._reading.reached(self._segmenter.done)
        self._reading.collect()

    def preview(self) -> None:
        """Show the words that still wait for their window to fill. They are read again then."""
        pieces, spoken = self._reading.preview(self._shown)
        if pieces:
            self._show(self._guess(pieces, spoken).words, pieces)

    def end(self) -> None:
        """There is no more sound. The last of it is read from now until `finish` returns."""
        self._ended = True
        self.advance()
        self._reading.end()

    def finish(self, roles: Sequence[Role] | None) -> tuple[Speech, Attribution]:
        """`roles` is the user's word, in order of first speaking."""
        self._reading.finish(lambda pieces, spoken: self._diariser.guess(Speech(pieces, spoken)))
        speech = Speech(self._pieces, self._spoken, self._samples, self._prompts_s())
        found = attribute(self._spoken, self._diariser.settle(speech), self._prompts_s(), roles)
        if self._pieces:
            self._show(found.words, self._pieces)
        return speech, found

    def close(self) -> None:
        self._reading.close()

    def _heard(self, pieces: Sequence[Piece], spoken: Sequence[Spoken]) -> None:
        self._pieces += pieces
        self._spoken += spoken
        if self._ended and not self._reading.is_busy:  # a guess does the costly work early, so now it gains nothing
            return
        guess = self._guess(pieces, spoken)
        self._recent.append((pieces, spoken))
        if not self._ended:
            self._show(guess.words, pieces)
        fresh = [part for part in guess.segments if part.end_s > pieces[0].start_s]
        self._on_guess(fresh, guess.words[len(guess.words) - len(spoken) :])

    def _guess(self, pieces: Sequence[Piece], spoken: Sequence[Spoken]) -> Attribution:
        """Roles for new speech, judged from it and the last few minutes."""
        windows = [*self._recent, (pieces, spoken)]
        said = [word for _, own in windows for word in own]
        speech = Speech([piece for own, _ in windows for piece in own], said, self._samples, self._prompts_s())
        return attribute(said, self._diariser.guess(speech), self._prompts_s())

    def _prompts_s(self) -> list[float]:
        return [start_s for start_s, _ in self._track.played()]

    def _show(self, words: Sequence[Word], pieces: Sequence[Piece]) -> None:
        if self._on_words and (fresh := [word for word in words if word.start_s >= to_seconds(self._shown)]):
            self._on_words(fresh)
        self._shown = max(self._shown, pieces[-1].end)
