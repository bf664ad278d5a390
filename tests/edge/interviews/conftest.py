import shutil

import numpy as np
import pytest
import soundfile

from edge.speech.audio.files import read_blocks
from edge.store.folder import store
from tests.edge.conftest import PROMPTS
from tests.edge.interviews.site import edge
from tests.edge.made_up_visit import linear_model


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    """Two speakers with a channel each, so that who spoke is certain. Only the first says "weekend"."""
    parts = []
    for channel, names in enumerate((("weekend", "news", "school"), ("memory", "money"))):
        for name in names:
            speech = np.pad(np.concatenate(list(read_blocks(PROMPTS / f"{name}.opus"))), 6000)
            parts.append(np.outer(0.5 * speech, np.arange(2) == channel))
    audio = np.concatenate(parts)
    path = tmp_path_factory.mktemp("recordings") / "Ada-Quill.wav"
    soundfile.write(path, audio + np.random.default_rng(0).normal(0, 3e-4, audio.shape), 16000)
    return path


@pytest.fixture(scope="session")
def model_file(settings, tmp_path_factory):
    def saved(name="own", weights=None, **changes):
        changes = {"recipe": settings.recipe, "novelty": None} | changes
        path = tmp_path_factory.mktemp("models") / f"{name}.onnx"
        path.write_bytes(linear_model(weights=weights or {"patient_speech_rate": 0.004}, **changes).content)
        return path

    return saved


@pytest.fixture(scope="session")
def analysed(recording, model_file, tmp_path_factory):
    """The recording's interview, scored by a model whose file is then deleted."""
    root, model = tmp_path_factory.mktemp("analysed"), model_file()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMVOICE_HOME", str(root))
        edge("analyse", recording, "--model", model, "--roles", "patient,companion")
    model.unlink()
    return root / "interviews" / "Ada-Quill"


@pytest.fixture
def folder(analysed):
    return shutil.copytree(analysed, store() / analysed.name)
