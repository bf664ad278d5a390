"""Real speech with its voice source replaced: the same mouth, whispering, hoarse or creaky."""

import numpy as np
from scipy import linalg, signal

from shared.interview import SAMPLE_RATE

ORDER, LENGTH = 18, 480


def revoiced(speech: np.ndarray, source: np.ndarray) -> np.ndarray:
    """`source` through each frame's linear-prediction filter, at the frame's own level."""
    out, taper = np.zeros(len(speech)), signal.windows.hann(LENGTH, sym=False)
    for start in range(LENGTH, len(speech) - LENGTH, LENGTH // 2):
        frame = speech[start : start + LENGTH] * taper
        lags = np.correlate(frame, frame, "full")[LENGTH - 1 : LENGTH + ORDER] + np.r_[1e-9, np.zeros(ORDER)]
        mouth = np.r_[1, -linalg.solve_toeplitz(lags[:-1], lags[1:])]
        made = signal.lfilter([1], mouth, source[start - LENGTH : start + LENGTH])[LENGTH:] * taper
        out[start : start + LENGTH] += made * frame.std() / (made.std() + 1e-12)
    return out


def whispered(speech: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return revoiced(speech, rng.normal(size=len(speech)))


def rough(speech: np.ndarray, pitch_hz: float, jitter: float, noise_db: float, rng: np.random.Generator) -> np.ndarray:
    """Uneven pulses, with breath `noise_db` against them."""
    at = np.cumsum(SAMPLE_RATE / pitch_hz * (1 + rng.normal(0, jitter, len(speech) // 20))).astype(int)
    pulses = np.zeros(len(speech))
    pulses[at[at < len(speech)]] = rng.lognormal(0, 0.15, (at < len(speech)).sum())
    return revoiced(speech, pulses + rng.normal(0, pulses.std() * 10 ** (noise_db / 20), len(speech)))
