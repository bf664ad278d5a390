"""The folder that a command writes to. Earlier results in it are set aside, never overwritten."""

import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from shared.runtime.command import say
from shared.runtime.errors import InputError
from shared.runtime.storage import private_folder, write_file

MODEL, RESULTS, REPORT = "model.onnx", "results.json", "report.html"
EARLIER = "earlier"


def check_out(out: Path, holds_model: bool = True) -> None:
    """Refuse, before any training, a folder that cannot take the results. `holds_model`: whether it may hold one."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    try:
        with tempfile.TemporaryDirectory(dir=nearest):
            pass
    except OSError:
        raise InputError(f"{nearest} is not a folder that can be written to. Name another with --out.") from None
    if not holds_model and (out / MODEL).exists():
        raise InputError(f"{out} holds a model, whose own results belong beside it. Name another folder with --out.")


def write_outputs(out: Path, contents: Mapping[str, bytes | str]) -> None:
    """Write all the files aside first, and only then move them in, one run at a time."""
    private_folder(out)
    with tempfile.TemporaryDirectory(dir=out, prefix=".") as scratch:
        fresh = {name: Path(scratch, name) for name in contents}
        for name, content in contents.items():
            write_file(fresh[name], content)
        with FileLock(out / ".lock"):
            present = [out / name for name in contents if (out / name).exists()]
            if any(not path.is_file() or path.read_bytes() != fresh[path.name].read_bytes() for path in present):
                prefix = f"{datetime.now():%Y-%m-%d-%H%M%S}-"
                aside = Path(tempfile.mkdtemp(dir=private_folder(out / EARLIER), prefix=prefix))
                for path in present:
                    path.rename(aside / path.name)
                say(f"The earlier results are now in {out / EARLIER / aside.name}.")
            for name, path in fresh.items():
                path.replace(out / name)
