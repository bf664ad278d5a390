"""Python for Windows with memvoice in it, as a folder that runs from anywhere. micromamba and uv cache their parts."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

from shared.runtime.errors import SetupError

ROOT = Path(__file__).parents[2]
FOLDER = "memvoice-python"  # the uninstaller deletes it whole, so it has a name that nothing else would
PYTHON = "3.11"  # the version that constraints.txt is for
PYTHON_DLL = Path(f"python{PYTHON.replace('.', '')}.dll")
LIBRARIES = Path("Lib", "site-packages")
# Tcl goes with Tk. The others are large, or have paths that come near Windows' limit of 260 letters.
UNUSED_PYTHON = ("*.pdb", "__pycache__", "site-packages", "test", "idlelib", "ensurepip", "*tkinter*", "t[ck]*86t.dll")
UNUSED_LIBRARIES = ("bin", "onnx/backend/test", "wordfreq/data/*.msgpack.gz")
USED_WORD_LISTS = ("small_en.msgpack.gz", "large_en.msgpack.gz")


def call(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        raise SetupError(f"This failed, for the reason above: {' '.join(map(str, command[:5]))}")


def add_python(python: Path, scratch: Path) -> dict[str, list[Path]]:
    """conda-forge's build, which brings Microsoft's C runtimes along. Returns the licence files of its parts."""
    channel = ("--override-channels", "--channel", "conda-forge", "--platform", "win-64")
    call("micromamba", "create", "--yes", "--quiet", "--prefix", scratch, *channel, f"python={PYTHON}")
    unused = shutil.ignore_patterns(*UNUSED_PYTHON)
    for part in ("Lib", "DLLs"):
        shutil.copytree(scratch / part, python / part, ignore=unused)
    # Beside python.exe, libraries are found without an activated environment.
    for program in (*scratch.glob("Library/bin/*.dll"), *scratch.glob("*.dll"), *scratch.glob("python*.exe")):
        if not unused("", [program.name]):
            shutil.copyfile(program, python / program.name)
    # With this file, Python heeds no other Python's variables, registry keys or packages.
    (python / PYTHON_DLL.with_suffix("._pth")).write_text("Lib\nDLLs\nLib\\site-packages\n")
    parts = [json.loads(path.read_bytes()) for path in sorted(scratch.glob("conda-meta/*.json"))]
    return {
        f"{part['name']} {part['version']}: {part.get('license', '')}": sorted(
            Path(part["extracted_package_dir"]).glob("info/licenses/**/*")
        )
        for part in parts
        if part["subdir"] == "win-64"
    }


def add_wheels(python: Path, *requirements: str) -> None:
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:")
    options = ("--quiet", "--constraint", "constraints.txt", "--target", python / LIBRARIES, *windows)
    call(sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, *options, *requirements)


def add_memvoice(python: Path, scratch: Path) -> None:
    libraries = python / LIBRARIES
    add_wheels(python, "--requirement", "pyproject.toml", "--extra", "edge")
    for path in [path for pattern in UNUSED_LIBRARIES for path in libraries.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name not in USED_WORD_LISTS:
            path.unlink()
    # Unpacked and not installed, which would record where it was built.
    call(sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", scratch)
    shutil.unpack_archive(next(scratch.glob("*.whl")), libraries, "zip")
    shutil.copy(Path(__file__).with_name("memvoice_windows.py"), libraries)


def launcher(python: str) -> bytes:
    """edge.exe, made as pip makes it, but for a Python at this path from its own folder."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", 'if __name__ == "__main__":\n    from edge.cli import main\n\n    main()\n')
    return (files("distlib") / "t64.exe").read_bytes() + f"#!<launcher_dir>\\{python}\r\n".encode() + script.getvalue()
