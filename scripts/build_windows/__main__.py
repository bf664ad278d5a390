"""Build DIR/memvoice-VERSION-setup.exe. Needs the `edge` and `dev` extras, micromamba and NSIS."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from scripts.build_windows import contents, licences, pictures, runtime
from shared import __version__
from shared.runtime.command import run, say
from shared.runtime.errors import SetupError
from shared.runtime.storage import digest, replacing

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command(help=__doc__)
def build(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the installer goes.")] = Path("dist"),
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A signed model to carry, whose key this machine trusts.")
    ] = None,
    voice_model: Annotated[str | None, typer.Option(metavar="FILE", help="A voice model to carry.")] = None,
    compress: Annotated[bool, typer.Option(help="Without, it is larger, and quick to build.")] = True,
) -> None:
    if lacking := [program for program in ("micromamba", "makensis") if not shutil.which(program)]:
        raise SetupError(f"{lacking[0]} is not on the PATH. Install it: makensis comes with NSIS.")
    installer = out / f"memvoice-{__version__}-setup.exe"
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        python = stage / runtime.FOLDER
        say("Gathering the models, Python and the libraries.")
        recipe = contents.add_site_model(python, model) if model else None
        contents.add_speech_models(python, recipe, voice_model)
        notices = runtime.add_python(python, stage / "conda")
        runtime.add_memvoice(python, stage / "wheel")
        (stage / "edge.exe").write_bytes(runtime.launcher(f"{runtime.FOLDER}\\python.exe"))
        (stage / "licences.txt").write_text(licences.gather(python, notices), encoding="utf-8-sig", newline="\r\n")
        pictures.draw_pictures(stage)
        say("Packing.")
        with replacing(installer) as part:
            values = {"VERSION": __version__, "STAGE": stage, "PYTHON": runtime.FOLDER, "OUT": part.resolve()}
            values |= {"PYTHON_DLL": runtime.PYTHON_DLL, "COMPRESS": "auto" if compress else "off"}
            defines = [f"-D{name}={value}" for name, value in values.items()]
            runtime.call("makensis", "-V2", "-WX", *defines, Path(__file__).with_name("installer.nsi"))
            part.chmod(0o644)
    say(f"{installer.stat().st_size / 1e6:.0f} MB, SHA-256 {digest(installer)}")
    print(installer)


if __name__ == "__main__":
    run(app, extra="edge,dev")
