"""Runs jobs, and keeps each result on disk so that an interrupted run can resume."""

import hashlib
import io
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np

from shared.runtime.jobs import Compute, run_jobs
from shared.runtime.places import remember
from shared.runtime.storage import private_folder, write_file
from shared.runtime.threads import cores
from trainer.methods.method import Tick
from trainer.methods.registry import METHODS
from trainer.study.garbage import seldom_collected
from trainer.study.outputs import UNFINISHED
from trainer.study.records import Trial, TrialJob

LIBRARIES = ("memvoice", "tensorflow", "tf2onnx", "scikit-learn", "numpy", "onnxruntime")
Progress = Callable[[int, str], AbstractContextManager[Tick]]
"""From a count of steps and their name, to what is called after each."""


def unseen(_total: int, _unit: str) -> AbstractContextManager[Tick]:
    return nullcontext(lambda: None)


@cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@dataclass(frozen=True)
class Runner:
    # Worker processes import the calling script again, so from Python they start only on request.
    compute: Compute = field(default_factory=lambda: Compute(workers=1))
    folder: Path | None = None  # where finished trials are kept; None keeps none
    out: Path | None = None  # the output folder that holds it, for `edge forget` to be told of
    progress: Progress = unseen
    kept: set[Path] = field(default_factory=set)

    def __call__(self, jobs: Sequence[Callable[[], TrialJob]]) -> list[Trial]:
        """The trials, in order. Each job is built only when it is needed, as it holds a copy of the table."""
        paths = [self.folder / _key(job()) if self.folder else None for job in jobs]
        self.kept.update(filter(None, paths))
        done = {index: trial for index, path in enumerate(paths) if (trial := _load(path))}
        if done:
            logging.getLogger("memvoice").info(f"Resuming: {len(done)} of {len(jobs)} folds were already done.")
        waiting = [index for index in range(len(jobs)) if index not in done]
        for index, trial in self._run([jobs[index] for index in waiting]):
            done[waiting[index]] = trial
            if path := paths[waiting[index]]:
                if self.out:
                    remember(self.out)
                with suppress(FileNotFoundError):  # another run has just finished, and cleared the folder away
                    write_file(private_folder(path.parent) / path.name, msgspec.msgpack.encode(trial, enc_hook=_pack))
        return [done[index] for index in range(len(jobs))]

    def _run(self, jobs: Sequence[Callable[[], TrialJob]]) -> Iterator[tuple[int, Trial]]:
        if len(jobs) == 1 and not self.compute.scheduler:
            job = jobs[0]()
            stacks = {stack for name in job.methods for stack in METHODS[name].stacks(job.train)}
            with self.progress(len(stacks), "stack") as tick:
                yield 0, _work(job, tick, threads=(self.compute.workers or cores()) > 1)
        elif jobs:
            with (
                closing(run_jobs(_work, (job() for job in jobs), self.compute)) as results,
                self.progress(len(jobs), "fold") as tick,
            ):
                for result in results:
                    yield result
                    tick()


@contextmanager
def resumable(out: Path, compute: Compute, progress: Progress = unseen) -> Iterator[Runner]:
    """A runner that keeps its trials under `out` until the block ends well. They hold predictions for single people."""
    runner = Runner(compute, out / UNFINISHED, out, progress)
    yield runner
    # Only this run's trials go: another may be using the same folder.
    for path in runner.kept:
        path.unlink(missing_ok=True)
    with suppress(OSError):
        (out / UNFINISHED).rmdir()


def _work(job: TrialJob, tick: Tick = lambda: None, threads: bool = False) -> Trial:
    with seldom_collected():
        from trainer.study.trial import run_trial  # so that only the processes that train load TensorFlow

        return run_trial(job, tick, threads)


def _key(job: TrialJob) -> str:
    """Stands for everything that decides a trial, the releases that run it included."""
    settings = {name: getattr(part, "fingerprint", part) for name, part in vars(job).items()}
    return hashlib.sha256(repr((settings, versions())).encode()).hexdigest()[:32]


def _pack(array: np.ndarray) -> bytes:
    packed = io.BytesIO()
    np.save(packed, array, allow_pickle=False)
    return packed.getvalue()


def _load(path: Path | None) -> Trial | None:
    """A kept trial. One that is absent or damaged is simply run again."""
    if path:
        with suppress(OSError, EOFError, ValueError, msgspec.MsgspecError):
            return msgspec.msgpack.decode(
                path.read_bytes(), type=Trial, dec_hook=lambda _, raw: np.load(io.BytesIO(raw))
            )
    return None
