"""A Wine of our own, with a screen and a sound server, and with stand-ins for what Wine 8 lacks."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scripts.simulator.virtual_room import Room, virtual_room

USER = "Salle Été"  # a space and an accent, which native libraries trip over
PATIENCE_S = 1800
# Libraries written in Rust ask this for their random numbers.
BCRYPT_PRIMITIVES = """
#include <windows.h>
BOOLEAN WINAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""


class Wine:
    def __init__(self, prefix: Path, display: str, room: Room) -> None:
        self.room = room
        self.drive = prefix / "drive_c"
        self.profile = self.drive / "users" / USER
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(prefix)} | room.environment
        self.environment |= {"WINEPREFIX": str(prefix), "DISPLAY": display, "USER": USER, "LANG": "C.UTF-8"}
        self.environment |= {
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=;ucrtbase=n,b",
            "KMP_AFFINITY": "disabled",  # Wine lacks a NUMA call
            "HF_HUB_OFFLINE": "1",
        }

    def set_up(self) -> None:
        # Wine's services would inherit the first command's pipe and hold it open, so they start now and stay.
        subprocess.run(["wineserver", "--persistent"], env=self.environment, check=True)
        self.start("wineboot", stdout=subprocess.DEVNULL).wait()
        self.run("winecfg", "-v", "win10")
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-o", str(library), "-ladvapi32"]
        subprocess.run(compiler, input=BCRYPT_PRIMITIVES, text=True, check=True)

    def _spelt(self, argument: object) -> str:
        """As a Windows user would type it."""
        if not isinstance(argument, Path):
            return str(argument)
        on_drive = argument.is_relative_to(self.drive)
        return (f"C:/{argument.relative_to(self.drive)}" if on_drive else f"Z:{argument}").replace("/", "\\")

    def start(self, *command: object, **options: Any) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        arguments = ["wine", *map(self._spelt, command)]
        return subprocess.Popen(arguments, env=self.environment, errors="replace", **(pipes | options))

    def run(self, *command: object, status: int = 0) -> str:
        process = self.start(*command)
        said = process.communicate(timeout=PATIENCE_S)[0]
        assert process.returncode == status, f"{command} ended with {process.returncode}:\n{said}"
        return said

    def stop(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=False)
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=False)


@contextmanager
def running_wine(prefix: Path) -> Iterator[Wine]:
    prefix.mkdir(parents=True, exist_ok=True)
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display, virtual_room() as room:
        assert display.stdout
        wine = Wine(prefix, f":{display.stdout.readline().strip()}", room)
        try:
            wine.set_up()
            yield wine
        finally:
            wine.stop()
            display.terminate()
