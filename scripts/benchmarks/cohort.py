"""The figures in docs/cohort.md.

python -m scripts.benchmarks.cohort channels CALLS   two-person recordings, each with its RTTM
python -m scripts.benchmarks.cohort times CALLS
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from edge.speech.audio import read_blocks
from edge.speech.channels import channel_turns
from edge.transcripts.formats import read_turns
from edge.transcripts.overlap import shared_s
from edge.transcripts.passage import Passage
from shared.interview import SAMPLE_RATE, Visit, read_interview
from shared.runtime.storage import write_record

# How much of the first and of the second speaker each channel holds.
MIXES = {
    "a speaker to a channel": [[1, 0], [0, 1]],
    "with bleed at -16 dB": [[1, 0.16], [0.16, 1]],
    "with bleed, one channel 14 dB down": [[1, 0.1], [0.02, 0.2]],
    "ordinary stereo, 6 dB apart": [[1, 0.5], [0.5, 1]],
    "the same in both": [[1, 1], [0.3, 0.3]],
    "one dead channel": [[1, 1], [0, 0]],
}


def channels(calls: Path) -> None:
    """Mix each call to stereo in several ways, cutting the speakers apart by the reference."""
    for name, mix in MIXES.items():
        split, right_s, wrong_s = 0, 0.0, 0.0
        for call in sorted(calls.glob("*.flac")):
            audio, turns = np.concatenate(list(read_blocks(call))), read_turns(call.with_suffix(".rttm"))
            names = sorted({turn.speaker for turn in turns})
            voices = np.zeros((len(audio), 2))
            for turn in turns:
                span = slice(round(turn.start_s * SAMPLE_RATE), round(turn.end_s * SAMPLE_RATE))
                voices[span, names.index(turn.speaker)] = audio[span]
            by_channel = channel_turns(
                [voices @ np.array(mix).T + np.random.default_rng(0).normal(0, 3e-4, voices.shape)]
            )
            found = [Passage(turn.voice, turn.start_s, turn.end_s) for turn in by_channel or ()]
            split += found is not None
            for part in found or ():
                own = names[int(part.speaker[-1]) - 1]
                own_s = sum(shared_s(part, turn) for turn in turns if turn.speaker == own)
                right_s, wrong_s = right_s + own_s, wrong_s + part.end_s - part.start_s - own_s
        share = f", {right_s / (right_s + wrong_s):.1%} of the time given to the right speaker" if split else ""
        print(f"{name}: {split} split by channel{share}")


def timed(name: str, *arguments: object) -> None:
    started = time.perf_counter()
    subprocess.run([Path(sys.executable).parent / "edge", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    print(f"{name}: {time.perf_counter() - started:.1f} s", flush=True)


def times(calls: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MEMVOICE_HOME"] = scratch
        root, store = Path(scratch), Path(scratch) / "interviews"
        timed("analyse the calls", "analyse", calls, "--whisper", "base.en")
        timed("again, with nothing to do", "analyse", calls, "--whisper", "base.en")
        first = min(store.iterdir())
        timed("export a TextGrid", "transcript", first, "--out", root / "t.TextGrid")
        interview, made = read_interview(first / "interview.json"), 0
        for people in (100, 1000):
            for number in range(made, people):
                copy = shutil.copytree(first, store / f"P{number}", ignore=shutil.ignore_patterns("source.json"))
                other = replace(interview, visit=Visit(f"P{number}"), duration_s=interview.duration_s + number)
                write_record(copy / "interview.json", other)
            made = people
            (root / "dx.csv").write_text("subject,label\n" + "".join(f"P{number},HC\n" for number in range(people)))
            timed(f"cohort of {people}", "cohort", root / "dx.csv", "--out", root / "t.csv", "--keep-failed")
            timed(f"forget one of {people}", "forget", "P0" if people == 1000 else "P1", "--yes")
        timed("measure from a correction", "analyse", first, "--transcript", root / "t.TextGrid")


if __name__ == "__main__":
    {"channels": channels, "times": times}[sys.argv[1]](Path(sys.argv[2]))
