"""A recording as one array, which the product itself never needs."""

from pathlib import Path

import numpy as np

from edge.speech.audio.files import read_blocks


def read_whole(path: Path) -> np.ndarray:
    return np.concatenate(list(read_blocks(path)))
