"""Made-up interviews in synthetic voices, for the roles."""

import io
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from edge.speech.setup import VoiceTurn
from scripts.benchmarks.voices import cast
from scripts.benchmarks.voices.dialogues import DIALOGUES, Writer
from scripts.benchmarks.voices.scene import Line, Talk, staged
from scripts.simulator.voices import Voice
from shared.interview import SAMPLE_RATE, Event

_SAMPLE = ("It's a garden on a windy day.", "The girl is watering a flower pot,", "A boy is climbing a ladder,")


@dataclass(frozen=True)
class Setting:
    dialogue: str
    twin: str | None = None  # who has the patient's own voice, or one within 6% of it in pitch and size
    sampled: tuple[str, ...] = ()  # who gave a sample; if anyone did, the laptop asks
    tasks: tuple[str, ...] = ()  # the dialogues that follow


KINDS = {
    **{name: Setting(name) for name in DIALOGUES},
    "quick turns": Setting("plain"),
    "quick turns, one word": Setting("one word"),
    "television": Setting("plain"),
    "samples": Setting("talkative companion", sampled=("patient", "companion")),
    "late companion, no sample": Setting("late companion", sampled=("patient",)),
    "answered for, one sample": Setting("answered for", sampled=("patient",)),
    "twin: interviewer": Setting("plain", "agent"),
    "twin: interviewer, one word": Setting("one word", "agent"),
    "twin: companion": Setting("talkative companion", "companion"),
    "twin: late companion, no sample": Setting("late companion", "companion", ("patient",)),
    "whole visit": Setting("late companion", tasks=("test", "encouraged list", "picture")),
}
# These often go wrong, so twice as many are made, to show how often that is noticed.
SCANT = ("one answer", "two answers", "answered for", "answered for, one sample", "quick turns, one word")
TWINS = tuple(kind for kind, setting in KINDS.items() if setting.twin)


def _say(voice: Voice, text: str) -> np.ndarray:
    if voice.name not in cast.FLITE:
        return voice.say(text)
    command = ["flite", "-voice", voice.name, "-t", text, "-o", "/dev/stdout"]
    sound, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    audible = np.flatnonzero(np.abs(sound) > 0.025 * np.abs(sound).max())
    return soxr.resample(sound[audible[0] : audible[-1]], rate * voice.speed, SAMPLE_RATE)


def _voices(part: cast.Part, twin: str | None, rng: np.random.Generator) -> dict[str, Voice]:
    """Half the time, the patient and one other share a voice, played 12% to 20% apart."""
    people = ("patient", "agent", "companion", "colleague")
    names = rng.permutation(cast.SYNTHETIC[part]).tolist()
    voices = {who: Voice(name, rng.uniform(0.92, 1.08)) for who, name in zip(people, names, strict=False)}
    if twin or rng.random() < 0.5:
        apart = (rng.choice([1, 1.015, 1.03]) if twin else rng.uniform(1.06, 1.095)) ** rng.choice([-1, 1])
        voices |= {"patient": Voice(names[0], apart), twin or people[rng.integers(1, 3)]: Voice(names[0], 1 / apart)}
    return voices


def _log(truth: list[VoiceTurn], sampled: tuple[str, ...]) -> Iterator[Event]:
    for at in range(0, len(sampled) * len(_SAMPLE), len(_SAMPLE)):
        yield Event("voice_start", truth[at].start_s - 0.1, role="companion" if at else "patient")
        yield Event("voice_stop", truth[at + len(_SAMPLE) - 1].end_s + 0.1)
    for turn in truth:
        if sampled and turn.voice == "agent":
            yield from (Event("agent_start", turn.start_s), Event("agent_stop", turn.end_s + 0.2))


def interview(data: Path, part: cast.Part, kind: str, rng: np.random.Generator) -> Talk:
    setting = KINDS[kind]
    voices, lines = _voices(part, setting.twin, rng), list[Line]()
    samples = ((who, text) for who in setting.sampled for text in _SAMPLE)
    writer = Writer(part, rng)
    talk = [said for name in (setting.dialogue, *setting.tasks) for said in DIALOGUES[name](writer)]
    for who, text in (*samples, *talk):
        wait_s = rng.uniform(0.5, 3.0 if kind in ("encouraged list", "television", "two answers") else 1.8)
        if kind.startswith("quick turns") and lines and lines[-1].voice != who:
            wait_s = rng.uniform(-0.1, 0.15)
        for sentence in re.split(r"(?<=[.?]) ", text):
            lines.append(Line(who, _say(voices[who], sentence), wait_s))
            wait_s = rng.uniform(0.2, 0.7)
    television = None
    if kind == "television":
        clips = rng.permutation(np.array(cast.readers(data, part)))[: int(rng.integers(1, 4))]
        television = np.concatenate([soundfile.read(clip)[0] for clip in clips])
    audio, truth = staged(lines, rng, television)
    return Talk(kind, audio, truth, tuple(_log(truth, setting.sampled)))
