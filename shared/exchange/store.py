"""Where imported models lie, and what a user means by MODEL: an installed name, a signed file or a model.onnx."""

from pathlib import Path

from shared.exchange.names import is_name
from shared.model_file import Model, load_model
from shared.runtime.errors import InputError
from shared.runtime.storage import home

SUFFIX = ".memvoice"


def models_folder() -> Path:
    return home() / "models"


def installed_path(name: str) -> Path:
    """A model is kept as the signed file that arrived, and is checked again each time that it is opened."""
    return models_folder() / f"{name}{SUFFIX}"


def installed_names() -> list[str]:
    return sorted(path.stem for path in models_folder().glob(f"*{SUFFIX}") if is_name(path.stem))


def open_named(name_or_path: str | Path) -> Model:
    path, name = Path(name_or_path), str(name_or_path).lower()
    if name in installed_names():
        if path.is_file():
            raise InputError(f"{path} is both a file here and an installed model. For the file, write its full path.")
        return _open_signed(installed_path(name), name)
    if not path.exists():
        raise InputError(f"{path} is neither a file nor an installed model. Check the path, or see `edge models list`.")
    if path.is_dir():
        return load_model(path / "model.onnx")
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    return _open_signed(path, None) if zipped or path.suffix.lower() == SUFFIX else load_model(path)


def _open_signed(path: Path, name: str | None) -> Model:
    from shared.exchange.package import read_package

    return read_package(path, name).model
