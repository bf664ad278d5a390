"""Time and memory of `edge analyse` beside the peer, as whole processes. A folder's recordings are joined into one.

python -m scripts.benchmarks.speech.speed FOLDER... [--minutes 5.5] [--whisper NAME] [--voice-model FILE] [--no-peer]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import psutil
import typer

from edge.speech.audio.files import flac_writer, read_blocks
from edge.speech.audio.tape import to_int16
from edge.speech.words.whisper_source import DEFAULT_WHISPER, weights
from scripts.benchmarks.speech.references import read_references
from shared.interview import SAMPLE_RATE
from shared.runtime.threads import threads

EDGE, PEER = Path(sys.executable).with_name("edge"), Path(__file__).with_name("peer.py")


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s ({self.cpu_s:.1f} CPU-s), {self.peak_mb:.0f} MB"


def cost_of(command: Sequence[object]) -> Cost:
    start, peak, cpu_s = time.perf_counter(), 0, 0.0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak, cpu_s = max(peak, run.memory_info().rss), sum(run.cpu_times()[:4])
            time.sleep(0.02)
    if run.returncode:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - start, cpu_s, peak / 1e6)


def join(folder: Path, target: Path, minutes: float) -> None:
    left = round(minutes * 60 * SAMPLE_RATE)
    with flac_writer(target) as write:
        for block in (block for each in cycle(read_references(folder)) for block in read_blocks(each.audio)):
            write(to_int16(block[:left]))
            if (left := left - len(block)) <= 0:
                return


def main(
    folders: list[Path],
    minutes: float = 5.5,
    whisper: str = DEFAULT_WHISPER,
    voice_model: str = "builtin",
    peer: bool = True,
) -> None:
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            audio = Path(scratch) / "recording.flac"
            join(folder, audio, minutes)
            options = ["--whisper", whisper, "--voice-model", voice_model, "--out", Path(scratch) / "out"]
            ours = cost_of([EDGE, "analyse", audio, *options])
            line = f"{folder.name}, {minutes:g} min, {whisper}: {ours}"
            if peer:
                theirs = cost_of([sys.executable, PEER, weights(whisper), audio, threads()])
                line += f"; peer {theirs}; ratio {ours.wall_s / theirs.wall_s:.2f}"
            print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
