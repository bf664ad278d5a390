"""Any recording as a stream of 16 kHz mono blocks and of what it lost, and such a stream as FLAC."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
import soxr

from edge.speech.audio.mixing import mixed, side_by_side
from edge.speech.audio.track import decode, opened, starts_s
from shared.interview import SAMPLE_RATE, Event
from shared.runtime.errors import InputError
from shared.runtime.storage import replacing

MAX_AUDIO_S = 6 * 3600
BLOCK = 1 << 15  # samples


def check_length(duration_s: float, source: object) -> None:
    if duration_s > MAX_AUDIO_S:
        raise InputError(f"{source} is longer than the limit of {MAX_AUDIO_S // 3600} hours. Split it into visits.")


def read_recording(path: Path) -> Iterator[np.ndarray | Event]:
    """All of a file's sound as float32 mono blocks at 16 kHz, with an event for each stretch that is missing.

    Silence stands in for a damaged stretch, so that later times are those that a player shows.
    """
    for item in mixed(read_channels(path)):
        if isinstance(item, Event) and item.kind == "gap":
            logging.getLogger("memvoice").warning(
                "%s is cut short at %.0f s. Copy it again if you can.", path, item.at_s
            )
        yield item


def read_blocks(path: Path) -> Iterator[np.ndarray]:
    """Float32 mono blocks at 16 kHz, from a file that must be whole."""
    for item in mixed(read_channels(path)):
        if isinstance(item, Event):
            raise InputError(f"{path} is damaged or cut short at {item.at_s:.0f} s. Copy it again.")
        yield item


def read_channels(path: Path) -> Iterator[np.ndarray | Event]:
    """Blocks of (samples, channels) at 16 kHz, and events. In a file of several tracks, each is one channel."""
    if not path.is_file():
        what = f"{path} is a folder, a pipe or a device" if path.exists() else f"There is no file {path}"
        raise InputError(f"{what}. Check the path.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Choose another recording.")
    samples = 0
    try:
        tracks = _tracks(path)
        for item in tracks[0] if len(tracks) == 1 else side_by_side([mixed(each) for each in tracks]):
            if isinstance(item, Event):
                check_length(item.at_s + item.lost_s * (item.kind == "dropout"), path)
                yield replace(item, at_s=samples * 1000 // SAMPLE_RATE / 1000) if item.kind == "gap" else item
            elif len(item):
                samples += len(item)
                check_length(samples / SAMPLE_RATE, path)
                yield item
    except InputError:
        raise
    except PermissionError:
        raise InputError(f"{path} cannot be opened. Close it in other programs, and check who may read it.") from None
    except (av.FFmpegError, ValueError, OSError):
        raise InputError(
            f"{path} can't be decoded as audio. Copy it again, or use an intact wav, flac, mp3, m4a, ogg or video."
        ) from None
    if not samples:
        raise InputError(f"{path} holds no sound that can be decoded. Choose another recording.")


def _tracks(path: Path) -> list[Iterator[np.ndarray | Event]]:
    with opened(path) as media:
        if not media.streams.audio:
            raise InputError(f"{path} has no sound track. Choose a recording with sound.")
        check_length((media.duration or 0) / av.time_base, path)
        first_s = starts_s(media)
    return [_track(path, index, start_s, start_s - min(first_s.values())) for index, start_s in first_s.items()]


def _track(path: Path, index: int, origin_s: float, from_s: float) -> Iterator[np.ndarray | Event]:
    def form(item: av.AudioFrame | Event) -> object:
        return item if isinstance(item, Event) else (item.sample_rate, item.layout.name, item.format.name)

    yield from _silence(from_s)
    for key, frames in groupby(decode(path, index, origin_s, from_s), form):  # joined files can differ in form
        if not isinstance(key, Event):
            yield from _resampled(frames, path)
            continue
        yield key
        if key.kind == "dropout":
            yield from _silence(key.lost_s)


def _silence(length_s: float) -> Iterator[np.ndarray]:
    for left in range(round(length_s * SAMPLE_RATE), 0, -BLOCK):
        yield np.zeros((min(left, BLOCK), 1), np.float32)


def _resampled(frames: Iterable, path: Path) -> Iterator[np.ndarray]:
    to_float, resampler = av.AudioResampler(format="flt", frame_size=BLOCK), None
    for frame in chain(frames, [None]):  # None drains the converter
        for converted in to_float.resample(frame):
            block, rate = converted.to_ndarray().reshape(converted.samples, -1), converted.sample_rate
            if not np.isfinite(block).all():
                raise InputError(f"{path} holds samples that are not numbers. Export it again as 16-bit WAV.")
            if rate != SAMPLE_RATE:
                # In double precision, so that every system gives the same samples.
                resampler = resampler or soxr.ResampleStream(rate, SAMPLE_RATE, block.shape[1], quality="VHQ")
            yield resampler.resample_chunk(block) if resampler else block
    if resampler:
        yield resampler.resample_chunk(block[:0], last=True)


@contextmanager
def flac_writer(path: Path) -> Iterator[Callable[[np.ndarray], None]]:
    """Yield a function that takes 16-bit blocks. The file appears when whole; a full disk raises OSError."""
    with replacing(path) as scratch, scratch.open("w+b") as file, av.open(file, "w", format="flac") as container:
        track = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono", format="s16")

        def write(samples: np.ndarray) -> None:
            if len(samples):
                frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
                frame.sample_rate = SAMPLE_RATE
                container.mux(track.encode(frame))

        yield write
        container.mux(track.encode(None))
