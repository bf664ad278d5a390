"""How far a voice's harmonics stand out, and whether there is a voice at all."""

import numpy as np

from shared.interview import SAMPLE_RATE

PITCH_FLOOR_HZ, PITCH_CEILING_HZ = 75.0, 500.0
SPECTRUM_WINDOW, SPECTRUM_SIZE = 800, 2048  # 50 ms keeps the harmonics of the lowest voice apart
LEAST_CONTRAST_DB, LEAST_PEAK_DB = 2.0, 16.0  # noise alone gives 0 and 13.5


def windows(signal: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    every = np.lib.stride_tricks.sliding_window_view(np.pad(signal, SPECTRUM_WINDOW // 2), SPECTRUM_WINDOW)
    return every[(times_s * SAMPLE_RATE).astype(int)] * np.hanning(SPECTRUM_WINDOW)


def spectra(frames: np.ndarray) -> np.ndarray:
    return np.abs(np.fft.rfft(frames, SPECTRUM_SIZE))


def _levels_db(frames: np.ndarray) -> np.ndarray:
    return 20 * np.log10(spectra(frames) + 1e-6)


def is_voice(frames: np.ndarray, pitch_hz: np.ndarray, of_frames: int) -> bool:
    """Whether the frames in which Praat found a pitch, out of a stretch's `of_frames`, come from the vocal folds.

    Praat also finds one in a hum, and in the ringing of a whisper's first formant. Neither has harmonics. In a noisy
    room those show best at the low end of the spectrum, and in a hoarse voice they show best in the cepstrum.
    """
    return len(frames) > 0 and bool(
        _contrasts_db(frames, pitch_hz).sum() > LEAST_CONTRAST_DB * of_frames
        or cepstral_peaks_db(frames).mean() > LEAST_PEAK_DB
    )


def _contrasts_db(frames: np.ndarray, pitch_hz: np.ndarray) -> np.ndarray:
    """How far harmonics 2 to 5 stand over the troughs beside them."""
    bins = np.rint(pitch_hz[:, None] * np.arange(1.5, 6, 0.5) * SPECTRUM_SIZE / SAMPLE_RATE).astype(int)
    levels_db = np.take_along_axis(_levels_db(frames), bins, axis=1)
    return levels_db[:, 1::2].mean(axis=1) - (levels_db[:, :-1:2] + levels_db[:, 2::2]).mean(axis=1) / 2


def cepstral_peaks_db(frames: np.ndarray) -> np.ndarray:
    """The height of each cepstrum's peak, at the period of a voice, over its straight trend from 1 ms on."""
    quefrency_s = np.arange(SAMPLE_RATE // 1000, SPECTRUM_WINDOW // 2) / SAMPLE_RATE
    cepstra = np.fft.irfft(_levels_db(frames))[:, SAMPLE_RATE // 1000 : SPECTRUM_WINDOW // 2]
    cepstra_db = 20 * np.log10(np.abs(cepstra) + 1e-9)
    slopes, intercepts = np.polyfit(quefrency_s, cepstra_db.T, 1)
    is_period = (quefrency_s >= 1 / PITCH_CEILING_HZ) & (quefrency_s <= 1 / PITCH_FLOOR_HZ)
    peaks = np.where(is_period, cepstra_db, -np.inf).argmax(axis=1)
    return cepstra_db[np.arange(len(peaks)), peaks] - (intercepts + slopes * quefrency_s[peaks])
