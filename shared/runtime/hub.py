"""Pretrained speech and language models: downloaded once at a pinned revision, then read from disk alone."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from shared.runtime.errors import SetupError
from shared.runtime.storage import digest


def speech_models_folder() -> Path:
    """Holds one folder per model. It is apart from the site's store, as it holds nothing private."""
    return Path(os.environ.get("MEMVOICE_SPEECH_MODELS") or user_data_path("memvoice-speech", appauthor=False))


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
        return speech_models_folder() / self.identity.replace("/", "--")

    def install(self, fill: Callable[[Path], None]) -> Path:
        """The model's folder. If there is none yet, `fill` fills a fresh one, which then appears whole."""
        if not self.folder.is_dir():
            from filelock import FileLock

            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with (
                FileLock(f"{self.folder}.lock"),
                tempfile.TemporaryDirectory(".part", ".", self.folder.parent) as scratch,
            ):
                if not self.folder.is_dir():
                    fresh = Path(scratch) / "model"
                    fresh.mkdir()
                    fill(fresh)
                    fresh.rename(self.folder)
        return self.folder

    def fetch(self, prepare: Callable[[Path], None] | None = None) -> Path:
        """The model's folder, downloaded first if need be. `prepare` may rework a fresh download in place."""

        def fill(fresh: Path) -> None:
            self._download(fresh)
            if prepare:
                prepare(fresh)

        return self.install(fill)

    def _download(self, target: Path) -> None:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import disable_progress_bars
        from huggingface_hub.utils.logging import set_verbosity_error

        logging.getLogger("memvoice").info("Downloading %s, once.", self.repo)
        disable_progress_bars()
        set_verbosity_error()
        try:
            snapshot_download(self.repo, revision=self.revision, allow_patterns=list(self.files), local_dir=target)
        except Exception as error:
            raise SetupError(
                f"{self.repo} is not on this machine and could not be downloaded ({type(error).__name__}). "
                "Go online once, or run `edge models pack` elsewhere and `edge models unpack` here."
            ) from None
        shutil.rmtree(target / ".cache", ignore_errors=True)


SEGMENTATION = HubModel(
    "onnx-community/pyannote-segmentation-3.0", "733a93b6473d019a773298e08cefa686894b1854", ("onnx/model.onnx",)
)
SENTENCE_VECTORS = HubModel(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", ("onnx/model.onnx", "tokenizer.json")
)
