"""When a pyannote pipeline may ask the hub, with a stand-in for the library."""

import json
import subprocess

import pytest

from edge.speech.voices import pyannote_diariser

REVISION = "b" * 40


@pytest.fixture
def loads(tmp_path, monkeypatch):
    """The hub's cache holds the pipeline's config. Its weights arrive with the first load that is online."""
    repo = tmp_path / "models--maker--voices"
    for path, text in (
        (repo / "refs" / "main", REVISION),
        (repo / "snapshots" / REVISION / "config.yaml", "pipeline:"),
    ):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    loads = []

    def run(command, env, **_):
        loads.append((command[-2], "offline" if env.get("HF_HUB_OFFLINE") else "online"))
        answer = {"turns": []} if any(way == "online" for _, way in loads) else {"error": "LocalEntryNotFoundError"}
        return subprocess.CompletedProcess(command, 0, json.dumps(answer))

    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(pyannote_diariser, "_check_installed", lambda: None)
    monkeypatch.setattr(subprocess, "run", run)
    return loads


def test_a_pipeline_is_pinned_and_goes_online_once(loads):
    source = pyannote_diariser.source_of("maker/voices")
    assert pyannote_diariser.identity(source) == f"pyannote.audio:maker/voices@{REVISION}"
    for _start in range(3):
        pyannote_diariser.check.cache_clear()
        pyannote_diariser.check(source)
    assert loads == [(source, way) for way in ("offline", "online", "offline", "offline")]
