"""How far each family of features moves with gain, codec, sample rate and noise, through the whole pipeline.

python -m scripts.benchmarks.feature_checks READ_SPEECH, where that folder holds a folder of FLACs for each speaker.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import av
import numpy as np
import soxr

from edge.capture.demo import DEMO_MODEL, SAMPLE_AUDIO, read_sample
from edge.interviews.create import fill
from edge.interviews.hearing import preload
from edge.site.settings import Settings, settings_for
from edge.speech.listening import with_log
from scripts.whole_audio import read_whole
from shared.features.catalogue import CATALOGUE, NAMES
from shared.interview import SAMPLE_RATE, Event, Visit
from shared.model_file import load_model
from shared.table import read_table

COHORT = Path(__file__).parents[2] / "trainer" / "demo_data" / "cohort.csv"
READ_S = 20  # of each speaker


def encoded(suffix: str, codec: str, bit_rate: int, audio: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"audio.{suffix}"
        with av.open(str(path), "w") as container:
            track = container.add_stream(codec, rate=SAMPLE_RATE, layout="mono", bit_rate=bit_rate)
            assert isinstance(track, av.AudioStream)
            frame = av.AudioFrame.from_ndarray(audio[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            container.mux([*track.encode(frame), *track.encode(None)])
        return read_whole(path)


def resampled(rate: int, audio: np.ndarray) -> np.ndarray:
    return soxr.resample(soxr.resample(audio, SAMPLE_RATE, rate), rate, SAMPLE_RATE)


def noisy(snr_db: float, audio: np.ndarray) -> np.ndarray:
    """With white noise, set against the louder half of the recording's tenths of a second."""
    power = (audio[: len(audio) // 1600 * 1600].reshape(-1, 1600) ** 2).mean(axis=1)
    level = np.sqrt(power[power >= np.median(power)].mean()) * 10 ** (-snr_db / 20)
    return audio + np.random.default_rng(0).normal(0, level, len(audio)).astype(np.float32)


CHANGES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "gain -6 dB": lambda audio: audio * 10 ** (-6 / 20),
    "gain -20 dB": lambda audio: audio * 10 ** (-20 / 20),
    "MP3, 64 kbit/s": partial(encoded, "mp3", "libmp3lame", 64_000),
    "8 kHz": partial(resampled, 8000),
    "noise, 20 dB SNR": partial(noisy, 20),
}


def measure(audio: np.ndarray, log: Sequence[Event], settings: Settings) -> np.ndarray:
    """The features of a recording as it is and after each change: (1 + changes, features)."""
    rows = []
    for version in (audio, *(change(audio) for change in CHANGES.values())):
        with tempfile.TemporaryDirectory() as folder:
            features = fill(Path(folder), with_log([version], log), Visit("check"), settings).features
        rows.append([features[name] for name in NAMES])
    return np.array(rows)


def table(values: np.ndarray, people: np.ndarray) -> str:
    """The movement of `values` (recordings, 1 + changes, features), in standard deviations of `people`."""
    spread = np.ma.masked_invalid(people).std(axis=0, ddof=1).filled(0)
    moves = np.abs(values[:, 1:] - values[:, :1]) / np.where(spread > 0, spread, np.nan)
    rows = [["family", *CHANGES], ["---"] * (1 + len(CHANGES))]
    for family in dict.fromkeys(feature.family for feature in CATALOGUE):
        own = moves[..., [feature.family == family for feature in CATALOGUE]].swapaxes(0, 1)
        if np.isfinite(own).any():
            rows.append([family, *(f"{np.nanmedian(m):.2f} ({np.nanpercentile(m, 90):.2f})" for m in own)])
    flipped = (np.isnan(values[:, 1:]) != np.isnan(values[:, :1])).sum(axis=(0, 2))
    rows.append([f"values lost or gained, of {np.isfinite(values[:, 0]).sum()}", *map(str, flipped)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def read_speech(speaker: Path) -> np.ndarray:
    return np.concatenate([read_whole(path) for path in sorted(speaker.glob("*.flac"))])[: READ_S * SAMPLE_RATE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("read_speech", type=Path)
    speakers = sorted(path for path in parser.parse_args().read_speech.iterdir() if path.is_dir())
    settings = settings_for(whisper="base.en")
    preload(settings)

    real = np.array([measure(read_speech(speaker), (), settings) for speaker in speakers])
    print(f"Real speech, {len(speakers)} speakers\n\n{table(real, real[:, 0])}\n", flush=True)

    sample = measure(read_whole(SAMPLE_AUDIO), read_sample().log, settings)
    print(f"The simulated interview\n\n{table(sample[None], read_table(COHORT, features=NAMES).values)}")
    model = load_model(DEMO_MODEL)
    scores = model.predict(sample[:, [NAMES.index(name) for name in model.info.features]])
    moves = np.abs(scores[1:] - scores[0]).max(axis=1)
    print(f"| largest change in a probability of the demo model | {' | '.join(f'{move:.3f}' for move in moves)} |")


if __name__ == "__main__":
    main()
