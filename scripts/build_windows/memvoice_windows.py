"""What runs on the laptop: `python -m memvoice_windows page` is the shortcut, and the installer calls the others."""
# mypy: disable-error-code="attr-defined"

import importlib
import os
import sys
import tempfile
from pathlib import Path

SITE_MODEL, SITE_KEY = "site-model.memvoice", "site-key.pub"
PYTHON = Path(sys.prefix)
LAST_RESORT = "If this goes on, run memvoice's installer again. Interviews and models are kept."
ERROR_ON_TOP = 0x10 | 0x10000 | 0x40000  # MB_ICONERROR, MB_SETFOREGROUND, MB_TOPMOST


def page() -> None:
    """`edge listen` with no console. What it would have said last in one is shown in a dialog."""
    with tempfile.TemporaryFile() as said, open(os.devnull, "w", encoding="utf-8") as sys.stdout:  # noqa: PTH123
        os.dup2(said.fileno(), 2)
        sys.stderr = open(2, "w", buffering=1, encoding="utf-8", closefd=False)  # noqa: SIM115
        sys.argv = ["edge", "listen", *sys.argv[2:]]
        try:
            from edge.cli import main

            main()
        except SystemExit as ended:
            if ended.code:
                said.seek(0)
                _show(said.read().decode(errors="replace").rpartition("Error: ")[2].strip())
            raise
        except Exception as error:
            _show(f"memvoice could not start ({type(error).__name__}).")
            raise


def install() -> None:
    """A site that has had models keeps them as they are, so that an upgrade brings back no revoked key."""
    _set_on_path(True)
    # Compiled now, or the shortcut's first click would seem to do nothing. A blocked library shows now too.
    for module in ("edge.cli", "edge.commands.serving", "edge.interviews.create"):
        importlib.import_module(module)
    if (PYTHON / SITE_MODEL).exists():
        from edge.site.installed import import_model
        from shared.exchange import keys, store

        if not store.models_folder().exists():
            keys.trust(keys.read_public_key(PYTHON / SITE_KEY))
            import_model(PYTHON / SITE_MODEL)


def uninstall() -> None:
    _set_on_path(False)


def with_entry(path: str, folder: str, present: bool) -> str:
    """A PATH with or without a folder, and all else as it was."""
    others = [entry for entry in path.split(";") if path and entry.rstrip("\\").lower() != folder.lower()]
    return ";".join([*others, folder] if present else others)


def _set_on_path(present: bool) -> None:
    """Not left to NSIS, whose strings would cut a long PATH short."""
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, with_entry(path, str(PYTHON.parent), present))


def _show(message: str) -> None:
    import ctypes

    ctypes.windll.user32.MessageBoxW(None, f"{message}\n\n{LAST_RESORT}", "memvoice", ERROR_ON_TOP)


if __name__ == "__main__":
    {"page": page, "install": install, "uninstall": uninstall}[sys.argv[1]]()
