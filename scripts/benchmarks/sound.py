"""How well lost sound is told from silence, and speakers by their channels, on altered public recordings.

    python -m scripts.benchmarks.sound DATA [--set-aside]

DATA holds the folders `voices`, `calls` and `meetings`. Every third recording of each played no part in the design.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import soundfile

from edge.speech.audio.dropouts import with_dropouts
from edge.speech.audio.tape import Tape, to_int16
from edge.speech.voices.channels import channel_turns
from edge.transcripts.formats import read_turns
from edge.transcripts.overlap import shared_s
from edge.transcripts.passage import Passage
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, Interview, Segment, Visit
from shared.interview.recipe import Recipe

RNG = np.random.default_rng(1)
MIXES = {  # how much of each speaker reaches each channel
    "a speaker to a channel": [[1, 0], [0, 1]],
    "with bleed at -16 dB": [[1, 0.16], [0.16, 1]],
    "with bleed, one channel 14 dB down": [[1, 0.1], [0.02, 0.2]],
    "ordinary stereo, 6 dB apart": [[1, 0.5], [0.5, 1]],
    "the same in both": [[1, 1], [0.3, 0.3]],
    "one dead channel": [[1, 1], [0, 0]],
}

Trial = tuple[np.ndarray, Sequence[Segment], float]  # the sound, who speaks where that is known, and the seconds lost


def zeros(least_s: float, most_s: float) -> np.ndarray:
    return np.zeros(round(RNG.uniform(least_s, most_s) * SAMPLE_RATE), np.float32)


def spliced(clips: Sequence[np.ndarray], cut: bool) -> Trial:
    parts: list[np.ndarray] = []
    segments = []
    for turn, clip in enumerate(clips):
        said = clip[SAMPLE_RATE : SAMPLE_RATE + len(zeros(1, 4))] if cut else clip
        start_s = sum(map(len, parts)) / SAMPLE_RATE
        segments.append(Segment(start_s, start_s + len(said) / SAMPLE_RATE, "patient" if turn % 2 else "agent"))
        parts += [said, zeros(0.3, 4)]
    return np.concatenate(parts), segments, 0.0


def gated(sound: np.ndarray, hold_frames: int) -> np.ndarray:
    """Shut where 20 ms lie 26 dB under loud speech."""
    frames = sound[: len(sound) // 320 * 320].reshape(-1, 320)
    loud = frames.std(axis=1) > np.percentile(frames.std(axis=1), 95) / 20
    return (frames * (np.convolve(loud, np.ones(hold_frames + 1))[: len(loud), None] > 0)).ravel()


def faded(sound: np.ndarray) -> np.ndarray:
    """A gate that fades: it opens in 5 ms, holds for 0.1 s and shuts over the next 0.1 s."""
    frames = sound[: len(sound) // 160 * 160].reshape(-1, 160)
    loud = frames.std(axis=1) > np.percentile(frames.std(axis=1), 95) / 15
    held = np.convolve(loud, np.ones(11))[: len(loud)] > 0
    opening = np.convolve(np.repeat(held, 160), np.ones(80) / 80)[: frames.size]
    shutting = np.convolve(held, np.ones(10) / 10)[: len(held)] * ~held
    return frames.ravel() * np.maximum(opening, np.repeat(shutting, 160))


def muted(sound: np.ndarray, least_s: float, most_s: float, times: int = 1, hiss: float = 0.0) -> Trial:
    sound, lost = sound.copy(), np.zeros(len(sound), bool)
    for _ in range(times):
        length = len(zeros(least_s, most_s))
        lost[RNG.integers(SAMPLE_RATE, len(sound) - length - SAMPLE_RATE) :][:length] = True
    sound[lost] = RNG.normal(0, hiss / 32768, lost.sum())
    return sound, (), lost.sum() / SAMPLE_RATE


@contextmanager
def saved(sound: np.ndarray, suffix: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"sound{suffix}")
        soundfile.write(path, sound, SAMPLE_RATE)
        yield path


def coded(trial: Trial, suffix: str) -> Trial:
    with saved(trial[0], suffix) as path:
        return read_whole(path), *trial[1:]


def lost_s(sound: np.ndarray, segments: Sequence[Segment]) -> float:
    with closing(Tape(None)) as tape:
        tape.append(to_int16(sound))
        heard = Interview(Visit(""), Recipe({}, "", "", "", ""), len(sound) / SAMPLE_RATE, segments=tuple(segments))
        return sum(event.lost_s for event in with_dropouts(heard, tape).log)


def losses(voices: Sequence[np.ndarray], talks: Sequence[np.ndarray]) -> None:
    def each(change: Callable[[np.ndarray], Trial]) -> Iterator[Trial]:
        return (change(talk) for talk in talks for _ in range(4))

    def splices(cut: bool) -> Iterator[Trial]:
        return (spliced(voices[at : at + int(RNG.integers(2, 9))], cut) for at in range(0, len(voices) - 8, 2))

    kinds = {
        "as they are": ((sound, (), 0.0) for sound in [*voices, *talks]),
        "padded by up to 8 s": each(lambda talk: (np.concatenate([zeros(0, 8), talk, zeros(0, 8)]), (), 0.0)),
        "clips joined by zeros": splices(cut=False),
        "the same, cut in mid-word": splices(cut=True),
        "gated": ((gated(sound, 10), (), 0.0) for sound in [*voices, *talks]),
        "gated with no hold": ((gated(sound, 0), (), 0.0) for sound in [*voices, *talks]),
        "zeroed for 0.3 to 1 s": each(lambda talk: muted(talk, 0.3, 1)),
        "zeroed for 1 to 20 s": each(lambda talk: muted(talk, 1, 20)),
        "the same, as MP3": each(lambda talk: coded(muted(talk, 1, 20), ".mp3")),
        "the same, with a hiss of one bit": each(lambda talk: muted(talk, 1, 20, hiss=0.8)),
        "zeroed 12 times": each(lambda talk: muted(talk, 0.1, 1, times=12)),
        "gated, and zeroed for 1 to 20 s": each(lambda talk: muted(gated(talk, 10), 1, 20)),
        "gated with a fade": ((faded(sound), (), 0.0) for sound in [*voices, *talks]),
        "the same, and zeroed for 1 to 20 s": each(lambda talk: muted(faded(talk), 1, 20)),
    }
    for name, trials in kinds.items():
        found, true = np.array([(lost_s(sound, segments), true_s) for sound, segments, true_s in trials]).T
        share = f", {np.minimum(found, true).sum() / true.sum():.0%} of the lost time" if true.any() else ""
        print(f"{name}: a loss is found in {np.count_nonzero(found)} of {len(found)}{share}")


def channels(calls: Sequence[Path]) -> None:
    """Mix each call to stereo in several ways, cutting the speakers apart by the reference."""
    for name, mix in MIXES.items():
        split, right_s, all_s = 0, 0.0, 0.0
        for call in calls:
            audio, turns = read_whole(call), read_turns(call.with_suffix(".rttm"))
            names = sorted({turn.speaker for turn in turns})
            voices = np.zeros((len(audio), 2))
            for turn in turns:
                span = slice(round(turn.start_s * SAMPLE_RATE), round(turn.end_s * SAMPLE_RATE))
                voices[span, names.index(turn.speaker)] = audio[span]
            with saved(voices @ np.array(mix).T + RNG.normal(0, 3e-4, voices.shape), ".wav") as path:
                found = channel_turns(path)
            split += found is not None
            for start_s, end_s, voice in found or ():
                part = Passage(names[int(voice[-1]) - 1], start_s, end_s)
                right_s += sum(shared_s(part, turn) for turn in turns if turn.speaker == part.speaker)
                all_s += end_s - start_s
        share = f", {right_s / all_s:.1%} of the time given to the right speaker" if split else ""
        print(f"{name}: {split} of {len(calls)} split by channel{share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true")
    options = parser.parse_args()

    def chosen(folder: str) -> list[np.ndarray]:
        paths = sorted((options.data / folder).rglob("*.flac"))
        return [read_whole(path) for at, path in enumerate(paths) if (at % 3 == 2) == options.set_aside]

    losses(chosen("voices"), chosen("calls") + chosen("meetings"))
    channels(sorted((options.data / "calls").glob("*.flac")))


if __name__ == "__main__":
    main()
