"""Pretrained speech and language models: downloaded once at a pinned revision, then read from disk alone."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from shared.runtime.errors import SetupError
from shared.runtime.storage import digest, move

BUNDLED = Path(sys.prefix) / "speech-models"  # where the Windows installer puts the models that it carries


def speech_models_folder() -> Path:
    """Holds one folder per model. It is apart from the site's store, as it holds nothing private."""
    return Path(os.environ.get("MEMVOICE_SPEECH_MODELS") or user_data_path("memvoice-speech", appauthor=False))


def _filled(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def model_folder(name: str) -> Path:
    """Where the model of this name is, or will be."""
    return BUNDLED / name if _filled(BUNDLED / name) else speech_models_folder() / name


def install_folder(folder: Path, fill: Callable[[Path], object]) -> Path:
    """A model's folder. If there is none yet, `fill` fills a fresh one, which then appears whole."""
    if _filled(folder):
        return folder
    from filelock import FileLock

    # No temporary folder: on Windows, its owner-only rights would stay with the model.
    fresh = folder.with_name(f".{folder.name}.part")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not _filled(folder):
            for leftover in (fresh, folder):
                shutil.rmtree(leftover, ignore_errors=True)
            fresh.mkdir()
            try:
                fill(fresh)
            except BaseException:
                shutil.rmtree(fresh, ignore_errors=True)
                raise
            move(fresh, folder)
    return folder


def revision_of(files: Iterable[Path]) -> str:
    """What stands for the revision of a model that came from a folder: a digest of its files."""
    return hashlib.sha256("".join(map(digest, files)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class HubModel:
    repo: str
    revision: str
    files: tuple[str, ...]

    @property
    def identity(self) -> str:
        return f"{self.repo}@{self.revision}"

    @property
    def folder(self) -> Path:
        return model_folder(self.identity.replace("/", "--"))

    def install(self, fill: Callable[[Path], None]) -> Path:
        return install_folder(self.folder, fill)

    def fetch(self, prepare: Callable[[Path], None] | None = None) -> Path:
        """The model's folder, downloaded first if need be.

        All of `files` must be on the hub, unless there is a `prepare` to judge the fresh folder and rework it in place.
        """
        arrived = self.folder.with_name(f".{self.folder.name}.download")  # outlives a failure, for the next try

        def fill(fresh: Path) -> None:
            from shared.runtime.download import download

            download(self.repo, self.revision, self.files, fresh, arrived)
            if prepare:
                prepare(fresh)
            elif lacking := [pattern for pattern in self.files if not any(fresh.glob(pattern))]:
                raise SetupError(f"The hub offers no {lacking[0]} for {self.repo}. Try again later.")

        folder = self.install(fill)
        shutil.rmtree(arrived, ignore_errors=True)
        return folder


SEGMENTATION = HubModel(
    "onnx-community/pyannote-segmentation-3.0", "733a93b6473d019a773298e08cefa686894b1854", ("onnx/model.onnx",)
)
SENTENCE_VECTORS = HubModel(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", ("onnx/model.onnx", "tokenizer.json")
)
