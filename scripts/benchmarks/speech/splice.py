"""Splice read sentences into reference recordings with known speakers, words and silences.

    python -m scripts.benchmarks.speech.splice READ OUT [--seed N]

READ holds LibriSpeech clips, a folder per speaker, and transcripts.tsv. The results are simulated recordings.
"""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import typer
from scipy import signal

from scripts.simulator import sounds
from shared.interview import MIN_PAUSE_S, SAMPLE_RATE

FRAME = SAMPLE_RATE // 100
SPEECH_DB = -26


@dataclass(frozen=True)
class Clip:
    speaker: str
    audio: np.ndarray
    text: str = ""

    def spans(self) -> list[tuple[int, int]]:
        """Where the clean clip is loud, in samples: within 30 dB of its loudest and 12 dB over its quietest."""
        sound = signal.sosfiltfilt(signal.butter(4, 100, "high", fs=SAMPLE_RATE, output="sos"), self.audio)
        level = 10 * np.log10(np.mean(sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME) ** 2, axis=1) + 1e-12)
        loud = np.flatnonzero(level > max(np.percentile(level, 98) - 30, np.percentile(level, 3) + 12))
        runs = np.split(loud, np.flatnonzero(np.diff(loud) > MIN_PAUSE_S * 100) + 1)
        return [(run[0] * FRAME, (run[-1] + 1) * FRAME) for run in runs if len(run) >= 10]


@dataclass(frozen=True)
class Scene:
    noise_db: float = 35  # below the speech
    reverberation_s: float = 0.0
    distant: str | None = None  # a speaker 12 dB quieter, heard mostly through the room


@dataclass(frozen=True)
class Placed:
    clip: Clip
    silence_s: float  # before the clip
    spans: list[tuple[int, int]]


def read_clips(folder: Path) -> dict[str, list[Clip]]:
    with (folder / "transcripts.tsv").open(encoding="utf-8") as file:
        texts = {Path(row[0]).stem: row[-1].lower() for row in csv.reader(file, delimiter="\t")}
    clips: dict[str, list[Clip]] = {}
    for path in sorted(folder.glob("*/*.flac")):
        clips.setdefault(path.parent.name, []).append(Clip(path.parent.name, soundfile.read(path)[0], texts[path.stem]))
    return clips


def sentence(clip: Clip, silence_s: float) -> Placed:
    spans = clip.spans()
    start, end = spans[0][0], spans[-1][1]
    return Placed(
        Clip(clip.speaker, clip.audio[start:end], clip.text), silence_s, [(a - start, b - start) for a, b in spans]
    )


def phrases(clips: list[Clip]) -> list[Clip]:
    return [Clip(clip.speaker, clip.audio[a:b]) for clip in clips for a, b in clip.spans() if b - a > 0.4 * SAMPLE_RATE]


def conversation(voices: list[list[Clip]], length_s: float, rng: np.random.Generator) -> Iterator[Placed]:
    """Turns of one to four phrases. The first voice speaks most. A voice that runs out starts again."""
    supplies = [cycle(phrases(clips)) for clips in voices]
    shares = np.array([3.0, 2.0, 1.0][: len(voices)])
    now_s, last = 0.0, -1
    while now_s < length_s:
        weights = shares * (np.arange(len(voices)) != last)
        last = int(rng.choice(len(voices), p=weights / weights.sum()))
        for index in range(rng.integers(1, 5 if last == 0 else 3)):
            clip = next(supplies[last])
            silence_s = rng.uniform(0.3, 1.5) if index else rng.uniform(0.1, 2.5)
            now_s += silence_s + len(clip.audio) / SAMPLE_RATE
            yield Placed(clip, silence_s, [(0, len(clip.audio))])


def write(path: Path, placed: Iterable[Placed], scene: Scene, rng: np.random.Generator) -> None:
    """Write the audio, the speakers (.rttm), the words (.tsv) and the inserted silences (.pauses)."""
    rooms: dict[str, np.ndarray] = {}
    sounds_at, speakers, words, pauses, now = [], [], ["start\tend\tspeaker\ttext"], [], 0
    for item in placed:
        clip, start = item.clip, now + round(item.silence_s * SAMPLE_RATE)
        if now:
            pauses.append(f"{now / SAMPLE_RATE:.3f}\t{start / SAMPLE_RATE:.3f}")
        now, far = start + len(clip.audio), clip.speaker == scene.distant
        sound = sounds.at_level(clip.audio, SPEECH_DB - 12 * far + rng.normal(0, 2))
        if scene.reverberation_s:
            response = rooms.setdefault(clip.speaker, sounds.room(scene.reverberation_s, -3 if far else 6, rng))
            sound = signal.fftconvolve(sound, response)
        sounds_at.append((start, sound.astype(np.float32)))
        words.append(f"{start / SAMPLE_RATE:.3f}\t{now / SAMPLE_RATE:.3f}\t{clip.speaker}\t{clip.text}")
        for a, b in item.spans:
            times = f"{(start + a) / SAMPLE_RATE:.3f} {(b - a) / SAMPLE_RATE:.3f}"
            speakers.append(f"SPEAKER {path.name} 1 {times} <NA> <NA> {clip.speaker} <NA> <NA>")
    audio = sounds.at_level(sounds.fan(now + 2 * SAMPLE_RATE, rng), SPEECH_DB - scene.noise_db)
    for start, sound in sounds_at:
        audio[start : start + len(sound)] += sound
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path.with_suffix(".flac"), np.clip(audio, -1, 1), SAMPLE_RATE)
    files = {".rttm": speakers} | ({".tsv": words} if clip.text else {})
    if len({line.split()[7] for line in speakers}) == 1 and not clip.text:
        files[".pauses"] = pauses
    for suffix, lines in files.items():
        path.with_suffix(suffix).write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_without_speech(folder: Path, rng: np.random.Generator) -> None:
    """Ten minutes in all: silence, a fan, coughs and tones."""
    folder.mkdir(parents=True, exist_ok=True)
    samples = 150 * SAMPLE_RATE
    for name, level_db, event in (
        ("silence", -90, None),
        ("fan", -35, None),
        ("coughs", -60, sounds.cough),
        ("tones", -60, sounds.tone),
    ):
        audio = sounds.at_level(sounds.fan(samples, rng), level_db)
        for start in range(SAMPLE_RATE, samples - 5 * SAMPLE_RATE, 5 * SAMPLE_RATE) if event else ():
            sound = sounds.at_level(event(rng), -24) if event else np.zeros(0)
            audio[start : start + len(sound)] += sound
        soundfile.write(folder / f"{name}.flac", np.clip(audio, -1, 1), SAMPLE_RATE)
        (folder / f"{name}.tsv").write_text("start\tend\tspeaker\ttext\n", encoding="utf-8")


def main(read: Path, out: Path, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    clips = read_clips(read)
    scenes = {"quiet": Scene(), "noise": Scene(15), "room": Scene(30, 0.4)}
    for name in (*scenes, "distant"):
        for take in "ab":
            # Any three voices hold two of the same sex.
            trio = [str(speaker) for speaker in rng.permutation(sorted(clips))[:3]]
            scene = scenes.get(name, Scene(30, 0.4, distant=trio[2]))
            write(out / "trios" / f"{name}_{take}", conversation([clips[s] for s in trio], 300, rng), scene, rng)
    write(out / "hour" / "hour", conversation([clips[s] for s in trio], 3600, rng), scenes["room"], rng)
    for (speaker, own), (name, scene) in zip(clips.items(), cycle(scenes.items())):
        spaced = [
            Placed(c, float(np.exp(rng.uniform(np.log(MIN_PAUSE_S), np.log(10)))), [(0, len(c.audio))])
            for c in phrases(own)
        ]
        write(out / "pauses" / f"{speaker}_{name}", spaced, scene, rng)
        write(out / "silences" / f"{speaker}_{name}", [sentence(c, rng.uniform(5, 40)) for c in own[:5]], scene, rng)
    write_without_speech(out / "no_speech", rng)


if __name__ == "__main__":
    typer.run(main)
