"""A second process for the models.

Praat and other native code can hold Python's lock for a long time, or crash. Neither may reach the recorder.
"""

import multiprocessing
import threading
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar

from shared.runtime.errors import InputError, SetupError, describe
from shared.runtime.pool import Pool

Answer = TypeVar("Answer")

POLL_S = 0.02
_to_parent: Any = None  # in the second process, its end of the pipe for progress
_last_job: Any = None  # there too, the number of the latest job that the parent has been given
_sending = threading.Lock()


class Worker:
    """Runs jobs one after another, and keeps the models loaded between them. A crash fails only the job in hand."""

    def __init__(self) -> None:
        self._turns = ThreadPoolExecutor(1)
        self._pool: Pool | None = None
        self._changing = threading.Lock()
        self._closed = False
        self._numbers, self._last_job = count(1), multiprocessing.RawValue("q")  # no lock for a killed process to keep

    def submit(
        self, job: Callable[..., Answer], *arguments: object, on_progress: Callable[[Any], None] | None = None
    ) -> "Future[Answer]":
        """With `on_progress`, the job gets one more argument: a function that passes a value back to it."""
        self._last_job.value = next(self._numbers)
        return self._turns.submit(self._call, job, (*arguments, _report) if on_progress else arguments, on_progress)

    def while_idle(self, steps: Callable[..., Generator[None, None, None]], *arguments: object) -> "Future[None]":
        """Work that only saves time later. It is dropped at its next `yield` once another job is submitted."""
        self._last_job.value = number = next(self._numbers)
        return self._turns.submit(self._call, _while_last, (number, steps, arguments), None)

    def abandon(self, job: "Future[Any]") -> None:
        """Return once this job no longer runs and never will."""
        while not job.cancel() and not job.done():
            self._kill()
            wait([job], timeout=0.1)

    def close(self) -> None:
        self._closed = True
        self._turns.shutdown(wait=False, cancel_futures=True)
        self._kill()

    def _kill(self) -> None:
        with self._changing:
            if self._pool:
                self._pool.kill()
            self._pool = None

    def _call(self, job: Callable[..., Any], arguments: tuple[object, ...], on_progress: Any) -> Any:
        try:
            running = self._start(job, arguments)
            while on_progress and (not running.done() or self._reports.poll()):
                if self._reports.poll(POLL_S):
                    on_progress(self._reports.recv())
            return running.result()
        except (BrokenExecutor, EOFError, OSError):
            self._kill()
            raise SetupError(
                "The analysis stopped. If the computer is short of memory, close other programs."
            ) from None

    def _start(self, job: Callable[..., Any], arguments: tuple[object, ...]) -> "Future[Any]":
        with self._changing:
            if self._closed:
                raise BrokenExecutor
            if self._pool and self._pool.is_whole():
                with suppress(BrokenExecutor):  # it died while idle
                    return self._pool.submit(_run, job, arguments)
            self._reports, theirs = multiprocessing.Pipe(duplex=False)
            with theirs:  # the new process gets a copy of its own
                self._pool = Pool(1, partial(_connect, theirs, self._last_job))
                return self._pool.submit(_run, job, arguments)


def _connect(pipe: object, last_job: object) -> None:
    global _to_parent, _last_job
    _to_parent, _last_job = pipe, last_job


def _while_last(number: int, steps: Callable[..., Generator[None, None, None]], arguments: tuple[object, ...]) -> None:
    with closing(steps(*arguments)) as work, suppress(StopIteration):
        while _last_job.value == number:
            next(work)


def _report(value: object) -> None:
    with _sending:
        _to_parent.send(value)


def _run(job: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
    """The pool sends a failure's whole traceback to the parent, so one that could quote a patient is replaced."""
    try:
        return job(*arguments)
    except Exception as error:
        raise (InputError if isinstance(error, InputError) else SetupError)(describe(error)) from None
