"""Which voice model a name means, and where its weights are."""

import logging
import re
import shutil
from contextlib import suppress
from pathlib import Path

from shared.interview.recipe import BUILT_IN_VOICES
from shared.runtime.errors import InputError, SetupError
from shared.runtime.hub import SEGMENTATION, HubModel
from shared.runtime.storage import digest, write_file

CAMPPLUS_NAME = "campplus"
CAMPPLUS = HubModel(
    "csukuangfj/speaker-embedding-models",
    "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    ("3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",),
)
CAMPPLUS_SHA256 = "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"
MAX_BYTES = 500 * 10**6

_FROM_FILE = re.compile(r"voice-file@([0-9a-f]{16})")
_NOT_SERVED = HubModel("no-voice-model", "1", ("not-served.txt",))


def _from_file(revision: str) -> HubModel:
    return HubModel("voice-file", revision, ("model.onnx",))


def _check_download(folder: Path) -> None:
    file = folder / CAMPPLUS.files[0]
    if not file.is_file() or digest(file) != CAMPPLUS_SHA256:
        raise SetupError("The hub's voice model is not the file that memvoice expects, so it was not kept.")


def _install(file: Path) -> str:
    """A file is known by its digest, and is kept with the downloaded models, so that a recipe alone can find it."""
    from edge.speech.voices.voice_model import check_graph

    if not file.is_file():
        raise InputError(f"There is no voice model {file}. Name an ONNX file, or give `voice_model={BUILT_IN_VOICES}`.")
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file} is over the limit of {MAX_BYTES // 10**6} MB for a voice model. Check the file.")
    sha256 = digest(file)
    model = CAMPPLUS if sha256 == CAMPPLUS_SHA256 else _from_file(sha256[:16])

    def copy(target: Path) -> None:
        check_graph(file)
        shutil.copyfile(file, target / model.files[0])

    model.install(copy)
    return model.identity


def resolve(name: str) -> str:
    """The identity, for a recipe, of `builtin`, `campplus` or an ONNX file."""
    if name.lower() in (BUILT_IN_VOICES, "built-in"):
        return BUILT_IN_VOICES
    return CAMPPLUS.identity if name.lower() == CAMPPLUS_NAME else _install(Path(name))


def settled_folder() -> Path:
    """CAM++, or the note that it was not served. The hub is asked once, and a pack carries its answer to a laptop."""
    if not CAMPPLUS.folder.is_dir() and not _NOT_SERVED.folder.is_dir():
        try:
            CAMPPLUS.fetch(_check_download)
        except (SetupError, OSError):
            with suppress(SetupError, OSError):
                SEGMENTATION.fetch()  # a machine that can't get this either has yet to go online, and settles nothing
                _NOT_SERVED.install(lambda folder: write_file(folder / _NOT_SERVED.files[0], CAMPPLUS.identity))
                logging.getLogger("memvoice").info("The hub does not serve the voice model. The built-in one is used.")
    return CAMPPLUS.folder if CAMPPLUS.folder.is_dir() else _NOT_SERVED.folder


def default() -> str:
    return CAMPPLUS.identity if settled_folder() == CAMPPLUS.folder else BUILT_IN_VOICES


def is_known(identity: str) -> bool:
    return identity in (BUILT_IN_VOICES, CAMPPLUS.identity) or bool(_FROM_FILE.fullmatch(identity))


def weights(identity: str) -> Path | None:
    """The ONNX file, downloaded first if need be. None for the built-in model, which comes with memvoice."""
    if identity == BUILT_IN_VOICES:
        return None
    if identity == CAMPPLUS.identity:
        return CAMPPLUS.fetch(_check_download) / CAMPPLUS.files[0]
    match = _FROM_FILE.fullmatch(identity)
    if not (match and (model := _from_file(match[1])).folder.is_dir()):
        raise InputError(
            f"The voice model {identity} came from a file that this machine lacks. Name it with `voice_model=`."
        )
    return model.folder / model.files[0]


def describe(identity: str) -> str:
    """One sentence on how voices are told apart."""
    if identity == CAMPPLUS.identity:
        return "Voices are told apart by the CAM++ voice model."
    if identity != BUILT_IN_VOICES:
        return f"Voices are told apart by the voice model from a file, {identity}."
    if CAMPPLUS.folder.is_dir() or not _NOT_SERVED.folder.is_dir():
        return "Voices are told apart in the built-in way, as the model's recipe or an option asks."
    return (
        "Voices are told apart in the built-in way, which errs more, as the hub did not serve the CAM++ voice model "
        f"(to ask it again, give `voice_model={CAMPPLUS_NAME}` once)."
    )
