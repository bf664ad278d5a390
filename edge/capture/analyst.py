"""A second process for the models.

Praat and other native code can hold Python's lock for a long time, or crash. Neither may reach the recorder.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from shared.runtime.errors import InputError, SetupError, describe

Answer = TypeVar("Answer")


class Analyst:
    """Runs jobs one after another, and keeps the models loaded between them."""

    def __init__(self) -> None:
        self._turns = ThreadPoolExecutor(1)
        self._process: BaseProcess | None = None
        self._starting = threading.Lock()
        self._closed = False

    def submit(
        self, job: Callable[..., Answer], *arguments: object, on_progress: Callable[[Any], None] | None = None
    ) -> "Future[Answer]":
        """With `on_progress`, the job gets one more argument: a function that passes a value back to it."""
        return self._turns.submit(self._call, job, arguments, on_progress)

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
        with self._starting:
            if self._process:
                self._process.kill()
                self._process.join()

    def _call(self, job: Callable[..., Any], arguments: tuple[object, ...], on_progress: Any) -> Any:
        try:
            self._start()
            self._pipe.send((job, arguments, on_progress is not None))
            while (message := self._pipe.recv())[0] == "progress":
                on_progress(message[1])
        except (EOFError, OSError):
            self._kill()
            raise SetupError(
                "The analysis stopped. If the computer is short of memory, close other programs."
            ) from None
        kind, value = message
        if kind == "failed":
            raise value
        return value

    def _start(self) -> None:
        with self._starting:
            if self._closed:
                raise EOFError
            if not (self._process and self._process.is_alive()):
                os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # on Linux, a heap for each thread costs 60 MB more
                context = multiprocessing.get_context("spawn")
                self._pipe, theirs = context.Pipe()
                self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
                self._process.start()
                theirs.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both processes, and the recorder decides
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending:
            pipe.send((kind, value))

    while True:
        job, arguments, reports = pipe.recv()
        try:
            send("done", job(*arguments, lambda value: send("progress", value)) if reports else job(*arguments))
        except Exception as error:
            send("failed", error if isinstance(error, InputError) else SetupError(describe(error)))


def _leave_with_parent() -> None:
    """Otherwise a killed recorder would leave this process waiting on the spool for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
