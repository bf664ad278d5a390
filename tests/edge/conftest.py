from pathlib import Path

import numpy as np
import pytest
import soundfile

import edge
from edge.speech.audio.files import read_blocks

PROMPTS = Path(edge.__file__).parent / "agent" / "prompts"


@pytest.fixture(scope="session")
def spoken_file(tmp_path_factory):
    """One synthetic voice, about 10 s: "What did you do last weekend? Tell me as much as you can.", a pause of about
    2 s, and "What have you seen or heard in the news lately?"
    """
    first, second = (np.concatenate(list(read_blocks(PROMPTS / f"{name}.opus"))) for name in ("weekend", "news"))
    audio = np.concatenate([np.zeros(8000), first, np.zeros(32000), second, np.zeros(8000)])
    path = tmp_path_factory.mktemp("spoken") / "spoken.wav"
    soundfile.write(path, 0.5 * audio + np.random.default_rng(0).normal(0, 3e-4, len(audio)), 16000)
    return path


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """base.en and no model."""
    from edge.site.settings import for_recipe

    return for_recipe(None, whisper="base.en", voice_model="builtin")
