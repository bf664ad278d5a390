"""Run the network for several readers at once, on a fixed number of threads."""

import math
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

from edge.speech.words.network.decoder import SEATS, Decoder, Pass, Step

T = TypeVar("T")
Decoding = Generator[Pass, Step, T]


@dataclass
class _Job:
    decoding: Decoding[Any]
    next: Pass
    result: Future[Any] = field(default_factory=Future)

    def take(self, step: Step) -> None:
        try:
            self.next = self.decoding.send(step)
        except StopIteration as end:
            self.result.set_result(end.value)


class Engine:
    """Decodings take their steps together. Other work goes first, so that more of them have gathered by then.

    They part into several steps only where a thread would be idle, as each step must fetch all the weights.
    """

    def __init__(self, decoder: Decoder, workers: int) -> None:
        self._decoder, self._workers = decoder, ThreadPoolExecutor(workers, "network")
        self._lock = Lock()
        self._waiting: deque[_Job] = deque()
        self._unfinished = self._steps = 0  # jobs, and steps that are under way or called for
        self._free = workers  # of other work

    def run(self, work: Callable[[], T]) -> T:
        with self._lock:
            self._free -= 1
        try:
            return self._workers.submit(work).result()
        finally:
            with self._lock:
                self._free += 1

    def decode(self, decoding: Decoding[T]) -> T:
        job = _Job(decoding, next(decoding))
        with self._lock:
            self._waiting.append(job)
            self._unfinished += 1
            self._call_steps()
        result: T = job.result.result()
        return result

    def _call_steps(self) -> None:
        try:
            while self._steps < min(max(self._free, 1), math.ceil(self._unfinished / 2)):
                self._workers.submit(self._step)
                self._steps += 1
        except RuntimeError as error:  # Python is exiting, and would wait for the readers for ever
            while self._waiting:
                self._waiting.pop().result.set_exception(error)

    def _step(self) -> None:
        with self._lock:
            share = min(math.ceil(self._unfinished / self._steps), SEATS, len(self._waiting))
            seated = [self._waiting.popleft() for _ in range(share)]
        try:
            for job, step in zip(seated, self._decoder([job.next for job in seated]) if seated else [], strict=True):
                job.take(step)
        except Exception as error:
            for job in seated:
                if not job.result.done():
                    job.result.set_exception(error)
        with self._lock:
            going = [job for job in seated if not job.result.done()]
            self._waiting.extendleft(reversed(going))
            self._unfinished -= len(seated) - len(going)
            self._steps -= 1
            self._call_steps()
