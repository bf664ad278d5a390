"""Made-up rooms, noises and microphones, drawn from a seeded generator."""

from dataclasses import dataclass

import numpy as np

from edge.interviews.measuring import ReadAudio
from edge.speech.audio.tape import FULL_SCALE
from shared.features.copies import Change
from shared.interview import SAMPLE_RATE

SNR_DB = (10.0, 25.0)  # under 10 dB, no score is given in any case
NOISE_SLOPE_DB = (-7.0, 0.0)  # an octave: from a rumble to a hiss
REVERBERATION_S = (0.3, 0.9)
DIRECT_DB = (-3.0, 9.0)  # the direct sound over the echo: from across a desk to near the mouth
LOW_CUT_HZ, HIGH_CUT_HZ = (60.0, 400.0), (3000.0, 8000.0)
RIPPLE_DB = 4.0  # the SD of a response from one half octave to the next
MICROPHONE_TAPS = 512
NOISE_LOOP = 2**16
SUPPRESSED_SNR_DB = (15.0, 30.0)
ZEAL = (1.0, 4.0)  # how many times the noise a suppressor takes it to be
DEEPEST_CUT_DB = (12.0, 30.0)
HOP = 160


@dataclass(frozen=True)
class Suppressor:
    """A Wiener gain on short spectra, as a laptop's driver or a call's software applies."""

    zeal: float
    least_gain: float

    def __call__(self, sound: np.ndarray, noise: np.ndarray) -> np.ndarray:
        spectra, expected = _spectra(sound), (np.abs(_spectra(noise[:SAMPLE_RATE])) ** 2).mean(axis=0)
        gains = (1 - self.zeal * expected / (np.abs(spectra) ** 2 + 1e-20)).clip(min=self.least_gain)
        frames = np.fft.irfft(spectra * gains) * _WINDOW
        return (frames[1:, :HOP] + frames[:-1, HOP:]).ravel()[: len(sound)]


_WINDOW = np.sin(np.pi * (np.arange(2 * HOP) + 0.5) / (2 * HOP))  # its squares add to one


def _spectra(sound: np.ndarray) -> np.ndarray:
    halves = np.pad(sound, (HOP, HOP + -len(sound) % HOP)).reshape(-1, HOP)
    return np.fft.rfft(np.hstack([halves[:-1], halves[1:]]) * _WINDOW)


@dataclass(frozen=True)
class Room:
    """All that lies between a voice and its file."""

    response: np.ndarray
    noise: np.ndarray  # a loop, for speech of unit power
    suppressor: Suppressor | None = None

    def heard(self, read_audio: ReadAudio, level: float, start_s: float, end_s: float) -> np.ndarray:
        """A stretch of a recording whose speech has the RMS `level`, with the echo of what came before it."""
        lead = len(self.response)
        dry = read_audio(start_s - lead / SAMPLE_RATE, end_s)
        times = round(start_s * SAMPLE_RATE) + np.arange(len(dry) - lead)
        wet = _convolved(dry, self.response)[lead : len(dry)] + level * self.noise.take(times, mode="wrap")
        if self.suppressor:
            wet = self.suppressor(wet, level * self.noise)
        return (np.rint(wet * FULL_SCALE) / FULL_SCALE).astype(np.float32)  # a file's rounding fills a cut band


def draw_room(change: Change, rng: np.random.Generator) -> Room:
    if change == "suppression":
        suppressor = Suppressor(rng.uniform(*ZEAL), 10 ** (-rng.uniform(*DEEPEST_CUT_DB) / 20))
        return Room(np.ones(1), _noise(rng, SUPPRESSED_SNR_DB), suppressor)
    echo = _echo(rng) if change in ("echo", "all") else np.ones(1)
    noise = _noise(rng, SNR_DB) if change in ("noise", "all") else np.zeros(NOISE_LOOP)
    if change not in ("microphone", "all"):
        return Room(echo, noise)
    microphone = _microphone(rng)
    looped = np.fft.irfft(np.fft.rfft(noise) * np.fft.rfft(microphone, NOISE_LOOP))
    return Room(_convolved(echo, microphone), looped)


def _echo(rng: np.random.Generator) -> np.ndarray:
    reverberation_s = rng.uniform(*REVERBERATION_S)
    time_s = np.arange(int(reverberation_s * SAMPLE_RATE)) / SAMPLE_RATE
    response = rng.normal(size=len(time_s)) * 10 ** (-3 * time_s / reverberation_s) * (time_s > 0.002)
    response *= 10 ** (-rng.uniform(*DIRECT_DB) / 20) / np.linalg.norm(response)
    response[0] = 1
    return response / np.linalg.norm(response)


def _noise(rng: np.random.Generator, snr_db: tuple[float, float]) -> np.ndarray:
    hz = np.fft.rfftfreq(NOISE_LOOP, 1 / SAMPLE_RATE)
    shape_db = rng.uniform(*NOISE_SLOPE_DB) * np.log2(hz.clip(min=100)) + _ripple_db(hz, rng)
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=NOISE_LOOP)) * 10 ** (shape_db / 20))
    return noise / noise.std() * 10 ** (-rng.uniform(*snr_db) / 20)


def _microphone(rng: np.random.Generator) -> np.ndarray:
    """A band with an uneven response, of least phase, so that the words keep their times."""
    hz = np.fft.rfftfreq(8 * MICROPHONE_TAPS, 1 / SAMPLE_RATE).clip(min=1)
    low_hz, high_hz = (np.exp(rng.uniform(*np.log(limits))) for limits in (LOW_CUT_HZ, HIGH_CUT_HZ))
    loss = (1 + (low_hz / hz) ** rng.uniform(2, 8)) * (1 + (hz / high_hz) ** rng.uniform(8, 60))
    cepstrum = np.fft.irfft(np.log(10 ** (_ripple_db(hz, rng) / 20) / np.sqrt(loss) + 1e-4))
    cepstrum[1 : len(hz) - 1] *= 2
    cepstrum[len(hz) :] = 0
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:MICROPHONE_TAPS]


def _ripple_db(hz: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    octaves = np.arange(6, 13.5, 0.5)
    return np.interp(np.log2(hz.clip(min=1)), octaves, rng.normal(0, RIPPLE_DB, len(octaves)))


def _convolved(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    length = len(first) + len(second) - 1
    size = 1 << length.bit_length()
    return np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size))[:length]
