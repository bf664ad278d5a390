"""One sound track of a file, decoded on the clock that a player shows, with what is missing from it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer

from edge.speech.audio import cut_short
from shared.interview import Event, rounded

JITTER_S = 0.1  # timestamps that a browser or a phone took from the wall clock stray this far
RESTART_S = 1.0  # a clock that goes back by more belongs to a second file, joined on
LATEST_OGG_START_S = 10.0  # a later start is a piece of a longer stream; an earlier one has lost its first pages
MOST_PADDING_BYTES = 1 << 15
_TAG = re.compile(rb"\0*(ID3|TAG|APETAGEX|LYRICSBEGIN)")


@contextmanager
def opened(path: Path, **options: str) -> Iterator[InputContainer]:
    # FFmpeg follows playlists to other files and hosts unless it is given an open file and no protocol.
    with (
        path.open("rb") as file,
        av.open(file, "r", options={"protocol_whitelist": "none", **options}, metadata_errors="ignore") as media,
    ):
        yield media


def starts_s(media: InputContainer) -> dict[int, float]:
    """The first timestamp of each sound track, by its stream's index. Phones add tracks that FFmpeg can't decode."""
    tracks, found = [track for track in media.streams.audio if track.codec_context], {}
    for packet in media.demux(tracks) if tracks else ():
        if packet.size and packet.stream.index not in found:
            start_s = max(packet.pts or 0, packet.stream.start_time or 0) * float(packet.stream.time_base or 0)
            found[packet.stream.index] = 0.0 if media.format.name == "ogg" and start_s < LATEST_OGG_START_S else start_s
        if len(found) == len(tracks):
            break
    return dict(sorted(found.items()))


def decode(path: Path, index: int, origin_s: float, from_s: float) -> Iterator[av.AudioFrame | Event]:
    """Frames, with a "dropout" in place of those that are damaged or absent, and a "gap" last if the file is cut short.

    The track starts at the timestamp `origin_s`, which is `from_s` on the clock of the events.
    """
    with opened(path) as media:
        kind = media.format.name
    with opened(path, **_options(path, kind)) as media:
        track = cast(av.AudioStream, media.streams[index])
        if track.name == "flac":  # it would play damaged frames as loud noise
            track.codec_context.options = {"err_detect": "crccheck+explode"}
        read, damaged = cut_short.Reading(), False
        for packet in read.packets(media, track):
            try:
                frames = packet.decode()
            except av.FFmpegError:
                damaged = read.ended_badly = True
                continue
            for frame in frames:
                if kind in cut_short.BARE_FORMATS:
                    lost_s = _skipped_s(path, read, packet.pos)
                else:
                    ahead_s = 0.0 if frame.time is None else frame.time - origin_s - read.clock_s
                    codec_delay = not (read.sound_s or damaged or kind == "ogg")
                    if codec_delay or ahead_s < -RESTART_S:
                        origin_s, ahead_s = origin_s + ahead_s, 0.0
                    lost_s = ahead_s if ahead_s > (0.001 if damaged else JITTER_S) else 0.0
                if lost_s := rounded(lost_s):
                    yield Event("dropout", rounded(from_s + read.clock_s), lost_s=lost_s)
                read.decoded(packet, frame.samples / frame.sample_rate, lost_s)
                damaged = False
                yield frame
        if read.sound_s and (lost_s := cut_short.missing_s(path, media, track, read)):
            yield Event("gap", rounded(from_s + read.clock_s), lost_s=rounded(lost_s))


def _options(path: Path, kind: str) -> dict[str, str]:
    if kind == "aac":  # FFmpeg's parser renumbers the bytes, which hides those that were skipped as damaged
        return {"fflags": "+noparse"}
    if kind == "wav" and (stated := cut_short.riff_bytes(path)):
        beyond = cut_short.bytes_at(path, stated, MOST_PADDING_BYTES + 1)
        if len(beyond) > MOST_PADDING_BYTES and beyond.strip(b"\0") and not _TAG.match(beyond):
            return {"ignore_length": "1"}  # a recorder that lost power wrote more than its header says
    return {}


def _skipped_s(path: Path, read: cut_short.Reading, position: int | None) -> float:
    """Bare MP3 and AAC have no timestamps, so what they lost is judged by the bytes that gave no sound."""
    if position is None or not read.sound_s or position <= read.end_byte:
        return 0.0
    skipped = cut_short.bytes_at(path, read.end_byte, position - read.end_byte)
    return 0.0 if _TAG.match(skipped) else read.seconds_in(position - read.end_byte)
