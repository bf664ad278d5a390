"""The one streaming pipeline: blocks and events in, words and turns out.

Every cut follows from the audio and the log, so the result doesn't depend on block sizes or on timing. Whisper runs
on threads of its own. Voices are sorted over the whole recording at the end; roles shown before then are a guess.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from edge.speech import log, whisper
from edge.speech.segmentation import FRAME
from edge.speech.segmenter import Piece, Segmenter
from edge.speech.tape import Tape
from edge.speech.transcriber import Spoken, full_window, half_window, style_for, transcribe
from shared.interview import Event, Question, Role
from shared.interview.script import Script

_QUEUE = 6  # windows that may be with Whisper, which bounds how far the reading runs ahead


class Pipeline:
    """`tasks` are the questions known before the audio is. `on_speech` gets each window's pieces and words in order."""

    def __init__(
        self,
        tape: Tape,
        whisper_identity: str,
        script: Script,
        on_speech: Callable[[Sequence[Piece], Sequence[Spoken]], None],
        tasks: Sequence[Question] = (),
    ) -> None:
        self.events: list[Event] = []
        self.pieces: list[Piece] = []
        self.samples: dict[Role, list[Piece]] = {}
        self._tape, self._script, self._tasks, self._on_speech = tape, script, tasks, on_speech
        self._whisper = whisper.load(whisper_identity)
        self._segmenter = Segmenter(self.read)
        self._pack: list[Piece] = []
        self._pack_list: Question | None = None
        self._worker = ThreadPoolExecutor(self._whisper.readers, "whisper")
        self._running: deque[tuple[list[Piece], Future[list[Spoken]]]] = deque()

    def played(self) -> list[tuple[float, float]]:
        return [
            (e.at_s, end_s) for e, end_s in log.spans(self.events, "agent_start", "agent_stop", self._tape.frames / 100)
        ]

    def read(self, start: int, end: int) -> np.ndarray:
        """Frames of the audio, with the agent's own voice silenced."""
        audio = self._tape.read(start, end)
        for start_s, end_s in self.played():
            first, last = round(start_s * 100) - start, round((end_s + log.ECHO_S) * 100) - start
            audio[max(first, 0) * FRAME : max(last, 0) * FRAME] = 0
        return audio

    def advance(self, *, last: bool = False) -> None:
        """Work through what is new on the tape."""
        for pieces in self._segmenter.advance(self._tape.frames, last=last):
            for piece in pieces:
                self._take(piece)
            if self._pack_list and not self._list_at(self._segmenter.done):
                self._send()
        if last:
            if self.events:  # an interview with a log ends with someone waiting for its result
                self._send(half_window(self._pack))
            self._send()
        self.collect(leave=_QUEUE)

    def collect(self, leave: int = 0) -> None:
        """Hand on the windows that are done, and wait until no more than `leave` are not."""
        while self._running and (len(self._running) > leave or self._running[0][1].done()):
            pieces, words = self._running.popleft()
            self._on_speech(pieces, words.result())

    def preview(self, after: int) -> tuple[list[Piece], list[Spoken]]:
        """A first reading of the speech past frame `after` that still waits for its window to fill."""
        waiting = [piece for piece in self._pack if piece.start >= after]
        if not waiting or self._running:
            return [], []
        return waiting, transcribe(self._whisper, waiting, self.read, style_for(self._pack_list))

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _list_at(self, frame: int) -> Question | None:
        """The fluency task under way at this frame. Lists get windows of their own, as they are read differently."""
        past = [event for event in self.events if event.at_s <= frame / 100]
        asked = log.questions(past, self._script, (frame + 1) / 100) or self._tasks
        return next((q for q in asked if q.task in ("animals", "letter") and q.answer_s <= frame / 100 < q.end_s), None)

    def _opens_last_answer(self, piece: Piece) -> bool:
        """Earlier answers are read while the last is given, so that the result follows it sooner."""
        asked = (event for event in self.events if event.kind == "question")
        starts = [event.at_s * 100 for event in asked if event.question == self._script.prompts[-1].id]
        return bool(self._pack) and any(self._pack[-1].start < start <= piece.start for start in starts)

    def _take(self, piece: Piece) -> None:
        middle = (piece.start + piece.end) // 2
        for sample, end_s in log.spans(self.events, "voice_start", "voice_stop", self._tape.frames / 100):
            if sample.role and sample.at_s <= middle / 100 < end_s:
                self.samples.setdefault(sample.role, []).append(piece)
                return
        listing = self._list_at(middle)
        if (listing and listing.id) != (self._pack_list and self._pack_list.id) or self._opens_last_answer(piece):
            self._send()
        self._pack_list = listing
        self._pack.append(piece)
        self.pieces.append(piece)
        while count := full_window(self._pack):
            self._send(count)

    def _send(self, count: int | None = None) -> None:
        """Give Whisper the first `count` waiting pieces, or all."""
        window = self._pack[:count]
        if window:
            self._pack = self._pack[len(window) :]
            self._running.append(
                (window, self._worker.submit(transcribe, self._whisper, window, self.read, style_for(self._pack_list)))
            )
            self.collect(leave=_QUEUE)
