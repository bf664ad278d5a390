"""Conditions to test under. They share no code with the rooms that a model learns from."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy import signal

from scripts.benchmarks.feature_checks import encoded, resampled
from scripts.simulator.sounds import fan
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE

Condition = Callable[[np.ndarray], np.ndarray]
SOUND_M_S = 343


def filtered(order: int, hz: float | tuple[float, float], kind: str, audio: np.ndarray) -> np.ndarray:
    return signal.sosfilt(signal.butter(order, hz, kind, fs=SAMPLE_RATE, output="sos"), audio)


def mixed(audio: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """The noise is set against the tenths of a second that lie within 20 dB of the loud ones."""
    power = (audio[: len(audio) // 1600 * 1600].reshape(-1, 1600) ** 2).mean(axis=1)
    level = np.sqrt(power[power > np.percentile(power, 95) / 100].mean())
    return audio + np.resize(noise, len(audio)) / noise.std() * level * 10 ** (-snr_db / 20)


@cache
def _shoebox(size_m: tuple[float, float, float], distance_m: float, reverberation_s: float) -> np.ndarray:
    """By mirror images of the speaker, with walls that absorb as Eyring's formula asks."""
    size = np.array(size_m)
    mouth = size * [0.31, 0.43, 0] + [0, 0, 1.2]
    ear = mouth + distance_m * np.array([0.9, 0.4, -0.17])
    kept = np.exp(-0.161 * size.prod() / (4 * (size @ np.roll(size, 1)) * reverberation_s))
    reach = np.ceil(SOUND_M_S * reverberation_s / (2 * size)).astype(int)
    cells = np.stack(np.meshgrid(*(np.arange(-n, n + 1) for n in reach)), axis=-1).reshape(-1, 3)
    response = np.zeros(int(reverberation_s * SAMPLE_RATE))
    for flips in map(np.array, product((0, 1), repeat=3)):
        far_m = np.linalg.norm((1 - 2 * flips) * mouth + 2 * cells * size - ear, axis=1)
        late = np.rint((far_m - np.linalg.norm(mouth - ear)) / SOUND_M_S * SAMPLE_RATE).astype(int)
        gains = kept ** (np.abs(cells - flips) + np.abs(cells)).sum(axis=1) / far_m
        response += np.bincount(late, gains, len(response))[: len(response)]
    response = filtered(2, 80, "high", response)
    return response / np.linalg.norm(response)


def in_room(
    size_m: tuple[float, float, float], distance_m: float, reverberation_s: float, audio: np.ndarray
) -> np.ndarray:
    return signal.oaconvolve(audio, _shoebox(size_m, distance_m, reverberation_s))[: len(audio)]


def telephone(audio: np.ndarray) -> np.ndarray:
    narrow = signal.resample_poly(filtered(4, (300, 3400), "band", audio), 1, 2).clip(-1, 1)
    steps = np.rint(127 * np.log1p(255 * np.abs(narrow)) / np.log(256))  # mu-law
    return signal.resample_poly(np.sign(narrow) * (256 ** (steps / 127) - 1) / 255, 2, 1)


def with_fan(snr_db: float, audio: np.ndarray) -> np.ndarray:
    return mixed(audio, fan(10 * SAMPLE_RATE, np.random.default_rng(0)), snr_db)


def laptop(audio: np.ndarray) -> np.ndarray:
    """Thin bass, and a case that rings at 2.5 kHz."""
    thin = filtered(2, 220, "high", audio)
    return thin + 1.5 * signal.lfilter(*signal.iirpeak(2500, 2, SAMPLE_RATE), thin)


def opus(bit_rate: int, audio: np.ndarray) -> np.ndarray:
    return encoded("opus", "libopus", bit_rate, audio.astype(np.float32))[: len(audio)]


@cache
def _babble(data: Path) -> np.ndarray:
    clips = [read_whole(path) for path in sorted((data / "meetings").glob("*.flac"))]
    return np.sum([np.resize(clip, 29 * SAMPLE_RATE) / clip.std() for clip in clips], axis=0)


def traffic(audio: np.ndarray) -> np.ndarray:
    """A rumble that swells every few seconds, over the hum of the mains."""
    time_s = np.arange(21 * SAMPLE_RATE) / SAMPLE_RATE
    rumble = filtered(1, 200, "low", np.random.default_rng(1).normal(size=len(time_s)))
    hum = sum(np.sin(2 * np.pi * 50 * n * time_s) / n for n in (1, 2, 3, 5))
    return mixed(audio, rumble / rumble.std() * (1.3 + np.sin(2 * np.pi * time_s / 7)) + 0.4 * hum, 18)


def suppressed(audio: np.ndarray) -> np.ndarray:
    """Spectral subtraction, as a video call's software might do it."""
    spectra = signal.stft(audio, nperseg=512)[2]
    power = np.abs(spectra) ** 2 + 1e-20
    gains = (1 - 8 * np.percentile(power, 10, axis=1, keepdims=True) / power).clip(min=0.1)
    return signal.istft(spectra * gains, nperseg=512)[1][: len(audio)]


def conditions(data: Path) -> dict[str, dict[str, Condition]]:
    """Those that were used for the design, those set aside, and those that are too bad to score."""
    return {
        "design": {
            "telephone": telephone,
            "fan, 15 dB": partial(with_fan, 15),
            "office, 1 m": partial(in_room, (4.0, 3.2, 2.6), 1.0, 0.45),
            "laptop": laptop,
            "Opus, 12 kbit/s": partial(opus, 12_000),
        },
        "aside": {
            "video call": lambda audio: opus(20_000, suppressed(with_fan(22, laptop(audio)))),
            "kitchen, traffic": lambda audio: traffic(in_room((5.0, 3.6, 2.4), 0.7, 0.6, audio)),
            "babble, 8 kHz": lambda audio: resampled(8000, mixed(audio, _babble(data), 20)),
        },
        "beyond": {
            "hall, 4 m": partial(in_room, (12.0, 8.0, 4.0), 4.0, 1.6),
            "under a coat": partial(filtered, 4, 900, "low"),
            "fan, 3 dB": partial(with_fan, 3),
        },
    }
