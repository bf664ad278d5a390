"""Any pyannote.audio pipeline as the diariser.

It runs in a process of its own: PyTorch and CTranslate2 can clash over OpenMP, and its memory goes when it ends.
Run as a module, this file is that process.
"""

import importlib.util
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

from edge.speech.setup import VoiceTurn
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import InputError, SetupError, how_to_install
from shared.runtime.hub import revision_of

DEFAULT_PIPELINE = "pyannote/speaker-diarization-community-1"
PREFIX = "pyannote.audio:"
CONFIG = "config.yaml"
ACCEPT = "Accept its terms on huggingface.co, set HF_TOKEN, and go online once."


def source_of(name: str) -> str:
    """The folder or `repository@revision` that a name means. The revision is the one that this machine first got."""
    _check_installed()
    source = DEFAULT_PIPELINE if name in ("pyannote", "community-1") else name
    return source if Path(source).is_dir() or "@" in source else f"{source}@{_config(source).parent.name}"


def identity(source: str) -> str:
    """The pipeline's name in a recipe. A folder is known by its digest."""
    if not Path(source).is_dir():
        return PREFIX + source
    files = [path for path in sorted(Path(source).rglob("*")) if path.is_file()]
    shown = [path for path in files if not any(part.startswith(".") for part in path.relative_to(source).parts)]
    return f"{PREFIX}folder@{revision_of(shown)}"


def diarise(source: str, audio: np.ndarray, speakers: int | None) -> list[VoiceTurn]:
    return _run(source, audio, speakers, offline=True)


@cache
def check(source: str) -> None:
    """Load the pipeline once, so that what is missing shows before recording starts."""
    _check_installed()
    if b"pipelines.pyannoteai" in _config(source).read_bytes():
        raise InputError("That diariser is a client of a hosted service. Choose one that runs on this machine.")
    try:
        _run(source, np.zeros(0), None, offline=True)
    except SetupError:  # its weights may not be here yet
        _run(source, np.zeros(0), None, offline=False)


def _check_installed() -> None:
    if not (importlib.util.find_spec("pyannote") and importlib.util.find_spec("pyannote.audio")):
        raise SetupError(f"`diariser=` needs pyannote.audio. {how_to_install('pyannote')}")


def _located(source: str) -> tuple[str, str | None]:
    """The folder or repository, and any revision."""
    repo, _, revision = source.partition("@")
    return (source, None) if Path(source).is_dir() else (repo, revision or None)


def _config(source: str) -> Path:
    """The pipeline's config.yaml. The hub is asked only for one that is not on this machine."""
    from huggingface_hub import get_token, hf_hub_download, try_to_load_from_cache

    if Path(source).is_dir():
        if not (Path(source) / CONFIG).is_file():
            raise InputError(f"The diariser's folder {source} has no {CONFIG}. Name a pyannote pipeline's folder.")
        return Path(source) / CONFIG
    repo, revision = _located(source)
    try:
        found = try_to_load_from_cache(repo, CONFIG, revision=revision)
    except ValueError:
        raise InputError(f"The diariser {source} is neither a folder nor a hub name. Check it.") from None
    if isinstance(found, str):
        return Path(found)
    if not get_token():
        raise InputError(f"The diariser {source} is no folder, and the hub needs a token for it. {ACCEPT}")
    try:
        return Path(hf_hub_download(repo, CONFIG, revision=revision))
    except Exception as error:
        raise SetupError(f"The diariser {source} could not be downloaded ({type(error).__name__}). {ACCEPT}") from None


def _run(source: str, audio: np.ndarray, speakers: int | None, *, offline: bool) -> list[VoiceTurn]:
    command = [sys.executable, "-m", __spec__.name, source, str(speakers or 0)]
    environment = os.environ | ({"HF_HUB_OFFLINE": "1"} if offline else {})
    # The library's own output is dropped: it is noise, and its errors can quote the data.
    samples = audio.astype(np.float32).tobytes()
    done = subprocess.run(command, input=samples, capture_output=True, env=environment, check=False)
    answer = json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else {"error": "a crash"}
    if "error" in answer:
        mend = f"Check its {CONFIG}." if Path(source).is_dir() else ACCEPT
        raise SetupError(f"The pyannote pipeline {source} failed ({answer['error']}). {mend}")
    return [VoiceTurn(*turn) for turn in answer["turns"]]


def _serve(source: str, speakers: int) -> list[tuple[float, float, str]]:
    import torch
    from pyannote.audio import Pipeline

    checkpoint, revision = _located(source)
    pipeline = Pipeline.from_pretrained(checkpoint, revision=revision)
    audio = np.frombuffer(sys.stdin.buffer.read(), np.float32)
    if not len(audio):
        return []
    recording = {"waveform": torch.tensor(audio)[None], "sample_rate": SAMPLE_RATE}
    output = pipeline(recording, **({"num_speakers": speakers} if speakers else {}))
    speech = getattr(output, "speaker_diarization", output)
    return [(turn.start, turn.end, str(voice)) for turn, _, voice in speech.itertracks(yield_label=True)]


if __name__ == "__main__":
    try:
        sys.stdout.write("\n" + json.dumps({"turns": _serve(sys.argv[1], int(sys.argv[2]))}))
    except Exception as error:
        sys.stdout.write("\n" + json.dumps({"error": type(error).__name__}))
