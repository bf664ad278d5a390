"""Gather pieces of speech into windows, and have the recogniser read them on threads of its own.

Every cut follows from the audio and the log, so the words don't depend on block sizes or on timing.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed

from edge.speech.audio import log
from edge.speech.audio.soundtrack import Soundtrack
from edge.speech.frames import to_seconds
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.packing import Spoken, full_window, half_window, unbroken, within
from edge.speech.words.recogniser import Recogniser
from edge.speech.words.transcriber import style_for, transcribe
from shared.features.turns import FLUENCY_TASKS
from shared.interview import Question
from shared.interview.script import Script

OnWindow = Callable[[Sequence[Piece], Sequence[Spoken]], object]

_SEEMS_OVER = 600  # frames of silence


def _hand_on(pieces: Sequence[Piece], words: Future[list[Spoken]], receiver: OnWindow) -> None:
    if spoken := words.result():  # a run that got no word was a cough or a knock
        receiver([piece for run in unbroken(pieces) if within(spoken, run) for piece in run], spoken)


class Reading:
    """`tasks` are the questions known before the audio is. `on_window` gets each window's speech and words in order."""

    def __init__(
        self, track: Soundtrack, recogniser: Recogniser, script: Script, tasks: Sequence[Question], on_window: OnWindow
    ) -> None:
        self._track, self._recogniser, self._on_window = track, recogniser, on_window
        self._script, self._tasks = script, tasks
        self._waiting: list[Piece] = []
        self._waiting_list: Question | None = None
        self._worker = ThreadPoolExecutor(recogniser.readers, "recogniser")
        self._running: deque[tuple[list[Piece], Future[list[Spoken]]]] = deque()

    @property
    def is_busy(self) -> bool:
        return any(not words.done() for _, words in self._running)

    def take(self, piece: Piece) -> None:
        listing = self._list_at(piece.middle)
        if (listing and listing.id) != (self._waiting_list and self._waiting_list.id) or self._opens_last_answer(piece):
            self._send()
        self._waiting_list = listing
        self._waiting.append(piece)
        while count := full_window(self._waiting):
            self._send(count)

    def reached(self, frame: int) -> None:
        """All pieces before this frame have been given. A list that is over need not wait for more.

        Nor need the last answer, once it seems over: it is read while the agent waits to be sure.
        """
        is_silent = self._waiting and frame - self._waiting[-1].end > _SEEMS_OVER
        if not self._list_at(frame) and (self._waiting_list or (is_silent and self._is_last_answer(self._waiting[-1]))):
            self._send()

    def collect(self) -> None:
        """Hand on the windows that are done. It waits only when the audio has run far ahead."""
        while self._running and (len(self._running) > 2 * self._recogniser.readers or self._running[0][1].done()):
            _hand_on(*self._running.popleft(), self._on_window)

    def finish(self, meanwhile: OnWindow) -> None:
        """Hand on all windows. One that is done before its turn also goes to `meanwhile`, at once."""
        windows = {words: pieces for pieces, words in self._running}
        for words in as_completed(windows):
            self.collect()
            if any(words is other for _, other in self._running):
                _hand_on(windows[words], words, meanwhile)

    def preview(self, after: int) -> tuple[list[Piece], list[Spoken]]:
        """A first reading of the speech past frame `after` that still waits for its window to fill."""
        waiting = [piece for piece in self._waiting if piece.start >= after]
        if not waiting or self._running:
            return [], []
        return waiting, self._read(waiting, self._waiting_list)

    def end(self) -> None:
        if self._track.events:  # an interview with a log ends with someone waiting for its result
            self._send(half_window(self._waiting))
        self._send()

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _list_at(self, frame: int) -> Question | None:
        """The fluency task under way at this frame. Lists get windows of their own, as they are read differently."""
        at_s = to_seconds(frame)
        past = [event for event in self._track.events if event.at_s <= at_s]
        asked = log.questions(past, self._script, to_seconds(frame + 1)) or self._tasks
        return next((q for q in asked if q.task in FLUENCY_TASKS and q.answer_s <= at_s < q.end_s), None)

    def _opens_last_answer(self, piece: Piece) -> bool:
        """Earlier answers are read while the last is given, so that the result follows it sooner."""
        return bool(self._waiting) and self._is_last_answer(piece) and not self._is_last_answer(self._waiting[-1])

    def _is_last_answer(self, piece: Piece) -> bool:
        asked = (event for event in self._track.events if event.kind == "question" and event.at_s <= piece.start_s)
        latest = max(asked, key=lambda event: event.at_s, default=None)
        return latest is not None and latest.question == self._script.prompts[-1].id

    def _read(self, window: Sequence[Piece], fluency_task: Question | None) -> list[Spoken]:
        return transcribe(self._recogniser, window, self._track.read, style_for(fluency_task))

    def _send(self, count: int | None = None) -> None:
        """Give the recogniser the first `count` waiting pieces, or all."""
        if window := self._waiting[:count]:
            self._waiting = self._waiting[len(window) :]
            self._running.append((window, self._worker.submit(self._read, window, self._waiting_list)))
            self.collect()
