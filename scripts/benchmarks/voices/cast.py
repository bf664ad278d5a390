"""Which voices the built-in model is fitted on, which the thresholds are tuned on, and which are set aside."""

from pathlib import Path
from typing import Literal

import numpy as np

Part = Literal["fit", "tune", "aside"]

FLITE = ("slt", "rms", "awb", "kal16")  # the other synthetic voices are Piper's
SYNTHETIC: dict[Part, tuple[str, ...]] = {
    "tune": ("ljspeech", "john", "kristin", "norman"),
    "aside": ("cori", "bryce", *FLITE),
}
_TUNING_READERS = 18


def readers(data: Path, part: Part) -> list[Path]:
    """Files of `voices`, each a reader's one clip."""
    files = sorted((data / "voices").glob("*.flac"))
    order = np.random.default_rng(0).permutation(len(files))
    third = (len(files) + 2) // 3
    parts = dict(zip(("aside", "tune", "fit"), np.split(order, [third, third + _TUNING_READERS]), strict=True))
    return [files[index] for index in sorted(parts[part])]


def every_third(paths: list[Path], part: Part) -> list[Path]:
    """For the smaller sets, on which nothing is fitted."""
    return [path for index, path in enumerate(sorted(paths)) if (index % 3 == 1) == (part == "aside")]
