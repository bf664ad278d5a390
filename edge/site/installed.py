"""The models that this site has installed, and which of them is its default."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from shared.exchange.names import plain_name
from shared.exchange.store import installed_names, installed_path, models_folder, open_named
from shared.model_file import Model
from shared.model_file.standing import track_record, why_no_score
from shared.runtime.errors import InputError
from shared.runtime.storage import private_folder, read_record, write_file, write_record

if TYPE_CHECKING:
    from shared.exchange.package import Package

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Defaults:
    current: str | None = None
    earlier: tuple[str, ...] = ()  # the latest last
    format_version: int = FORMAT_VERSION


def find_model(name_or_path: str | Path | None) -> Model | None:
    """An installed model or a model file. None asks for the site's default, which is never a simulated one."""
    if name_or_path is not None:
        return open_named(name_or_path)
    name = read_defaults().current
    model = read_installed(name).model if name else None
    return None if model is None or model.info.simulated else model


def read_defaults() -> Defaults:
    path = models_folder() / "default.json"
    return read_record(path, Defaults, FORMAT_VERSION) if path.exists() else Defaults()


def read_installed(name: str) -> Package:
    from shared.exchange.package import read_package

    name = _installed(name)
    return read_package(installed_path(name), name)


def summary(name: str) -> str:
    """One line about an installed model, or about why it cannot be used."""
    try:
        package = read_installed(name)
    except InputError as error:
        return f"UNUSABLE: {error}"
    info = package.model.info
    kind = info.target.name if info.target else "/".join(info.classes)
    marks = {"SIMULATED": info.simulated, "tables only": info.recipe is None, "SCORES NO ONE": why_no_score(info)}
    origin = f"from {package.signer.name}, {package.manifest.exported}"
    return "; ".join([*(mark for mark, holds in marks.items() if holds), kind, track_record(info), origin])


def import_model(path: Path, name: str | None = None, *, as_default: bool = True) -> tuple[str, Package]:
    """Check a signed file and install it. Nothing changes unless every check passes, and no model is replaced.

    It becomes the default only if it learnt from real interviews, and one that may score no one displaces no other.
    Returns the name that it has here.
    """
    from edge.site.settings import check_measurable
    from shared.exchange import envelope
    from shared.exchange.keys import trusted_keys
    from shared.exchange.package import open_package

    content = envelope.read_bytes(path)
    package = open_package(content, trusted_keys(), path)
    info = package.model.info
    if info.recipe is not None:
        check_measurable(info)
    wanted = plain_name(name or package.manifest.name)
    with _lock():
        defaults = read_defaults()
        names = chain([wanted], (f"{wanted[:58]}-{number}" for number in count(2)))
        name = next(n for n in names if not installed_path(n).exists() or installed_path(n).read_bytes() == content)
        write_file(installed_path(name), content)
        displaces = defaults.current is not None and why_no_score(info) is not None
        if as_default and info.recipe is not None and not info.simulated and not displaces:
            _switch(defaults, name)
    return name, package


def use(name: str | None) -> None:
    """Make an installed model the default, or with None have no default."""
    with _lock():
        if name is not None:
            name = _installed(name)
            _check_usable(name)
        _switch(read_defaults(), name)


def use_previous() -> str:
    """Go back to the model that was the default before this one. Asked again, it goes further back."""
    with _lock():
        earlier = read_defaults().earlier
        if not earlier:
            raise InputError("No earlier model has been the default. Choose one from `edge models list`.")
        _check_usable(earlier[-1])
        _write(Defaults(earlier[-1], earlier[:-1]))
    return earlier[-1]


def remove(name: str) -> None:
    """Removing the default leaves none: an older model takes over only when someone asks for it."""
    with _lock():
        name = _installed(name)
        _retire([name])
        installed_path(name).unlink()


def revoke_key(key_name: str) -> list[str]:
    """Stop trusting a key. Returns the installed models that it signed, which can no longer be used."""
    from shared.exchange import envelope, keys

    with _lock():
        revoked = [key.raw for key in keys.trusted_keys() if key.name == plain_name(key_name)]
        signed = [n for n in installed_names() if envelope.claimed_key(installed_path(n).read_bytes()) in revoked]
        _retire(signed)
        keys.revoke(key_name)
    return signed


def _check_usable(name: str) -> None:
    from edge.site.settings import check_measurable

    info = read_installed(name).model.info
    if info.simulated:
        raise InputError(
            f"{name} was trained on simulated data, so it cannot be the default. To try it, give `model={name}`."
        )
    if info.recipe is not None:
        check_measurable(info)


def _installed(name: str) -> str:
    if plain_name(name) not in installed_names():
        raise InputError(f"No model named {name} is installed. See `edge models list`.")
    return plain_name(name)


def _switch(defaults: Defaults, name: str | None) -> None:
    earlier = (*defaults.earlier, defaults.current)
    _write(Defaults(name, tuple(other for other in earlier if other and other != name)))


def _retire(names: list[str]) -> None:
    defaults = read_defaults()
    current = None if defaults.current in names else defaults.current
    _write(Defaults(current, tuple(name for name in defaults.earlier if name not in names)))


def _write(defaults: Defaults) -> None:
    write_record(models_folder() / "default.json", defaults)


def _lock() -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(private_folder(models_folder()) / ".lock")
