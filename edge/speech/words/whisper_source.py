"""Which Whisper a name means, and where its weights are."""

import json
import re
import shutil
from pathlib import Path

from shared.runtime.errors import InputError, SetupError
from shared.runtime.hub import HubModel, revision_of, speech_models_folder

DEFAULT_WHISPER = "small.en"
LOCAL = "folder"  # stands for the repository in the identity of weights that came from the user's own folder

_PINNED = {
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
}
_WEIGHTS = ("model.bin", "model.safetensors", "model-*.safetensors")
_FILES = (
    *_WEIGHTS,
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "vocabulary.*",
)
_HUB_NAME = re.compile(r"(?P<repo>(\w[\w.-]*/)?\w[\w.-]*)(@(?P<revision>[0-9a-f]{12,40}))?")


def _prepare(folder: Path) -> None:
    has_weights = any(any(folder.glob(pattern)) for pattern in _WEIGHTS)
    if not (has_weights and all((folder / name).is_file() for name in ("config.json", "tokenizer.json"))):
        raise InputError(
            "`whisper=` must name a Whisper with config.json, tokenizer.json and model.safetensors or model.bin."
        )
    if not (folder / "model.bin").is_file():
        from edge.speech.words.whisper_convert import convert

        try:
            convert(folder)
        except Exception as error:
            raise InputError(
                f"`whisper=` names a model that can't be converted ({type(error).__name__}). Name a whole Whisper."
            ) from None


def _check_alignment_heads(folder: Path) -> None:
    """Distilled models often keep their teacher's list."""
    from edge.speech.words.network.stored import Stored  # naming a Whisper must not load onnx

    listed = json.loads((folder / "config.json").read_bytes()).get("alignment_heads")
    stored = Stored(folder / "model.bin")
    layers, heads = len(stored.layers("decoder")), int(stored["decoder/num_heads"])
    if not listed or any(layer >= layers or head >= heads for layer, head in listed):
        raise InputError(
            "`whisper=` names a model whose alignment_heads in config.json are not among its decoder's, so it "
            "can't time words. Name the model's Transformers version (model.safetensors) instead."
        )


def _from_folder(source: Path) -> HubModel:
    """Weights from a folder are known by their digest, and are kept with the downloaded ones."""
    files = sorted(path for pattern in _FILES for path in source.glob(pattern))

    def copy(target: Path) -> None:
        for path in files:
            shutil.copyfile(path, target / path.name)
        _prepare(target)

    model = HubModel(LOCAL, revision_of(files), _FILES)
    model.install(copy)
    return model


def _latest_revision(repo: str) -> str:
    """A model that we don't pin stays at the revision that this machine first fetched."""
    if held := sorted(path for path in speech_models_folder().glob(f"{repo.replace('/', '--')}@*") if path.is_dir()):
        return held[0].name.rpartition("@")[2]
    from huggingface_hub import model_info

    try:
        return str(model_info(repo).sha)
    except Exception as error:
        raise InputError(
            f"`whisper={repo}` is no folder, and the hub does not offer it ({type(error).__name__}). "
            "Check the name, or go online once."
        ) from None


def resolve(name: str) -> HubModel:
    """`name` is a size such as `base.en`, a hub name with or without `@revision`, or a folder."""
    if Path(name).is_dir():
        return _from_folder(Path(name))
    return from_identity(name)


def from_identity(name: str) -> HubModel:
    match = _HUB_NAME.fullmatch(name)
    if not match:
        raise InputError(f"Whisper {name!r} is neither a folder nor a hub name. Try base.en or small.en.")
    repo = match["repo"] if "/" in match["repo"] or match["repo"] == LOCAL else f"openai/whisper-{match['repo']}"
    return HubModel(repo, match["revision"] or _PINNED.get(repo) or _latest_revision(repo), _FILES)


def weights(identity: str) -> Path:
    """The folder with model.bin, downloaded and converted on first use."""
    model = from_identity(identity)
    if model.repo == LOCAL and not model.folder.is_dir():
        raise SetupError(f"Whisper {identity} came from a folder that this machine lacks. Name it with `whisper=`.")
    folder = model.fetch(_prepare)
    _check_alignment_heads(folder)
    return folder
