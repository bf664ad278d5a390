"""Make spoken fluency lists whose right count is known. Needs piper-tts.

python -m scripts.benchmarks.speech.lists OUT [--seed N]
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import typer

from scripts.simulator.people import TYPICAL
from scripts.simulator.recording import Take
from scripts.simulator.voices import SEX_OF, Voice
from shared.interview import SAMPLE_RATE
from shared.interview.script import Task

LISTS, LENGTH_S = 20, 60
TASKS: tuple[Task, ...] = ("animals", "letter")


def write_take(audio: Path, take: Take, voice: Voice, rng: np.random.Generator) -> None:
    """The recording, with its words beside it, and for a list its count."""
    audio.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(audio, take.in_a_room(voice.level_db, rng), SAMPLE_RATE)
    rows = "".join(f"{line.start_s}\t{line.end_s}\t{line.role}\t{line.text}\n" for line in take.lines)
    audio.with_suffix(".tsv").write_text(f"start\tend\tspeaker\ttext\n{rows}", encoding="utf-8")
    if count := sum(line.correct for line in take.lines):
        audio.with_suffix(".count").write_text(f"{count}\n", encoding="utf-8")


def main(out: Path, seed: int = 0) -> None:
    for index in range(LISTS):
        rng, task, take = np.random.default_rng([seed, index]), TASKS[index % len(TASKS)], Take()
        voice = Voice(list(SEX_OF)[index // len(TASKS) % len(SEX_OF)], rng.uniform(0.92, 1.06), rng.uniform(-31, -24))
        take.list_words(task, voice, replace(TYPICAL["MCI"], words_a_minute=rng.uniform(7, 24)), LENGTH_S, rng)
        write_take(out / f"{index + 1:02}_{task}.flac", take, voice, rng)


if __name__ == "__main__":
    typer.run(main)
