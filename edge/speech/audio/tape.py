"""The audio heard so far, on disk, so that any stretch can be read again while memory stays flat."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from edge.speech.audio.files import read_blocks
from edge.speech.frames import FRAME
from shared.interview import SAMPLE_RATE

FULL_SCALE = 32768
_CHUNK = 6000  # frames


def to_int16(block: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(block * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)


class Tape:
    """A nameless file in `folder`, which goes with the process. Safe to read from several threads."""

    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - closed by `close`
        self._lock = threading.Lock()
        self._levels: list[np.ndarray] = []  # of each whole chunk that has been asked for
        self.samples = 0

    @property
    def frames(self) -> int:
        return self.samples // FRAME

    def append(self, block: np.ndarray) -> None:
        """Add 16-bit samples."""
        with self._lock:
            self._file.seek(2 * self.samples)
            self._file.write(block.tobytes())
            self.samples += len(block)

    def _read(self, start: int, end: int) -> np.ndarray:
        audio = np.zeros(end - start, np.float32)
        first = max(start, 0)
        with self._lock:
            self._file.seek(2 * first)
            held = np.frombuffer(self._file.read(2 * max(end - first, 0)), np.int16)
        audio[first - start :][: len(held)] = held / np.float32(FULL_SCALE)
        return audio

    def read(self, start: int, end: int) -> np.ndarray:
        """The float32 samples of these frames; zeros before the start and after the end."""
        return self._read(start * FRAME, end * FRAME)

    def read_seconds(self, start_s: float, end_s: float) -> np.ndarray:
        return self._read(round(start_s * SAMPLE_RATE), round(end_s * SAMPLE_RATE))

    def levels(self) -> np.ndarray:
        """Each frame's standard deviation. Asking again costs only the newer frames. For one thread at a time."""
        *whole, last = range(len(self._levels) * _CHUNK, self.frames + 1, _CHUNK)
        self._levels += [self.read(at, at + _CHUNK).reshape(-1, FRAME).std(axis=1) for at in whole]
        return np.concatenate([*self._levels, self.read(last, self.frames).reshape(-1, FRAME).std(axis=1)])

    def close(self) -> None:
        self._file.close()


@contextmanager
def taped(*files: Path) -> Iterator[Tape]:
    """These audio files, one after another."""
    with closing(Tape(files[0].parent)) as tape:
        for file in files:
            for block in read_blocks(file):
                tape.append(to_int16(block))
        yield tape
