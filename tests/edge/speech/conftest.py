from pathlib import Path

import numpy as np
import pytest

import edge
from edge.interviews.process import process
from edge.speech.audio import read_blocks
from edge.store.folder import new_folder
from shared.interview import Visit


@pytest.fixture(scope="session")
def said():
    """One of the agent's prompts, as speech of known words with no silence at its ends."""

    def load(name):
        speech = np.concatenate(list(read_blocks(Path(edge.__file__).parent / "agent" / "prompts" / f"{name}.opus")))
        loud = np.flatnonzero(np.abs(speech) > 0.03 * np.abs(speech).max())
        return 0.5 * speech[loud[0] : loud[-1]]

    return load


@pytest.fixture(scope="session")
def spliced():
    """Sounds and silences (in seconds) in a row, over a faint hiss."""

    def join(*parts):
        audio = np.concatenate([np.zeros(round(part * 16000)) if np.isscalar(part) else part for part in parts])
        return (audio + np.random.default_rng(0).normal(0, 3e-4, len(audio))).astype(np.float32)

    return join


@pytest.fixture(scope="session")
def run(settings, tmp_path_factory):
    def run_pipeline(stream, settings=settings, **options):
        return process(new_folder(tmp_path_factory.mktemp("out"), "visit"), stream, Visit("s1"), settings, **options)

    return run_pipeline
