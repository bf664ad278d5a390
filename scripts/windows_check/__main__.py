"""Install under Wine, use it as a clinic does, upgrade it, uninstall it, and say what each step found.

On Debian: apt install wine wine64 gcc-mingw-w64-x86-64-win32 xvfb xdotool pulseaudio pulseaudio-utils chromium
"""

import os
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from scripts.windows_check import page, suite
from scripts.windows_check.laptop import Laptop
from scripts.windows_check.wine import running_wine

STEPS: dict[str, Callable[[Laptop], str]] = {
    "install": Laptop.install,
    "demo": Laptop.demo,
    "analyse": Laptop.analyse,
    "cohort": Laptop.cohort,
    "models": Laptop.models,
    "recover": Laptop.recover,
    "visit": page.visit,
    "dialog": page.failed_start,
    "upgrade": Laptop.upgrade,
    "tests": suite.run_tests,
    "uninstall": Laptop.uninstall,
}


def main(
    installer: Path,
    recordings: Annotated[list[Path] | None, typer.Argument(help="To analyse. Default: the demo's sample.")] = None,
    skip: Annotated[str, typer.Option(help=f"Some of {','.join(STEPS)}.")] = "",
    work: Annotated[Path | None, typer.Option(help="An earlier run's folder, to go on with its tests.")] = None,
) -> None:
    work = (work or Path(tempfile.mkdtemp(prefix="windows-check-"))).resolve()
    os.environ["MEMVOICE_HOME"] = str(work / "linux-home")
    print(f"The logs, and Wine's drive, are kept in {work}", flush=True)
    failed = False
    with running_wine(work / "wine") as wine:
        laptop = Laptop(wine, installer.resolve(), work, recordings or [])
        for name in (name for name in STEPS if name not in skip.split(",")):
            try:
                print(f"ok      {name}: {STEPS[name](laptop)}", flush=True)
            except Exception:
                print(f"FAILED  {name}: {traceback.format_exc()}", flush=True)
                failed = True
    raise typer.Exit(int(failed))


if __name__ == "__main__":
    typer.run(main)
