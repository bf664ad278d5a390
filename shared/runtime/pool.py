"""The standard library's process pool, with workers that can be killed and that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import wait
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from shared.runtime.threads import cores


class Pool(ProcessPoolExecutor):
    """Each worker takes a share of the cores, and runs `prepare` before its first job."""

    def __init__(self, workers: int, prepare: Callable[[], None] | None = None) -> None:
        self._spawner = _Spawner()
        super().__init__(workers, self._spawner, _start, (max(1, cores() // workers), prepare))

    def is_whole(self) -> bool:
        """Whether every worker lives. The pool itself takes a moment to notice a death."""
        return not wait([process.sentinel for process in self._spawner.processes if process.pid], timeout=0)

    def kill(self) -> None:
        """Return once no job runs. Those that were unfinished fail with `BrokenProcessPool`."""
        for process in self._spawner.processes:
            if process.pid:
                process.kill()
        self.shutdown()


class _Spawner(SpawnContext):
    """Before Python 3.14, this is the only public way to a pool's processes."""

    def __init__(self) -> None:
        self.processes: list[SpawnProcess] = []

    def Process(self, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self.processes.append(SpawnProcess(**options))
        return self.processes[-1]


def _start(threads: int, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent decides
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    os.environ.update(dict.fromkeys(("MEMVOICE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads)))
    if prepare:
        prepare()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
