"""The walk-through in docs/exchange.md: site A trains and exports, and site B, offline, gets A's probabilities."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

import edge
from edge.speech.audio.files import read_blocks

PROMPTS = Path(edge.__file__).parent / "agent" / "prompts"
NOT_IN_THE_EDGE_EXTRA = "tensorflow keras tf2onnx sklearn imblearn scipy matplotlib pandas torch dask distributed"
LAPTOP_START_UP = f"""
import os, sys
sys.modules.update(dict.fromkeys({NOT_IN_THE_EDGE_EXTRA.split()}))
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(99))
"""


def record_cohort(folder, people=12):
    """One synthetic voice: faster with short pauses for HC, and slower with long ones for ND."""
    (folder / "recordings").mkdir(parents=True)
    sentences = [np.concatenate(list(read_blocks(PROMPTS / f"{name}.opus"))) for name in ("weekend", "news")]
    random, sheet = np.random.default_rng(0), "subject,diagnosis\n"
    for person in range(people):
        slow = person % 2
        pause = np.zeros(int(16000 * random.uniform(0.4, 0.6) * (1 + 2 * slow)), dtype=np.float32)
        audio = np.concatenate([pause, sentences[0], pause, sentences[1], pause])
        audio = soxr.resample(audio, 16000, 16000 * (random.uniform(0.92, 0.96) + 0.12 * slow))
        noise = random.normal(0, 3e-4, len(audio))
        soundfile.write(folder / "recordings" / f"LDS{person:03}.wav", 0.5 * audio + noise, 16000)
        sheet += f"LDS{person:03},{'ND' if slow else 'HC'}\n"
    (folder / "diagnoses.csv").write_text(sheet)


def site(folder, prefix=(), **variables):
    environment = {**os.environ, "MEMVOICE_HOME": str(folder / "home"), **variables}

    def run(line):
        program, *arguments = line.split()
        words = [*prefix, Path(sys.executable).parent / program, *arguments]
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    return run


def offline_laptop(folder):
    """Where the system allows it, commands also run in a network namespace that has only a loopback interface."""
    (folder / "python").mkdir(parents=True)
    (folder / "python" / "sitecustomize.py").write_text(LAPTOP_START_UP)
    isolate = ["unshare", "--map-root-user", "--net"]
    allowed = shutil.which("unshare") and subprocess.run([*isolate, "true"], capture_output=True).returncode == 0
    return site(
        folder,
        isolate if allowed else (),
        PYTHONPATH=str(folder / "python"),
        MEMVOICE_SPEECH_MODELS=str(folder / "speech"),
        HF_HOME=str(folder / "hub"),
    )


def result(folder):
    (path,) = folder.glob("check/*/result.json")
    return json.loads(path.read_text())


def test_an_offline_site_gets_the_senders_probabilities(tmp_path):
    a, b = tmp_path / "a", tmp_path / "b"
    record_cohort(a)
    at_a, at_b = site(a), offline_laptop(b)

    at_a("edge analyse recordings --speakers 1 --whisper base.en")
    at_a("edge cohort diagnoses.csv --out cohort.csv")
    at_a("trainer fit cohort.csv --out fitted")
    at_a("trainer keygen --name leeds --out send")
    at_a("trainer export fitted/model.onnx --name leeds-1 --out send")
    at_a("edge models pack send/speech-models.zip --model fitted/model.onnx")
    at_a("edge analyse recordings/LDS003.wav --speakers 1 --model fitted/model.onnx --out check")
    assert b"LDS0" not in (a / "send" / "leeds-1.memvoice").read_bytes()

    shutil.move(a / "send", b / "received")
    shutil.copy(a / "recordings" / "LDS003.wav", b)
    at_b("edge models unpack received/speech-models.zip")
    at_b("edge models trust received/leeds.pub")
    assert "# Model card: leeds-1" in at_b("edge models import received/leeds-1.memvoice")
    at_b("edge analyse LDS003.wav --speakers 1 --out check")

    assert result(b)["withheld"] == []
    assert set(result(b)["probabilities"]) == {"HC", "ND"}
    assert result(b)["probabilities"] == pytest.approx(result(a)["probabilities"], abs=1e-6)

    shutil.copy(a / "cohort.csv", b)
    assert "macro-F1" in at_b("trainer validate leeds-1 cohort.csv")
    for large in ("received", "speech"):
        shutil.rmtree(b / large)
