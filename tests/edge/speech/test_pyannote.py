"""`--diariser`. The tests that need pyannote.audio run in an environment of their own: see docs/speech.md."""

import importlib.util
from dataclasses import replace

import numpy as np
import pytest

from edge.site.settings import for_recipe
from edge.speech.audio.files import read_blocks
from edge.speech.pieces import segmentation
from shared.runtime.errors import InputError, SetupError
from shared.runtime.hub import SEGMENTATION

INSTALLED = bool(importlib.util.find_spec("pyannote") and importlib.util.find_spec("pyannote.audio"))
with_library = pytest.mark.skipif(not INSTALLED, reason="needs the pyannote extra")

CONFIG = """
pipeline:
  name: pyannote.audio.pipelines.SpeakerDiarization
  params:
    segmentation: $model/segmentation
    embedding: $model/embedding
    plda: $model/plda
    clustering: AgglomerativeClustering
    segmentation_step: 0.5
params:
  segmentation: {min_duration_off: 0.0}
  clustering: {method: centroid, min_cluster_size: 1, threshold: 0.7}
"""


def sinc_bands(filters):
    """The band edges, in Hz, from which SincNet made these (80, 251) filters: 40 cosine ones, then 40 sine ones."""
    left = (filters[:40, :125] - 1j * filters[40:, :125]) / np.hamming(251)[:125]
    centre = np.abs(np.angle(left[:, -1])) * 16000 / (2 * np.pi)
    widths = np.arange(50, 8000, 0.25)
    envelopes = np.abs(np.sinc(np.outer(widths, np.arange(-125, 0)) / 16000))
    width = np.array([widths[((envelopes - np.abs(row)) ** 2).sum(axis=1).argmin()] for row in left])
    return centre - width / 2, width


def segmentation_model():
    """pyannote's own network, filled from the ONNX file."""
    import onnx
    import torch
    from pyannote.audio.core.task import Problem, Resolution, Specifications
    from pyannote.audio.models.segmentation import PyanNet

    graph = onnx.load(SEGMENTATION.fetch() / "onnx" / "model.onnx").graph
    held = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    model = PyanNet(lstm={"num_layers": 4})
    model.specifications = Specifications(
        Problem.MONO_LABEL_CLASSIFICATION, Resolution.FRAME, 10.0, classes=list("abc"), powerset_max_classes=2
    )
    model.build()
    state = {name: held[name] for name in model.state_dict() if name in held}
    for name, node in zip(
        ("linear.0", "linear.1", "classifier"), (n for n in graph.node if n.op_type == "MatMul"), strict=True
    ):
        state[f"{name}.weight"] = held[node.input[1]].T
    for layer, node in enumerate(node for node in graph.node if node.op_type == "LSTM"):
        inward, recurrent, biases = (held[name] for name in node.input[1:4])
        for side, suffix in enumerate(("", "_reverse")):
            parts = inward[side], recurrent[side], *np.split(biases[side], 2)
            for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
                state[f"lstm.{name}_l{layer}{suffix}"] = np.concatenate(
                    [np.split(part, 4)[gate] for gate in (0, 2, 3, 1)]
                )
    low, width = sinc_bands(held["/sincnet/conv1d.0/Concat_2_output_0"][:, 0])
    state["sincnet.conv1d.0.filterbank.low_hz_"] = low[:, None] - 50
    state["sincnet.conv1d.0.filterbank.band_hz_"] = width[:, None] - 50
    model.load_state_dict({name: torch.tensor(value).float() for name, value in state.items()}, strict=False)
    return model.eval()


@pytest.fixture(scope="module")
def pipeline_folder(tmp_path_factory):
    """The real segmentation weights. The embedding network is untrained, as its weights need a token."""
    import lightning
    import torch
    from pyannote.audio.core.task import Problem, Resolution, Specifications
    from pyannote.audio.models.embedding import XVectorMFCC

    folder = tmp_path_factory.mktemp("pipeline")
    torch.manual_seed(0)
    embedding = XVectorMFCC()
    embedding.specifications = Specifications(Problem.REPRESENTATION, Resolution.CHUNK, 5.0)
    for name, model in (("segmentation", segmentation_model()), ("embedding", embedding)):
        checkpoint = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
        checkpoint["pytorch-lightning_version"] = lightning.__version__
        model.on_save_checkpoint(checkpoint)
        (folder / name).mkdir()
        torch.save(checkpoint, folder / name / "pytorch_model.bin")
    (folder / "plda").mkdir()
    np.savez(folder / "plda" / "xvec_transform.npz", mean1=np.zeros(4), mean2=np.zeros(4), lda=np.eye(4))
    np.savez(folder / "plda" / "plda.npz", mu=np.zeros(4), tr=np.eye(4), psi=np.ones(4))
    (folder / "config.yaml").write_text(CONFIG)
    return folder


@pytest.mark.skipif(INSTALLED, reason="needs an environment without the pyannote extra")
def test_a_missing_extra_is_named():
    with pytest.raises(SetupError, match=r"pip install .*pyannote"):
        for_recipe(None, whisper="base.en", diariser="pyannote")


@with_library
def test_a_missing_token_or_config_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.get_token", lambda: None)
    with pytest.raises(InputError, match="HF_TOKEN"):
        for_recipe(None, whisper="base.en", diariser="pyannote")
    with pytest.raises(InputError, match=r"config\.yaml"):
        for_recipe(None, whisper="base.en", diariser=str(tmp_path))


@with_library
def test_a_pipeline_that_would_upload_the_recording_is_refused(tmp_path):
    (tmp_path / "config.yaml").write_text("pipeline:\n  name: pyannote.audio.pipelines.pyannoteai.sdk.SDK\n")
    with pytest.raises(InputError, match="this machine"):
        for_recipe(None, whisper="base.en", diariser=str(tmp_path))


@with_library
def test_the_rebuilt_network_agrees_with_the_onnx_model(said, spliced):
    import torch

    audio = spliced(1, said("weekend"), 1, said("news"), 9)[None, None, :160_000]
    theirs = segmentation_model()(torch.tensor(audio)).detach().numpy()
    assert np.abs(np.exp(theirs) - np.exp(segmentation.session().run(None, {"input_values": audio})[0])).mean() < 0.01


@with_library
def test_a_local_pipeline_says_who_spoke(run, pipeline_folder, spoken_file, settings):
    theirs = for_recipe(None, whisper="base.en", diariser=str(pipeline_folder), speakers=1)
    assert theirs.recipe.diariser.startswith("pyannote.audio:folder@")
    outcome, ours = run(read_blocks(spoken_file), theirs), run(read_blocks(spoken_file), replace(settings, speakers=1))
    assert outcome.interview.words == ours.interview.words
    longest_s = [max(pause.end_s - pause.start_s for pause in each.interview.pauses) for each in (outcome, ours)]
    assert longest_s[0] == pytest.approx(longest_s[1], abs=0.15)
    with pytest.raises(InputError, match="diariser"):
        for_recipe(theirs.recipe)
