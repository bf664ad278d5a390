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

from edge.speech.setup import Turn
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import InputError, SetupError, how_to_install
from shared.runtime.hub import revision_of

DEFAULT_PIPELINE = "pyannote/speaker-diarization-community-1"
PREFIX = "pyannote.audio:"


def source_of(name: str) -> str:
    """The hub name or folder that `--diariser` means."""
    return DEFAULT_PIPELINE if name in ("pyannote", "community-1") else name


def identity(source: str) -> str:
    """The pipeline's name in a recipe. A folder is known by its digest."""
    if not Path(source).is_dir():
        return PREFIX + source
    files = [path for path in sorted(Path(source).rglob("*")) if path.is_file()]
    shown = [path for path in files if not any(part.startswith(".") for part in path.relative_to(source).parts)]
    return f"{PREFIX}folder@{revision_of(shown)}"


def diarise(source: str, audio: np.ndarray, speakers: int | None) -> list[Turn]:
    command = [sys.executable, "-m", __spec__.name, source, str(speakers or 0)]
    # Only `check`, which passes no audio, may download.
    offline = {"HF_HUB_OFFLINE": "1"} if len(audio) else {}
    # The library's own output is dropped: it is noise, and its errors can quote the data.
    samples = audio.astype(np.float32).tobytes()
    done = subprocess.run(command, input=samples, capture_output=True, env=os.environ | offline, check=False)
    answer = json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else {"error": "a crash"}
    if "error" in answer:
        raise SetupError(
            f"The pyannote pipeline {source} failed ({answer['error']}). For a hub name, accept its terms on "
            "huggingface.co and set HF_TOKEN; for a folder, check its config.yaml."
        )
    return [Turn(*turn) for turn in answer["turns"]]


def _cached_config(source: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(source).is_dir():
        return Path(source) / "config.yaml"
    try:
        found = try_to_load_from_cache(source, "config.yaml")
    except ValueError:
        raise InputError(f"The diariser {source} is neither a folder nor a hub name. Check it.") from None
    return Path(found) if isinstance(found, str) else None


def _refuse_hosted(config: Path | None) -> None:
    if config and b"pipelines.pyannoteai" in config.read_bytes():
        raise InputError("That diariser is a client of a hosted service. Choose one that runs on this machine.")


@cache
def check(source: str) -> None:
    """Load the pipeline once, so that what is missing shows before recording starts."""
    from huggingface_hub import get_token

    if not (importlib.util.find_spec("pyannote") and importlib.util.find_spec("pyannote.audio")):
        raise SetupError(f"--diariser needs pyannote.audio. {how_to_install('pyannote')}")
    config = _cached_config(source)
    if config is None and not get_token():
        raise InputError(
            f"The diariser {source} is no folder, and the hub needs a token for it. "
            "Accept its terms on huggingface.co and set HF_TOKEN."
        )
    if config and not config.is_file():
        raise InputError(f"The diariser's folder {source} has no config.yaml. Name a pyannote pipeline's folder.")
    _refuse_hosted(config)
    diarise(source, np.zeros(0), None)
    _refuse_hosted(_cached_config(source))  # it may have been downloaded just now


def _serve(source: str, speakers: int) -> list[tuple[float, float, str]]:
    import torch
    from pyannote.audio import Pipeline

    pipeline = Pipeline.from_pretrained(source)
    audio = np.frombuffer(sys.stdin.buffer.read(), np.float32)
    if not len(audio):
        return []
    recording = {"waveform": torch.tensor(audio)[None], "sample_rate": SAMPLE_RATE}
    output = pipeline(recording, **({"num_speakers": speakers} if speakers else {}))
    speech = getattr(output, "speaker_diarization", output)
    return [(turn.start, turn.end, str(voice)) for turn, _, voice in speech.itertracks(yield_label=True)]


if __name__ == "__main__":
    try:
        print("\n" + json.dumps({"turns": _serve(sys.argv[1], int(sys.argv[2]))}))
    except Exception as error:
        print("\n" + json.dumps({"error": type(error).__name__}))
