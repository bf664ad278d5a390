"""Make the speech that Whisper loses: rare animals, repeats, and short or soft answers. Needs piper-tts and flite.

python -m scripts.benchmarks.speech.hard OUT [--seed N] [--part NAME]
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer

from scripts.benchmarks.speech.lists import write_take
from scripts.benchmarks.speech.voices import voice_of
from scripts.simulator.fluency import RUNS
from scripts.simulator.recording import Take
from shared.interview import Role
from shared.interview.script import read_script

LISTS, TAKES = 10, 6  # for each voice
COMMON = [word.partition("=")[0] for run in RUNS["animals"] for word in run.split(", ")]
ENCOURAGEMENTS = ("Can you think of any more?", "Keep going, you are doing well.", "Are there any others?")
SOFT, SOFTER_DB = "soft_answers", (10, 22)  # under the interviewer

Said = tuple[Role, str, bool]  # who says it, what, and whether it scores


def asked(text: str) -> Said:
    return "agent", text, False


def animals(rare: Sequence[str], count: int, rng: np.random.Generator) -> list[Said]:
    """One in three is rare."""
    names = [*rng.choice(rare, count // 3, replace=False), *rng.choice(COMMON, count - count // 3, replace=False)]
    return [("patient", f"{name[0].upper()}{name[1:]}.", True) for name in rng.permutation(names).tolist()]


def scenes(words: dict[str, Any], rng: np.random.Generator) -> Iterator[tuple[str, list[Said]]]:
    """Each recording's kind, and what is said in it."""
    questions = [re.split("(?<=[.?]) ", prompt.text)[0] for prompt in read_script().prompts[:9]]
    rare = " ".join(words["animals"].split()).split(", ")
    for _ in range(LISTS):
        yield "animals", animals(rare, int(rng.integers(9, 19)), rng)
    for phrase in words.get("repeats", ()):
        yield "repeats", [("patient", phrase, False)] * int(rng.integers(3, 13))
    for kind in ("answers", SOFT) * TAKES * ("answers" in words):
        pairs = zip(questions, rng.choice(words["answers"], 9).tolist(), strict=True)
        yield kind, [said for ask, answer in pairs for said in (asked(ask), ("patient", answer, False))]
    for _ in range(TAKES):
        listed = animals(rare, 9, rng)
        for at, encouragement in zip((9, 7, 4), rng.permutation(ENCOURAGEMENTS).tolist(), strict=True):
            listed.insert(at, asked(encouragement))
        yield "encouraged", [asked("Please name as many different animals as you can."), *listed]
    for wrong in np.array_split(words["intrusions"], 3):
        listed = animals(rare, 8, rng)
        for at, text in enumerate(wrong.tolist()):
            listed.insert(3 * at + 1, ("patient", text, False))
        yield "animals_with_intrusions", listed


def main(out: Path, seed: int = 0, part: list[str] | None = None) -> None:
    parts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for title in part or parts:
        words = parts[title]
        rng = np.random.default_rng(seed + words.get("seed", 0))
        for name, other in zip(words["voices"], np.roll(words["voices"], 1).tolist(), strict=True):
            for number, (kind, said) in enumerate(scenes(words, rng)):
                patient, take = voice_of(name, rng.uniform(0.92, 1.06)), Take()
                gain = 10 ** (-rng.uniform(*SOFTER_DB) / 20) if kind == SOFT else 1
                for role, text, scores in said:
                    take.wait(rng.uniform(0.4, 3))
                    sound = gain * patient.say(text) if role == "patient" else voice_of(other).say(text)
                    take.say(sound * rng.uniform(0.75, 1.1), role, text, kind, scores)
                take.wait(1)
                write_take(out / f"{title}_{kind}" / f"{name}_{number}_{kind}.flac", take, patient, rng)


if __name__ == "__main__":
    typer.run(main)
