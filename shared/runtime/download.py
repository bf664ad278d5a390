"""Files from the model hub, with progress, checked against its listing, and taken up again where a try stopped."""

import io
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_url, list_repo_tree
from huggingface_hub.file_download import http_get
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import build_hf_headers, disable_progress_bars, filter_repo_objects
from huggingface_hub.utils.logging import set_verbosity_error

from shared.runtime.errors import SetupError
from shared.runtime.storage import digest

NOTICE_EVERY_BYTES = 50 * 10**6

log = logging.getLogger("memvoice")


class _Growing(io.FileIO):
    """A file to append to, which tells how much it has grown."""

    def __init__(self, path: Path, grown: Callable[[int], None]) -> None:
        super().__init__(path, "ab")
        self._grown = grown

    def write(self, chunk: Any) -> int:
        self._grown(len(chunk))
        return super().write(chunk)


def download(repo: str, revision: str, patterns: Sequence[str], target: Path, arrived: Path) -> None:
    """Put the files that match into `target`. Weights gather in `arrived` first, where a later call finds them."""
    disable_progress_bars()
    set_verbosity_error()
    try:
        _download(repo, revision, patterns, target, arrived)
    except Exception as error:
        if isinstance(error, SetupError) or (isinstance(error, OSError) and error.strerror):  # a full disk, say
            raise
        raise SetupError(
            f"{repo} is not on this machine and could not be downloaded ({type(error).__name__}). Go online and try "
            "again, which keeps what has arrived; or run `edge models pack` elsewhere and `edge models unpack` here."
        ) from None


def _download(repo: str, revision: str, patterns: Sequence[str], target: Path, arrived: Path) -> None:
    listed = [entry for entry in list_repo_tree(repo, revision=revision, recursive=True) if isinstance(entry, RepoFile)]
    files = list(filter_repo_objects(listed, allow_patterns=list(patterns), key=lambda file: file.path))
    if not files or not all((target / file.path).resolve().is_relative_to(target.resolve()) for file in files):
        raise SetupError(f"The hub offers none of the files that are needed from {repo}. Check the name, or try later.")
    places = [(arrived if file.lfs else target) / file.path for file in files]
    total, done = sum(file.size for file in files), sum(place.stat().st_size for place in places if place.exists())
    log.info("Downloading %s, %.0f MB, once.", repo, total / 1e6)

    def grown(count: int) -> None:
        nonlocal done
        if (done + count) // NOTICE_EVERY_BYTES > done // NOTICE_EVERY_BYTES:
            log.info("  %.0f of %.0f MB", (done + count) / 1e6, total / 1e6)
        done += count

    for file, place in zip(files, places, strict=True):
        for path in (place, target / file.path):
            path.parent.mkdir(parents=True, exist_ok=True)
        # The hub's own downloaders delete a part that was cut off, and Whisper is one file of a gigabyte.
        with io.BufferedWriter(_Growing(place, grown)) as part:
            if part.tell() < file.size:
                url = hf_hub_url(repo, file.path, revision=revision)
                http_get(url, part, resume_size=part.tell(), headers=build_hf_headers(), expected_size=file.size)
        if file.lfs:
            if digest(place) != file.lfs.sha256:
                place.unlink()
                raise SetupError(f"{file.path} of {repo} arrived damaged. Try again.")
            shutil.copyfile(place, target / file.path)
