"""Do together the like jobs that are waiting for a core."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

Kind = TypeVar("Kind", bound=Hashable)
Job = TypeVar("Job")
Result = TypeVar("Result")


class Batcher(Generic[Kind, Job, Result]):
    """`run` does several jobs of one kind on one of the `cores`, and must give each what it would get alone.

    No job waits for company, so a lone one is never late.
    """

    def __init__(self, run: Callable[[Kind, Sequence[Job]], Sequence[Result]], cores: Executor, largest: int) -> None:
        self._run, self._cores, self._largest = run, cores, largest
        self._waiting: dict[Future[Result], tuple[Kind, Job]] = {}
        self._lock = threading.Lock()

    def do(self, kind: Kind, job: Job) -> Result:
        own: Future[Result] = Future()
        with self._lock:
            self._waiting[own] = kind, job
        self._cores.submit(self._turn_of, own, kind)
        return own.result()

    def _turn_of(self, own: Future[Result], kind: Kind) -> None:
        with self._lock:
            if own not in self._waiting:  # an earlier batch took it
                return
            others = [each for each, (its_kind, _) in self._waiting.items() if its_kind == kind and each is not own]
            batch = {each: self._waiting.pop(each)[1] for each in [own, *others][: self._largest]}
        try:
            results = self._run(kind, list(batch.values()))
        except Exception as error:
            for each in batch:
                each.set_exception(error)
        else:
            for each, result in zip(batch, results, strict=True):
                each.set_result(result)
