import json
import subprocess
import sys
import threading
import time

import pytest

from shared.runtime.jobs import Compute
from trainer import evaluate
from trainer.study.runner import Runner

distributed = pytest.importorskip("distributed")
OPTIONS = {"methods": ["noise", "forest"], "repeats": 2}


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each a process of its own on loopback."""
    contact, processes = tmp_path / "scheduler.json", []

    def start(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        program = [sys.executable, "-m", "dask", *arguments, *options, "--scheduler-file", contact]
        processes.append(subprocess.Popen(program, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", tmp_path)
        with distributed.Client(scheduler_file=str(contact), timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield json.loads(contact.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(table, cluster, tmp_path):
    address, workers = cluster
    kept, done_when_killed = tmp_path / "kept", []

    def kill_one_part_way():
        while not (done := list(kept.glob("[!.]*"))):
            time.sleep(0.02)
        workers[0].kill()
        done_when_killed.append(len(done))

    threading.Thread(target=kill_one_part_way, daemon=True).start()
    remote = evaluate(table, **OPTIONS, run=Runner(Compute(address), kept))
    assert done_when_killed[0] < 10
    assert remote.summary == evaluate(table, **OPTIONS).summary


def test_two_processes_give_the_result_of_one(table):
    assert evaluate(table, **OPTIONS, run=Runner(Compute(workers=2))).summary == evaluate(table, **OPTIONS).summary
