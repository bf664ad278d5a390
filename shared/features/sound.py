"""The sound of one stretch of speech, frame by frame: Praat for the voice, Kaldi's MFCCs for the spectrum."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from shared.features import harmonics
from shared.interview import SAMPLE_RATE

SHORTEST_S = 0.1
PITCH_STEP_S = 0.02  # twice Praat's step, at half the cost
PERIOD_LIMITS = (0.0001, 0.02, 1.3)  # Praat's standards: shortest and longest period, and largest ratio of two
AMPLITUDE_LIMIT = 1.6
FORMANT_STEP_S, FORMANT_CEILING_HZ = 0.04, 5500
MFCC_COUNT, MFCC_STEP_MS = 13, 20
LEVEL = 1000.0  # the RMS at which Kaldi's code sees each stretch, on its 16-bit scale
EMPTY_FRAME_DB = 60  # a frame this far below its stretch is a drop-out or a noise gate, not speech


@dataclass(frozen=True)
class Sound:
    """Each array has time as its first axis, so stretches are pooled by joining them."""

    pitch_hz: np.ndarray = field(default_factory=lambda: np.empty(0))  # a voiced frame's pitch
    periodicity: np.ndarray = field(default_factory=lambda: np.empty(0))  # its autocorrelation at one period, 0 to 1
    cycles: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))  # a stretch's periods, jitter and shimmer
    tilt_db: np.ndarray = field(default_factory=lambda: np.empty((0, 4)))  # a voiced frame's H1 less H2, A1, A2, A3
    cpp_db: np.ndarray = field(default_factory=lambda: np.empty(0))  # a voiced frame's cepstral peak prominence
    level_db: np.ndarray = field(default_factory=lambda: np.empty(0))  # and its level
    mfcc: np.ndarray = field(default_factory=lambda: np.empty((0, MFCC_COUNT)))  # a frame's log energy, then its shape


def pool(sounds: Sequence[Sound]) -> Sound:
    return Sound(*(np.concatenate([getattr(s, part.name) for s in (Sound(), *sounds)]) for part in fields(Sound)))


def analyse(samples: np.ndarray) -> Sound:
    """Measure 16 kHz samples. Only the levels depend on their gain."""
    import parselmouth
    from parselmouth.praat import call

    level = float(np.std(samples, dtype=np.float64)) if len(samples) >= SHORTEST_S * SAMPLE_RATE else 0.0
    if not 0 < level < np.inf:
        return Sound()
    signal = (samples - np.mean(samples, dtype=np.float64)).astype(np.float64) / level
    sound = parselmouth.Sound(signal, SAMPLE_RATE)
    pitch = sound.to_pitch_ac(PITCH_STEP_S, harmonics.PITCH_FLOOR_HZ, pitch_ceiling=harmonics.PITCH_CEILING_HZ)
    frames = pitch.selected_array
    voiced = frames["frequency"] > 0
    windows = harmonics.windows(signal, pitch.xs()[voiced])
    if not harmonics.is_voice(windows, frames["frequency"][voiced], len(voiced)):
        return Sound(mfcc=_mfcc(signal, level))

    pulses = call([sound, pitch], "To PointProcess (cc)")
    periods = call(pulses, "Get number of periods", 0, 0, *PERIOD_LIMITS)
    jitter = call(pulses, "Get jitter (local)", 0, 0, *PERIOD_LIMITS)
    shimmer = call([sound, pulses], "Get shimmer (local)", 0, 0, *PERIOD_LIMITS, AMPLITUDE_LIMIT)
    return Sound(
        pitch_hz=frames["frequency"][voiced],
        periodicity=frames["strength"][voiced].clip(1e-6, 1 - 1e-6),
        cycles=np.array([[periods, jitter, shimmer]]),
        tilt_db=_tilt(signal, pitch.xs(), frames["frequency"]),
        cpp_db=harmonics.cepstral_peaks_db(windows),
        level_db=20 * np.log10(level * windows.std(axis=1)),
        mfcc=_mfcc(signal, level),
    )


def _tilt(signal: np.ndarray, times_s: np.ndarray, pitch_hz: np.ndarray) -> np.ndarray:
    """The first harmonic against the second, and against the strongest harmonic at each of three formants."""
    import parselmouth
    import soxr

    # Praat would resample by itself, at three times the cost of the formant analysis.
    rate = 2 * FORMANT_CEILING_HZ
    narrow = parselmouth.Sound(soxr.resample(signal, SAMPLE_RATE, rate), rate)
    formants = narrow.to_formant_burg(FORMANT_STEP_S, maximum_formant=FORMANT_CEILING_HZ)
    at_s = formants.xs()
    f0 = pitch_hz[np.searchsorted(times_s, at_s - PITCH_STEP_S / 2).clip(max=len(times_s) - 1)]
    at_s, f0 = at_s[f0 > 0], f0[f0 > 0, None]
    centres = np.array([[formants.get_value_at_time(n, t) for n in (1, 2, 3)] for t in at_s.tolist()]).reshape(-1, 3)

    spectra = harmonics.spectra(harmonics.windows(signal, at_s))
    targets = np.hstack([f0, 2 * f0, centres])  # (frames, 5)
    reaches = np.hstack([0.1 * f0, 0.2 * f0, np.maximum(0.1 * centres, 0.6 * f0)])
    near = np.abs(np.fft.rfftfreq(harmonics.SPECTRUM_SIZE, 1 / SAMPLE_RATE) - targets[..., None]) <= reaches[..., None]
    peaks = (spectra[:, None] * near).max(axis=2)
    peaks_db = 20 * np.log10(np.where(peaks > 0, peaks, np.nan))
    return peaks_db[:, :1] - peaks_db[:, 1:]


def _mfcc(signal: np.ndarray, level: float) -> np.ndarray:
    import kaldi_native_fbank as kaldi

    options = kaldi.MfccOptions()
    options.num_ceps = MFCC_COUNT
    options.frame_opts.dither = 0
    options.frame_opts.frame_shift_ms = MFCC_STEP_MS
    computer = kaldi.OnlineMfcc(options)
    computer.accept_waveform(SAMPLE_RATE, (signal * LEVEL).tolist())
    computer.input_finished()
    frames = np.array([computer.get_frame(i) for i in range(computer.num_frames_ready)], dtype=np.float64)
    frames = frames[frames[:, 0] > frames[:, 0].max() - EMPTY_FRAME_DB * np.log(10) / 10]
    frames[:, 0] += 2 * np.log(level / LEVEL)
    return frames
