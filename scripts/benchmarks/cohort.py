"""How well a recording is recognised in another codec: python -m scripts.benchmarks.cohort FOLDER..."""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import av
import numpy as np

from edge.cohort.same_sound import LEAST_AGREEING, RATE, Wave, agreement, low_wave
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE

# Each with its codec, its samples and bits a second, and the seconds cut from its start.
FORMS = {
    "a.mp3": ("mp3", 22050, 32000, 0.0),
    "b.m4a": ("aac", 44100, 64000, 0.333),
    "c.ogg": ("libopus", 48000, 12000, 1.0),
}


def saved_again(path: Path, target: Path) -> Path:
    codec, rate, bit_rate, cut_s = FORMS[target.name]
    audio = read_whole(path)[round(cut_s * SAMPLE_RATE) :]
    with av.open(target, "w") as media:
        track = media.add_stream(codec, rate, layout="mono", bit_rate=bit_rate)
        assert isinstance(track, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(audio[None] / 2, "flt", "mono")
        frame.sample_rate = SAMPLE_RATE
        media.mux(track.encode(frame) + track.encode(None))
    return target


def likeness(first: Wave, second: Wave) -> float:
    """The loudest quarter of the tenths of a second stands in for the words' times."""
    levels = (
        np.abs(first[: len(first) // (RATE // 10) * (RATE // 10)].astype(float)).reshape(-1, RATE // 10).mean(axis=1)
    )
    return agreement(first, second, (np.flatnonzero(levels > np.quantile(levels, 0.75)) / 10).tolist())


def main(folders: list[Path]) -> None:
    originals = {path: low_wave(path) for folder in folders for path in sorted(folder.glob("*.flac"))}
    same = []
    with tempfile.TemporaryDirectory() as scratch:
        for path, original in originals.items():
            copies = [low_wave(saved_again(path, Path(scratch) / name)) for name in FORMS]
            same += [likeness(*pair) for pair in combinations([*copies[::-1], original], 2)]
    different = [likeness(*pair) for pair in combinations(originals.values(), 2)]
    for name, found in (("copies", np.array(same)), ("different recordings", np.array(different))):
        taken = (found >= LEAST_AGREEING).sum()
        print(f"{name}: {taken} of {len(found)} pairs taken for one; agreement {found.min():.2f} to {found.max():.2f}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
