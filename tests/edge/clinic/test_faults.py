"""Each fault strikes a real recording from a real sound server, and `edge recover` then finishes it."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from typer.testing import CliRunner

from edge.capture import echo
from edge.cli import app
from edge.speech.audio.files import read_blocks
from edge.store import plan
from edge.store.spool import read_spool
from scripts.simulator.visit import EDGE
from shared.interview import read_interview

FILES = {"audio.flac", "features.csv", "interview.json", "report.html", "result.json", "speakers.rttm"}
FILES |= {"source.json", ".lock"}


@pytest.fixture(scope="module")
def speech(spoken_file):
    return np.concatenate(list(read_blocks(spoken_file)))[:72_000]


@contextmanager
def recording(room, out, speech):
    """`edge listen`, which has heard the speech and then one second more: all that may be missing afterwards."""
    options = ["--no-agent", "--microphone", "DESK", "--whisper", "base.en", "--subject", "P7", "--out", out]
    options += ["--consented", "Patient, interviewer"]
    with subprocess.Popen(
        [EDGE, "listen", *options],
        env=os.environ | room.environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            assert process.stderr.readline().startswith("Recording from desk_microphone")
            room.say(speech)
            time.sleep(1)
            yield process
        finally:
            process.kill()


def recover(out):
    done = CliRunner().invoke(app, ["recover", "--out", str(out)])
    assert done.exit_code == 0, done.output
    return done.output


def assert_whole(out, speech):
    (folder,) = out.iterdir()
    assert {path.name for path in folder.iterdir()} | {".lock"} == FILES
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    assert echo.locate(speech[8000:68_000], np.concatenate(list(read_blocks(folder / "audio.flac"))))
    interview = read_interview(folder / "interview.json")
    assert (interview.visit.subject, interview.visit.consented) == ("P7", ("patient", "agent"))
    assert "last weekend" in " ".join(word.text for word in interview.words)
    return interview


def test_kill_9(room, tmp_path, speech):
    out = tmp_path / "out"
    with recording(room, out, speech) as process:
        (folder,) = plan.unfinished(out)
        assert not any(path.stat().st_mode & 0o077 for path in out.rglob("*"))
        assert "Nothing" in recover(out)  # it leaves a running interview alone
        children = psutil.Process(process.pid).children()
        process.kill()
        process.wait()
        deadline = time.monotonic() + 60
        while any(child.is_running() and child.status() != "zombie" for child in children):
            assert time.monotonic() < deadline, "the analysis outlived the recorder"
            time.sleep(0.1)
    assert str(folder) in recover(out)
    assert_whole(out, speech)
    before = (folder / "result.json").stat().st_mtime_ns
    assert "Nothing" in recover(out)
    assert (folder / "result.json").stat().st_mtime_ns == before


def test_ctrl_c_twice(room, tmp_path, speech):
    with recording(room, tmp_path / "out", speech) as process:
        for child in psutil.Process(process.pid).children():
            child.suspend()  # so that the first Ctrl-C can't finish the interview before the second
        os.killpg(process.pid, signal.SIGINT)
        assert any("Measuring" in line for line in process.stderr)
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 1
        assert "edge recover" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGCONT)
    recover(tmp_path / "out")
    assert_whole(tmp_path / "out", speech)


def test_unplugged_microphone(room, tmp_path, speech):
    with recording(room, tmp_path / "out", speech) as process:
        room.unplug()
        result, said = process.communicate(timeout=120)
    assert "microphone has stopped" in said
    assert "alsa" not in said.lower()
    assert "report.html" in result
    assert "Nothing" in recover(tmp_path / "out")
    assert_whole(tmp_path / "out", speech)


@pytest.fixture
def small_disk(namespaces, tmp_path):
    """A file system of its own, which goes with the process that holds it."""
    if not namespaces:
        pytest.skip("mount namespaces are not allowed here")
    mount = 'mount -t tmpfs -o size=220m none "$0" && echo ready && read line'
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", mount, tmp_path], stdin=-1, stdout=-1) as holder:
        assert holder.stdout.readline() == b"ready\n"
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


def test_full_disk(room, small_disk, speech):
    out, ballast = small_disk / "out", small_disk / "ballast"
    with recording(room, out, speech) as process:
        with ballast.open("wb", buffering=0) as file:
            while process.poll() is None:
                try:
                    file.write(bytes(2**20))
                except OSError:
                    time.sleep(0.01)
        said = process.stderr.read()
    assert process.returncode == 1
    assert "No space left" in said
    assert "edge recover" in said
    assert "unexpected" not in said
    (folder,) = plan.unfinished(out)
    spooled = sum(len(item) for item in read_spool(folder / plan.STREAM) if isinstance(item, np.ndarray))
    ballast.unlink()
    recover(out)
    assert assert_whole(out, speech).duration_s == pytest.approx(spooled / 16_000, abs=0.001)
