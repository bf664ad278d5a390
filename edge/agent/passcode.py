"""The nurse's passcode, which keeps a patient at the screen from other people's visits. Only hashes are stored."""

import secrets
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from werkzeug.security import check_password_hash, generate_password_hash

from shared.runtime.errors import InputError
from shared.runtime.storage import home, private_folder, read_record, write_record

FORMAT_VERSION = 1
SHORTEST = 4
FREE_TRIES = 5
LOCKED_S = 30.0


@dataclass(frozen=True)
class _Hashes:
    passcode: str
    reset_code: str
    format_version: int = FORMAT_VERSION


def _path() -> Path:
    return home() / "passcode.json"


def reset_passcode() -> None:
    """The page then asks for a new one. Whoever can call this can read the site's files anyway."""
    _path().unlink(missing_ok=True)


class Passcode:
    def __init__(self) -> None:
        self._trying = threading.Lock()
        self._misses, self._missed_at_s = 0, 0.0

    @property
    def is_set(self) -> bool:
        return _path().exists()

    def choose(self, passcode: str) -> str:
        """Return the code that resets it, which can't be shown again."""
        if len(passcode.strip()) < SHORTEST:
            raise InputError(f"A passcode needs at least {SHORTEST} characters.")
        digits = f"{secrets.randbelow(10**12):012}"
        private_folder(home())
        write_record(_path(), _Hashes(generate_password_hash(passcode.strip()), generate_password_hash(digits)))
        return f"{digits[:4]} {digits[4:8]} {digits[8:]}"

    def check(self, passcode: str) -> None:
        self._try(self._read().passcode, passcode.strip(), "passcode")

    def reset(self, reset_code: str) -> None:
        self._try(self._read().reset_code, "".join(filter(str.isdigit, reset_code)), "reset code")
        reset_passcode()

    def _read(self) -> _Hashes:
        return read_record(_path(), _Hashes, FORMAT_VERSION)

    def _try(self, hashed: str, typed: str, name: str) -> None:
        with self._trying:
            if self._misses >= FREE_TRIES and time.monotonic() < self._missed_at_s + LOCKED_S:
                raise InputError(f"Too many wrong tries. Wait {LOCKED_S:g} seconds.")
            if not check_password_hash(hashed, typed):
                self._misses, self._missed_at_s = self._misses + 1, time.monotonic()
                raise InputError(f"That is not the {name}.")
            self._misses = 0
