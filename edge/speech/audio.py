"""Any recording as a stream of 16 kHz mono blocks, and such a stream as FLAC."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
import numpy as np
import soxr

from shared.interview import SAMPLE_RATE
from shared.runtime.errors import InputError
from shared.runtime.storage import replacing

MAX_AUDIO_S = 6 * 3600


def check_length(duration_s: float, source: object) -> None:
    if duration_s > MAX_AUDIO_S:
        raise InputError(f"{source} is longer than the limit of {MAX_AUDIO_S // 3600} hours. Split it into visits.")


def _decode(path: Path) -> Iterator[tuple[np.ndarray, int]]:
    """Blocks of (samples, channels) at the file's own rate."""
    # FFmpeg follows playlists to other files and hosts unless it is given an open file and no protocol.
    with (
        path.open("rb") as file,
        av.open(file, "r", options={"protocol_whitelist": "none"}, metadata_errors="ignore") as media,
    ):
        if not media.streams.audio:
            raise InputError(f"{path} has no sound track. Choose a recording with sound.")
        track = media.streams.audio[0]
        stated_s = (media.duration or 0) / av.time_base
        check_length(stated_s, path)
        to_float = av.AudioResampler(format="flt", frame_size=1 << 15)
        read_s = 0.0
        for frame in chain(media.decode(track), [None]):  # None drains the converter
            for block in to_float.resample(frame):
                read_s += block.samples / block.sample_rate
                check_length(read_s, path)
                yield block.to_ndarray().reshape(block.samples, -1), block.sample_rate
        if read_s == 0:
            raise InputError(f"{path} holds no sound. Choose another recording.")
        # Other formats only estimate their length.
        if media.format.name == "flac" and read_s < stated_s - 1:
            raise InputError(f"{path} is cut short at {read_s:.0f} s of {stated_s:.0f} s. Copy it again.")


def read_channels(path: Path, *, mix: bool = False) -> Iterator[np.ndarray]:
    """Blocks of float32 (samples, channels) at 16 kHz. `mix` first averages the channels into one."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Choose another recording.")
    resampler = None
    try:
        for block, rate in _decode(path):
            if not np.isfinite(block).all():
                raise InputError(f"{path} holds samples that are not numbers. Export it again as 16-bit WAV.")
            block = block.mean(axis=1, keepdims=True) if mix else block
            resampler = resampler or soxr.ResampleStream(rate, SAMPLE_RATE, block.shape[1])
            yield block if rate == SAMPLE_RATE else resampler.resample_chunk(block)
    except InputError:
        raise
    except (av.FFmpegError, ValueError, OSError):
        raise InputError(
            f"{path} can't be decoded as audio. Use an intact wav, flac, mp3, m4a, ogg or video."
        ) from None
    if resampler and rate != SAMPLE_RATE:
        yield resampler.resample_chunk(block[:0], last=True)


def read_blocks(path: Path) -> Iterator[np.ndarray]:
    """Blocks of float32 mono samples at 16 kHz."""
    return (block[:, 0] for block in read_channels(path, mix=True))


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
