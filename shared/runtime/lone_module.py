"""One file of a library, without the rest of it, for libraries that are slow to import and of which we need little."""

import importlib.util
from functools import cache
from pathlib import Path
from typing import Any


@cache
def lone_module(package: str, file: str) -> Any:
    """Run this file of an installed package, but not its `__init__.py`. The file must not import the package."""
    found = importlib.util.find_spec(package)
    if found is None or found.origin is None:
        raise ModuleNotFoundError(name=package)
    path = Path(found.origin).with_name(file)
    spec = importlib.util.spec_from_file_location(f"{package}_{path.stem}", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
