"""Fitting a job's methods on several threads. TensorFlow lets go of Python's lock while a stack trains."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from trainer.methods.method import Fitted, Lesson, Method

MOST_CELLS = 50_000  # a thread cannot be interrupted, so on a larger table Ctrl-C would wait too long


def fit_methods(methods: Sequence[Method], lesson: Lesson, threads: bool) -> Iterator[Fitted]:
    """In order. `threads` changes no result, since each piece of work has its own random stream."""
    networks = [method for method in methods if method.exportable]
    if not threads or len(networks) < 2 or lesson.dataset.rows.values.size > MOST_CELLS:
        yield from (method.fit(lesson) for method in methods)
        return
    # Neither a library's first import nor the warning filters that a forest resets can be shared between threads.
    baselines = {method.name: method.fit(lesson) for method in methods if not method.exportable}
    for module in ("default", "paper"):
        import_module(f"trainer.methods.{module}")
    with ThreadPoolExecutor(len(networks)) as pool:
        started = {method.name: pool.submit(method.fit, lesson) for method in networks}
        for method in methods:
            yield baselines.get(method.name) or started[method.name].result()
