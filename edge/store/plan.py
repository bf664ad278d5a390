"""An interview's folder while it is recorded: `spool/` holds all that is needed to finish it after any fault."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from edge.store.folder import RESULT, SPOOL
from shared.interview import Visit
from shared.interview.recipe import BUILT_IN_VOICES
from shared.interview.script import Script
from shared.runtime.errors import InputError, SetupError
from shared.runtime.storage import read_record

FORMAT_VERSION = 2
PLAN = f"{SPOOL}/plan.json"
STREAM = f"{SPOOL}/stream.bin"
MODEL = f"{SPOOL}/model.onnx"
MB_PER_HOUR = 420  # the spool, the pipeline's own copy and the FLAC file
LEAST_FREE_MB = MB_PER_HOUR // 2


@dataclass(frozen=True)
class Plan:
    """Who is interviewed, and how they are to be measured. It names no file outside the folder."""

    visit: Visit
    script: Script
    whisper: str
    diariser: str | None = None
    speakers: int | None = None
    model_name: str | None = None
    file_name: str | None = None  # what it says of the task, for a recording that stands in for the microphone
    voice_model: str = BUILT_IN_VOICES
    format_version: int = FORMAT_VERSION


def read_plan(folder: Path) -> Plan:
    return read_record(folder / PLAN, Plan, FORMAT_VERSION)


def unfinished(out: Path) -> list[Path]:
    """Interviews that are being recorded, or were cut short."""
    return sorted(path.parent.parent for path in out.glob(f"*/{PLAN}"))


def _lock(folder: Path) -> FileLock:
    """The operating system lets go of it when its holder dies."""
    return FileLock(folder / SPOOL / "lock", timeout=0, mode=0o600, thread_local=False)


def in_use(folder: Path) -> bool:
    if not (folder / PLAN).exists():
        return False
    try:
        with _lock(folder):
            return False
    except Timeout:
        return True


def cut_short(out: Path) -> list[Path]:
    return [folder for folder in unfinished(out) if not in_use(folder)]


def free_mb(out: Path) -> int:
    existing = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    return shutil.disk_usage(existing).free // 10**6


def check_space(out: Path) -> None:
    if (free := free_mb(out)) < LEAST_FREE_MB:
        raise SetupError(f"Only {free} MB are free for {out}. Free at least {LEAST_FREE_MB} MB before recording.")


class Claim:
    """The sole right to write an unfinished interview."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = _lock(folder)
        try:
            self._lock.acquire(timeout=0.5)  # `in_use` holds it for an instant
        except Timeout:
            raise InputError(f"{folder} is still being recorded or finished. Let that run end first.") from None

    def release(self) -> None:
        """Let go. The spool goes too, but only once the interview has its result."""
        done = (self.folder / RESULT).exists()
        if done:
            (self.folder / STREAM).unlink(missing_ok=True)
            (self.folder / PLAN).unlink(missing_ok=True)
        self._lock.release()
        if done:
            shutil.rmtree(self.folder / SPOOL, ignore_errors=True)

    def delete(self) -> None:
        self._lock.release()
        shutil.rmtree(self.folder)
