from pathlib import Path

import numpy as np
import pytest

import edge
from edge.interviews.create import fill
from edge.speech.audio.files import read_blocks
from edge.store.folder import new_folder
from edge.store.source import Source
from shared.interview import Visit
from shared.interview.edits import Guidance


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
    def run_pipeline(stream, settings=settings, on_words=None, live=False, **guidance):
        folder = new_folder(tmp_path_factory.mktemp("out"), "visit")
        return fill(folder, stream, Visit("s1"), settings, Source(hints=Guidance(**guidance)), on_words, live=live)

    return run_pipeline
