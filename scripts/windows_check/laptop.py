"""A clinic's laptop under Wine, and what is tried on it. Each step raises, or returns what it found."""

import csv
import math
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from edge.capture.demo import SAMPLE_AUDIO
from edge.store.folder import read_features
from scripts.build_windows.runtime import FOLDER, ROOT
from scripts.windows_check.wine import PATIENCE_S, Wine
from shared import __version__
from shared.runtime.storage import digest

Found = TypeVar("Found")
STORED = ROOT / "tests" / "stored" / "format-1" / "home"
SIGNED = ROOT / "tests" / "shared" / "stored" / "signed-1.memvoice"
WHISPER = ("--whisper", "base.en")


def until(look: Callable[[], Found | None]) -> Found:
    deadline_s = time.monotonic() + PATIENCE_S / 3
    while not (found := look()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.5)
    return found


def contents(folder: Path) -> dict[Path, str]:
    return {path: digest(path) for path in folder.rglob("*") if path.is_file()}


def differences(ours: Path, linux: Path) -> str:
    """Between the interviews of the same names in two folders, as a share of the larger value."""
    gaps = []
    for folder in sorted(path.parent for path in linux.glob("*/features.csv")):
        here, there = read_features(ours / folder.name), read_features(folder)
        assert here.keys() == there.keys()
        for name, value in there.items():
            if here[name] == value or (math.isnan(value) and math.isnan(here[name])):
                gaps.append((0.0, name))
            else:
                gap = abs(here[name] - value) / max(abs(here[name]), abs(value))
                gaps.append((math.inf if math.isnan(gap) else gap, f"{name}: {here[name]:g} against {value:g}"))
    far = sum(gap > 0.01 for gap, _ in gaps)
    return f"{far} of {len(gaps)} values are over 1% from Linux's; the furthest is {max(gaps)[1]} ({max(gaps)[0]:.2%})"


@dataclass(frozen=True)
class Laptop:
    wine: Wine
    installer: Path
    work: Path
    recordings: Sequence[Path]

    @property
    def program(self) -> Path:
        return self.wine.profile / "AppData" / "Local" / "Programs" / "memvoice"

    @property
    def home(self) -> Path:
        return self.wine.profile / "AppData" / "Local" / "memvoice"

    @property
    def shortcut(self) -> Path:
        return self.wine.profile / "Desktop" / "memvoice.lnk"

    def edge(self, *arguments: object) -> str:
        return self.wine.run(self.program / "edge.exe", *arguments)

    def on_both(self, command: str, *arguments: object) -> str:
        here, there = self.work / command, self.work / f"{command}-linux"
        self.edge(command, *arguments, "--out", here)
        linux = [str(part) for part in (Path(sys.executable).with_name("edge"), command, *arguments, "--out", there)]
        subprocess.run(linux, check=True, capture_output=True)
        return differences(here, there)

    def search_path(self) -> str:
        return self.wine.run("reg", "query", r"HKCU\Environment")

    def install(self) -> str:
        self.wine.run(self.installer, "/S")
        assert __version__ in self.edge("--version")
        assert self.shortcut.exists() and "SUBTLEX" in (self.program / "licences.txt").read_text(encoding="utf-8")
        assert r"Programs\memvoice" in self.search_path()
        size = sum(path.stat().st_size for path in self.program.rglob("*"))
        carried = self.edge("models", "list").strip()
        return f"{self.installer.stat().st_size / 1e6:.0f} MB, {size / 1e6:.0f} MB installed. {carried}"

    def demo(self) -> str:
        return self.on_both("demo")

    def analyse(self) -> str:
        folder = self.work / "recordings"
        folder.mkdir()
        for number, path in enumerate(self.recordings or [SAMPLE_AUDIO], 1):
            shutil.copyfile(path, folder / f"P{number:02}{path.suffix}")
        return self.on_both("analyse", folder, *WHISPER)

    def cohort(self) -> str:
        codes = [path.stem for path in (self.work / "recordings").iterdir()]
        sheet, table = self.work / "diagnoses.csv", self.work / "cohort.csv"
        sheet.write_text("subject,diagnosis\n" + "".join(f"{code},HC\n" for code in codes))
        self.edge("cohort", sheet, self.work / "analyse", "--keep-failed", "--out", table)
        rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
        assert {row["subject"] for row in rows} == set(codes)
        return f"a table of {len(rows)}"

    def models(self) -> str:
        self.edge("models", "trust", SIGNED.with_suffix(".pub"))
        assert "test vectors pass" in self.edge("models", "import", SIGNED)
        return "a signed model's test vectors pass"

    def recover(self) -> str:
        out = self.work / "killed"
        options = ("--input", SAMPLE_AUDIO, "--real-time", *WHISPER, "--out", out)
        with self.wine.start(self.program / "edge.exe", "listen", *options) as listening:
            assert listening.stdout and any("patient:" in line for line in listening.stdout)
            self.wine.run("taskkill", "/f", "/im", "python.exe")
        assert not any(out.glob("*/result.json"))
        self.edge("recover", "--out", out)
        assert any(out.glob("*/report.html"))
        return "a killed recording is finished"

    def upgrade(self) -> str:
        shutil.copytree(STORED, self.home, dirs_exist_ok=True)
        outdated = self.program / FOLDER / "Lib" / "site-packages" / "outdated.py"
        outdated.touch()
        before = contents(self.home)
        self.wine.run(self.installer, "/S")
        assert contents(self.home) == before and not outdated.exists()
        assert self.search_path().count(r"Programs\memvoice") == 1
        assert "UNUSABLE" not in self.edge("models", "list")
        return f"{len(before)} stored files are unchanged"

    def uninstall(self) -> str:
        before, notes = contents(self.home), self.program / "notes.txt"
        notes.touch()
        self.wine.run(self.program / "uninstall.exe", "/S")
        until(lambda: list(self.program.iterdir()) == [notes])  # it hands over to a copy of itself
        assert contents(self.home) == before and not self.shortcut.exists()
        assert "memvoice" not in self.search_path()
        return f"{len(before)} stored files are unchanged, and only the user's own file is left beside it"
