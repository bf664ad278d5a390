"""How much sound a file lacks at its end. FFmpeg reads most formats up to a break without a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import av
from av.container import InputContainer

BARE_FORMATS = ("mp3", "aac")  # frame after frame, with no container
# Their headers state a length. For other formats, FFmpeg's is a guess from the size of the file.
STATING_FORMATS = frozenset({"aiff", "asf", "au", "flac", "matroska", "mov", "nistsphere"})
SLACK_S = 0.3  # encoders' padding
UNKNOWN_S = 1.0  # counted when a file breaks off and does not say how long it was
_LOOK_BYTES = 1 << 20
_OPEN_ENDED_BYTES = 0x7FFF0000  # a WAV that was written to a pipe states a size of about 2 or 4 GB
_XING = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})|VBRI.{6}(.{4})", re.S)


@dataclass
class Reading:
    """How far one track has been decoded."""

    clock_s: float = 0.0
    sound_s: float = 0.0  # the clock, less what was lost
    sound_bytes: int = 0
    first_byte: int = 0
    end_byte: int = 0  # of the last packet that gave sound
    last_size: int = 0
    earlier_sizes: set[int] = field(default_factory=set)
    reach_s: float = 0.0  # of any stream, the picture's too
    ended_badly: bool = False  # the last packet was incomplete
    broke_off: bool = False  # the container could be read no further

    def packets(self, media: InputContainer, track: av.AudioStream) -> Iterator[av.Packet]:
        """This track's packets, up to the end of the file or to damage that the container can't get past."""
        try:
            for packet in media.demux():
                if packet.pts is not None and packet.time_base:
                    self.reach_s = max(self.reach_s, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is track:
                    self.ended_badly = packet.is_corrupt if packet.size else self.ended_badly
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV's IndexError is for a stream that turns up in mid-file
            self.broke_off = True

    def decoded(self, packet: av.Packet, length_s: float, lost_s: float) -> None:
        self.clock_s += lost_s + length_s
        self.sound_s += length_s
        if packet.size:
            self.first_byte = self.first_byte or packet.pos or 0
            self.end_byte = max(self.end_byte, (packet.pos or 0) + packet.size)
            self.sound_bytes += packet.size
            self.earlier_sizes |= {self.last_size} - {0}
            self.last_size = packet.size

    def seconds_in(self, byte_count: int) -> float:
        return byte_count * self.sound_s / max(self.sound_bytes, 1)


def bytes_at(path: Path, position: int, count: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(position, 0))
        return file.read(min(count + min(position, 0), _LOOK_BYTES))


def missing_s(path: Path, media: InputContainer, track: av.AudioStream, read: Reading) -> float:
    """What should follow the last sound that was decoded."""
    kind, size = media.format.name.split(",")[0], path.stat().st_size
    if kind in STATING_FORMATS or (kind == "mp3" and _counts_its_frames(path, size, read)):
        if track.duration and track.time_base and kind not in ("matroska", "asf"):  # these state only the file's
            short_s = float(track.duration * track.time_base) - read.clock_s
        else:
            short_s = (media.duration or 0) / av.time_base - read.reach_s
    elif kind == "wav":
        short_s = read.seconds_in(riff_bytes(path) - size)
    elif read.broke_off:
        short_s = max(read.seconds_in(size - read.end_byte), UNKNOWN_S)
    else:
        short_s = UNKNOWN_S if _stops_midway(path, kind, size, read) else 0.0
    return short_s if short_s > SLACK_S else 0.0


def _counts_its_frames(path: Path, size: int, read: Reading) -> bool:
    """Whether an MP3 opens with a frame that describes the whole file, and not just the first of two joined ones."""
    found = _XING.search(bytes_at(path, read.first_byte - 1500, 1500))
    return bool(found and size - read.first_byte < 1.05 * int.from_bytes(found[1] or found[2]))


def riff_bytes(path: Path) -> int:
    """The size that a WAV says it has, or 0."""
    head = bytes_at(path, 0, 28)
    if head.startswith(b"RF64"):
        return int.from_bytes(head[20:], "little") + 8
    stated = int.from_bytes(head[4:8], "little")
    return stated + 8 if head.startswith(b"RIFF") and stated < _OPEN_ENDED_BYTES else 0


def _stops_midway(path: Path, kind: str, size: int, read: Reading) -> bool:
    if kind == "ogg":  # the last page is marked as the last, and lists the lengths of its parts
        page = bytes_at(path, size - _LOOK_BYTES, _LOOK_BYTES).rpartition(b"OggS\0")[2]
        return len(page) < 22 or not page[0] & 4 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    if kind in BARE_FORMATS:  # a frame begins and gives no sound or, where all are of one size, is too small
        usual = min(read.earlier_sizes, default=0)
        stunted = read.earlier_sizes <= {usual, usual + 1} and read.last_size < usual - 1
        return stunted or bool(re.match(rb"\xff[\xe0-\xfe]", bytes_at(path, read.end_byte, 2)))
    return read.ended_badly
