import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from edge.speech.words import whisper
from edge.speech.words.batching import Batcher


def held_up(core, jobs, do):
    """The futures of jobs that were all waiting before the only core came free."""
    free, waiting, submit = threading.Event(), threading.Semaphore(0), core.submit
    submit(free.wait)
    core.submit = lambda *call: (submit(*call), waiting.release())[0]
    with ThreadPoolExecutor(len(jobs)) as callers:
        futures = [callers.submit(do, *job) for job in jobs]
        for _ in jobs:
            waiting.acquire()
        free.set()
    return futures


def test_waiting_jobs_of_one_kind_go_together_and_each_gets_its_own_result():
    core, batches = ThreadPoolExecutor(1), []
    batcher = Batcher(lambda kind, jobs: batches.append(len(jobs)) or [kind * job for job in jobs], core, 3)
    jobs = [("a", 1), ("b", 2), ("a", 3), ("a", 4), ("a", 5)]
    assert [each.result() for each in held_up(core, jobs, batcher.do)] == [kind * job for kind, job in jobs]
    assert sorted(batches) == [1, 1, 3]


def test_a_failure_reaches_everyone_in_the_batch():
    core = ThreadPoolExecutor(1)
    for future in held_up(core, [(0, 1), (0, 2)], Batcher(lambda kind, jobs: 1 / kind, core, 3).do):
        with pytest.raises(ZeroDivisionError):
            future.result()


def test_a_windows_words_do_not_depend_on_its_company(said):
    model = whisper.load("base.en")
    encoded = [model.encode(said(name)[:90000], 1100) for name in ("news", "school", "animals")]
    how = whisper._Decoding((*model.tokenizer.sot_sequence, model.tokenizer.no_timestamps), 550, 80)
    assert model._decode(how, encoded) == [model._decode(how, [each])[0] for each in encoded]
