"""The folder that a command writes to. Earlier results in it are set aside, never overwritten."""

import logging
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from shared.runtime.errors import InputError
from shared.runtime.places import remember
from shared.runtime.storage import move, private_folder, write_file

MODEL, RESULTS, REPORT, PREDICTIONS, PARTS = (
    "model.onnx",
    "results.json",
    "report.html",
    "predictions.csv",
    "report-files",
)
EARLIER = "earlier"
UNFINISHED = ".unfinished"  # all that a killed run can leave is in here, where `edge forget` looks


def check_out(out: Path, holds_model: bool = True) -> None:
    """Refuse, before any training, a folder that cannot take the results. `holds_model`: whether it may hold one."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    try:
        with tempfile.TemporaryDirectory(dir=nearest):
            pass
    except OSError:
        raise InputError(f"{nearest} is not a folder that can be written to. Name another with `out=`.") from None
    if not holds_model and (out / MODEL).exists():
        raise InputError(f"{out} holds a model, whose own results belong beside it. Name another folder with `out=`.")


def write_outputs(out: Path, contents: Mapping[str, bytes | str]) -> None:
    """Write all the files aside first, and only then move them in, one run at a time."""
    entries = {Path(name).parts[0] for name in contents}
    # An earlier study's predictions must not be left beside another's results.
    replaced = entries | {PREDICTIONS, PARTS} if RESULTS in entries else entries
    remember(out)
    with FileLock(private_folder(out) / ".lock"):
        with tempfile.TemporaryDirectory(dir=private_folder(out / UNFINISHED)) as scratch:
            for name, content in contents.items():
                write_file(private_folder(Path(scratch, name).parent) / Path(name).name, content)
            if (present := _files(out, replaced)) != _files(Path(scratch), entries):
                if present:
                    _set_aside(out, replaced)
                for name in entries:
                    move(Path(scratch, name), out / name)
        with suppress(OSError):
            (out / UNFINISHED).rmdir()


def _files(folder: Path, entries: Collection[str]) -> dict[Path, bytes | None]:
    paths = [
        path for name in entries if (folder / name).exists() for path in (folder / name, *(folder / name).rglob("*"))
    ]
    return {path.relative_to(folder): path.read_bytes() if path.is_file() else None for path in paths}


def _set_aside(out: Path, entries: Collection[str]) -> None:
    aside = Path(tempfile.mkdtemp(dir=private_folder(out / EARLIER), prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-"))
    # The predictions go first: they are what a spreadsheet may hold open, and then nothing has been moved.
    for name in sorted(entries, key=lambda name: name != PREDICTIONS):
        if (out / name).exists():
            move(out / name, aside / name)
    logging.getLogger("memvoice").info(f"The earlier results are now in {out / EARLIER / aside.name}.")
