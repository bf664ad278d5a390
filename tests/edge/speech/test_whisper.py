import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from edge.speech.words.recogniser import Recognised
from edge.speech.words.whisper import Whisper, _sounded
from edge.speech.words.whisper_source import resolve, weights
from shared.runtime.errors import InputError


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A copy of Whisper tiny, on a machine with no other model."""
    folder = shutil.copytree(weights("tiny"), tmp_path / "whisper")
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "models"))
    return folder


def amend(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("heads", [[[2, 2], [4, 0]], [[3, 6]], []])
def test_alignment_heads_that_the_model_lacks_are_refused_on_loading(tiny, heads):
    amend(tiny / "config.json", alignment_heads=heads)
    with pytest.raises(InputError, match="alignment_heads"):
        Whisper(resolve(str(tiny)).identity)


def random_checkpoint(width=8):
    """The tensors of a Whisper with one layer on each side."""
    square, layer = (width, width), {"fc1": (width, width), "fc2": (width, width), "final_layer_norm": (width,)}
    for attention in ("self_attn", "encoder_attn"):
        layer |= {f"{attention}.{part}_proj": square for part in ("q", "k", "v", "out")}
        layer[f"{attention}_layer_norm"] = (width,)
    shapes = {
        "encoder.conv1": (width, 80, 3),
        "encoder.conv2": (width, width, 3),
        "decoder.embed_tokens": (51865, width),
    }
    for side, places in (("encoder", 1500), ("decoder", 448)):
        shapes |= {f"{side}.embed_positions": (places, width), f"{side}.layer_norm": (width,)}
        shapes |= {f"{side}.layers.0.{name}": shape for name, shape in layer.items()}
    rng = np.random.default_rng(0)
    parts = [(f"{name}.weight", shape) for name, shape in shapes.items()] + [(f"{name}.bias", width) for name in shapes]
    return {f"model.{name}": rng.normal(size=shape).astype(np.float32) for name, shape in parts}


def test_a_distilled_model_that_lists_its_teachers_heads_gets_its_own(tiny):
    (tiny / "model.bin").unlink()
    save_file(random_checkpoint(), tiny / "model.safetensors")
    sizes = {
        f"{side}_{part}": n for side in ("encoder", "decoder") for part, n in (("layers", 1), ("attention_heads", 2))
    }
    amend(tiny / "config.json", vocab_size=51865, **sizes)
    identity = resolve(str(tiny)).identity
    assert json.loads((weights(identity) / "config.json").read_text())["alignment_heads"] == [[0, 0], [0, 1]]
    assert Whisper(identity).take_in(np.ones(16000, np.float32)).log_chances(["Hello."], "")[0] < 0


def test_a_phrase_that_aligns_to_no_sound_is_dropped_but_a_clipped_word_stays():
    said = [Recognised("I", 0, 0, 1), Recognised("can", 0, 20, 1), Recognised("help", 20, 40, 1)]
    assert _sounded(said + [Recognised(word.text, 40, 40, 1) for word in said]) == said
