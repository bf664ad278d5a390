"""Speech models in one zip archive, made on a machine that is online for a laptop that never is."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from shared.runtime.errors import InputError
from shared.runtime.hub import install_folder, model_folder, speech_models_folder
from shared.runtime.storage import decode_record, digest, replacing

FORMAT_VERSION = 1
CONTENTS = "pack.json"
MAX_BYTES = 10 * 10**9
MAX_CONTENTS_BYTES = 10**6

# A model's folder and a file of plain data within it. No part climbs out, and no kind of file is a pickle or a program.
_MEMBER = re.compile(r"(\w[\w.@-]*/)+\w[\w.-]*\.(onnx|json|txt|bin)", re.ASCII)


@dataclass(frozen=True)
class Contents:
    sha256: dict[str, str]  # of each file
    format_version: int = FORMAT_VERSION


def write_pack(folders: Sequence[Path], out: Path) -> list[str]:
    """Pack these downloaded models, and return their names."""
    if out.is_dir() or (out.exists() and not zipfile.is_zipfile(out)):
        raise InputError(f"{out} exists and is not a pack. Name a new file, such as speech-models.zip.")
    files: dict[str, Path] = {}
    for folder in folders:
        if folder.resolve() != model_folder(folder.name).resolve():
            raise InputError(f"{folder} is not a model that memvoice downloaded. Copy it to the laptop as it is.")
        files |= {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    if odd := [name for name in files if not _MEMBER.fullmatch(name)]:
        raise InputError(
            f"{files[odd[0]]} is not a kind of file that a pack may hold. Remove it, or use another model."
        )
    contents = Contents({name: digest(path) for name, path in sorted(files.items())})
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as scratch, zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
        archive.writestr(CONTENTS, msgspec.json.encode(contents))
        for name in contents.sha256:
            archive.write(files[name], name)
    return [folder.name for folder in folders]


def install_pack(path: Path, sha256: str | None = None) -> dict[str, bool]:
    """Install a pack's models once all its files have been checked. Returns, for each, whether it is new here."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**9} GB for a pack. Check the file.")
    if sha256 is not None and digest(path) != sha256.strip().lower():
        raise InputError(f"{path} does not have that SHA-256. Copy the pack again.")
    root = speech_models_folder()
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root, prefix=".") as scratch:
        try:
            _extract(path, Path(scratch))
        except (zipfile.BadZipFile, KeyError, EOFError, RuntimeError, UnicodeError):
            raise InputError(f"{path} is damaged or is not a pack from `edge models pack`. Copy it again.") from None
        fresh = {}
        for folder in sorted(Path(scratch).iterdir()):
            fresh[folder.name] = not any(model_folder(folder.name).glob("*"))
            # A copy, as a moved file would keep the scratch folder's owner-only rights on Windows.
            install_folder(model_folder(folder.name), partial(shutil.copytree, folder, dirs_exist_ok=True))
    return fresh


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if (
            any(member.compress_type != zipfile.ZIP_STORED or member.header_offset < 0 for member in members)
            or sum(member.file_size for member in members) > path.stat().st_size
            or archive.getinfo(CONTENTS).file_size > MAX_CONTENTS_BYTES
        ):
            raise zipfile.BadZipFile
        contents = decode_record(archive.read(CONTENTS), Contents, FORMAT_VERSION, path)
        if not contents.sha256 or not all(map(_MEMBER.fullmatch, contents.sha256)):
            raise zipfile.BadZipFile
        for name, expected in contents.sha256.items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            if digest(target) != expected:
                raise zipfile.BadZipFile
