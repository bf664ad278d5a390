"""The spool: an append-only file of audio and events, which is all that joins the recorder to the pipeline.

Each frame is a mark, its length, its CRC-32 and one MessagePack value: 16 kHz float32 samples, an event, or nil
at the end.
A frame that a crash cut short, or that the disk damaged, fails its check and is left out.
"""

import mmap
import os
import struct
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np

from shared.interview import SAMPLE_RATE, Event, rounded

MARK = b"mvSP"
HEADER = struct.Struct("<4sII")
SAMPLE_BYTES = 4
LARGEST_FRAME_BYTES = 2**24
POLL_S = 0.03
END = None

Item = np.ndarray | Event
_decoder = msgspec.msgpack.Decoder(bytes | Event | None)


class Spool:
    """The writing end. When the disk refuses a frame, `OSError` is raised and the frame waits for the next write."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._file = path.open("ab", buffering=0)
        self._unwritten = bytearray()
        self._closing = threading.Lock()
        self.samples = 0

    def write(self, item: Item | None) -> None:
        if isinstance(item, np.ndarray):
            self.samples += len(item)
        payload = msgspec.msgpack.encode(item.astype("<f4").tobytes() if isinstance(item, np.ndarray) else item)
        self._unwritten += HEADER.pack(MARK, len(payload), zlib.crc32(payload)) + payload
        self.flush()

    def flush(self) -> None:
        """Hand all frames to the operating system, which keeps them even if this process is killed."""
        while self._unwritten:
            del self._unwritten[: self._file.write(bytes(self._unwritten))]

    def sync(self) -> None:
        """Keep them through a power cut too."""
        with self._closing:
            if not self._file.closed:
                os.fsync(self._file.fileno())

    def end(self) -> None:
        """Tell the reader that nothing follows, and close."""
        try:
            self.write(END)
        finally:
            self.close()

    def close(self) -> None:
        with self._closing:
            self._file.close()


def wait_for_recorder() -> None:
    time.sleep(POLL_S)


def read_spool(path: Path, wait: Callable[[], None] | None = None) -> Generator[Item, None, None]:
    """The stream for the speech stages. If the spool is still being written, `wait` is called until it ends."""
    with path.open("rb", buffering=0) as file:
        yield from in_order(_frames(file, wait))


def _frames(file: BinaryIO, wait: Callable[[], None] | None) -> Iterator[Item]:
    samples = 0
    while True:
        if (payload := _next_payload(file)) is not None:
            value = _decoder.decode(payload)
            if value is END:
                return
            if isinstance(value, bytes):
                samples += len(value) // SAMPLE_BYTES
                yield np.frombuffer(value, "<f4").copy()
            else:
                yield value
        elif wait:
            wait()
        elif skipped := _skip_damage(file):
            lost = skipped // SAMPLE_BYTES
            yield Event("dropout", rounded(samples / SAMPLE_RATE), lost_s=rounded(lost / SAMPLE_RATE))
            samples += lost
            yield np.zeros(lost, np.float32)  # so that later events still fit the audio
        else:
            return


def _next_payload(file: BinaryIO) -> bytes | None:
    start = file.tell()
    header = file.read(HEADER.size)
    if len(header) == HEADER.size:
        mark, length, checksum = HEADER.unpack(header)
        if mark == MARK and 0 < length <= LARGEST_FRAME_BYTES and zlib.crc32(payload := file.read(length)) == checksum:
            return payload
    file.seek(start)
    return None


def _skip_damage(file: BinaryIO) -> int:
    """Move to the next frame, and return the bytes passed over. Return 0 if there is none."""
    start = file.tell()
    if not file.read(1):
        return 0
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        found = content.find(MARK, start + 1)
    return file.seek(found) - start if found > 0 else 0


def in_order(items: Iterable[Item]) -> Iterator[Item]:
    """Put each event before the audio that follows its time.

    Just when the agent's voice reached the microphone is known only once it has been heard. So the recorder writes a
    cautious "agent_start" before playing, and the exact one with "agent_stop" afterwards. Audio waits in between.
    """
    start: Event | None = None
    events: list[Event] = []
    blocks: list[np.ndarray] = []
    samples = 0
    for item in items:
        if isinstance(item, np.ndarray):
            samples += len(item)
            blocks.append(item)
        elif item.kind == "agent_start":
            start = item
        else:
            events.append(item)
        if start and not (isinstance(item, Event) and item.kind == "agent_stop"):
            continue
        yield from _by_time(start, events)
        yield from blocks
        start, events, blocks = None, [], []
    if start:  # the recording broke off while the agent spoke
        yield from _by_time(start, [*events, Event("agent_stop", rounded(samples / SAMPLE_RATE), start.question)])
        yield from blocks


def _by_time(start: Event | None, events: list[Event]) -> list[Event]:
    return sorted([start, *events] if start else events, key=lambda event: (event.at_s, event.kind == "timer_start"))
