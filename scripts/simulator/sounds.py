"""Made-up rooms and noises, from a seeded generator."""

import numpy as np
from scipy import signal

from shared.interview import SAMPLE_RATE


def at_level(sound: np.ndarray, level_db: float) -> np.ndarray:
    return sound * 10 ** (level_db / 20) / np.sqrt(np.mean(sound**2))


def _band(sound: np.ndarray, low_hz: float, high_hz: float) -> np.ndarray:
    return signal.sosfilt(signal.butter(2, [low_hz, high_hz], "band", fs=SAMPLE_RATE, output="sos"), sound)


def fan(samples: int, rng: np.random.Generator) -> np.ndarray:
    """Low rushing air, a little hiss and the hum of blades."""
    hum = np.sin(2 * np.pi * rng.uniform(90, 140) * np.arange(samples) / SAMPLE_RATE)
    air = at_level(_band(rng.normal(size=samples), 60, 700), 0)
    return air + 0.25 * rng.normal(size=samples) + 0.3 * hum


def cough(rng: np.random.Generator) -> np.ndarray:
    """One to three bursts of turbulence, each with a short voiced tail."""
    time_s = np.arange(int(0.4 * SAMPLE_RATE)) / SAMPLE_RATE
    bursts = []
    for _ in range(rng.integers(1, 4)):
        burst = at_level(_band(rng.normal(size=len(time_s)), 300, rng.uniform(1500, 4000)), 0) * np.exp(-time_s / 0.06)
        voice = _band(signal.sawtooth(2 * np.pi * rng.uniform(180, 320) * time_s), 300, 1200)
        bursts.append(burst + 0.5 * voice * np.exp(-(((time_s - 0.2) / 0.04) ** 2)))
    return np.concatenate(bursts)


def tone(rng: np.random.Generator) -> np.ndarray:
    samples = int(rng.uniform(0.2, 1.5) * SAMPLE_RATE)
    return np.sin(2 * np.pi * rng.uniform(200, 2000) * np.arange(samples) / SAMPLE_RATE) * signal.windows.tukey(
        samples, 0.1
    )


def room(reverberation_s: float, direct_db: float, rng: np.random.Generator) -> np.ndarray:
    """An impulse response whose direct sound is `direct_db` above its tail."""
    time_s = np.arange(int(reverberation_s * SAMPLE_RATE)) / SAMPLE_RATE
    response = rng.normal(size=len(time_s)) * 10 ** (-3 * time_s / reverberation_s) * (time_s > 0.003)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return response / np.linalg.norm(response)
