import os
import signal
import subprocess
import sys
import time
import traceback
from contextlib import closing
from queue import Queue

import psutil
import pytest

from edge.capture.worker import Worker
from shared.runtime.errors import InputError, SetupError
from shared.runtime.text import read_text


@pytest.fixture
def worker():
    with closing(Worker()) as started:
        yield started


def report_each(values, report):
    return len([report(value) for value in values])


def report_and_wait(report):
    report(os.getpid())
    time.sleep(600)


def test_one_process_serves_job_after_job_and_leaves_ctrl_c_alone(worker):
    pid = worker.submit(os.getpid).result()
    assert worker.submit(signal.getsignal, signal.SIGINT).result() == signal.SIG_IGN
    assert worker.submit(os.getpid).result() == pid != os.getpid()


def test_progress_arrives_in_order_before_the_answer(worker):
    seen = []
    for _ in range(2):
        assert worker.submit(report_each, [0, None, "b"], on_progress=seen.append).result() == 3
    assert seen == [0, None, "b"] * 2


def test_a_failure_quotes_no_patient_and_a_users_mistake_keeps_its_words(worker, tmp_path):
    words = "private" + " words"
    error = worker.submit(float, words).exception()
    assert isinstance(error, SetupError)
    assert words not in "".join(traceback.format_exception(error))
    with pytest.raises(InputError, match="There is no file"):
        worker.submit(read_text, tmp_path / "absent").result()


def test_a_crash_fails_only_the_job_in_hand(worker):
    crashing, following = worker.submit(os._exit, 1), worker.submit(os.getpid)
    with pytest.raises(SetupError, match="The analysis stopped"):
        crashing.result()
    psutil.Process(following.result()).kill()
    while psutil.pid_exists(following.result()):
        time.sleep(0.01)
    assert worker.submit(abs, -1).result() == 1


def test_an_abandoned_job_is_dead_and_the_next_one_runs(worker):
    pids = Queue()
    endless, following = worker.submit(report_and_wait, on_progress=pids.put), worker.submit(abs, -1)
    pid = pids.get()
    worker.abandon(endless)
    assert not psutil.pid_exists(pid)
    assert following.result() == 1


def test_the_process_ends_with_a_killed_parent():
    program = """import os, time; from edge.capture.worker import Worker
worker = Worker(); print(worker.submit(os.getpid).result(), flush=True); worker.submit(time.sleep, 600).result()"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the worker shares this pipe, and holds it open while it lives


def step_for_ever(mark):
    try:
        while True:
            mark.touch()
            yield
    finally:
        mark.unlink()


def test_idle_work_gives_way_to_the_next_job_and_cleans_up(worker, tmp_path):
    mark = tmp_path / "at work"
    idle = worker.while_idle(step_for_ever, mark)
    while not (mark.exists() or idle.done()):
        time.sleep(0.01)
    assert worker.submit(mark.exists).result() is False
    assert idle.result() is None
