"""Run the network for several readers at once, on no more cores than the process has."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import Any, TypeVar

from edge.speech.words.network.decoder import SEATS, Decoder, Pass, Step

T = TypeVar("T")
Decoding = Generator[Pass, Step, T]


class Engine:
    """Decodings take their steps together. Other work goes first, so that more of them have gathered by then."""

    def __init__(self, decoder: Decoder, workers: int) -> None:
        self._decoder, self._workers = decoder, ThreadPoolExecutor(workers, "network")
        self._lock = Lock()
        self._waiting: deque[tuple[Decoding[Any], Pass, Future[Any]]] = deque()
        self._unfinished = 0

    def run(self, work: Callable[[], T]) -> T:
        return self._workers.submit(work).result()

    def decode(self, decoding: Decoding[T]) -> T:
        result: Future[T] = Future()
        first = next(decoding)
        with self._lock:
            if not self._unfinished:
                self._workers.submit(self._step)
            self._waiting.append((decoding, first, result))
            self._unfinished += 1
        return result.result()

    def _step(self) -> None:
        with self._lock:
            seated = [self._waiting.popleft() for _ in range(min(SEATS, len(self._waiting)))]
        going = []
        try:
            for (decoding, _, result), step in zip(seated, self._decoder([each[1] for each in seated]), strict=True):
                try:
                    going.append((decoding, decoding.send(step), result))
                except StopIteration as end:
                    result.set_result(end.value)
        except Exception as error:
            going = []
            for *_, result in seated:
                if not result.done():
                    result.set_exception(error)
        with self._lock:
            self._waiting.extendleft(reversed(going))
            self._unfinished = len(self._waiting)
            if self._unfinished:
                self._workers.submit(self._step)
