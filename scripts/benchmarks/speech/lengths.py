"""Time and memory of `edge analyse`, as a whole process, on one recording repeated to several lengths.

python -m scripts.benchmarks.speech.lengths AUDIO [MINUTES...]
"""

import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

from edge.speech.audio.files import flac_writer, read_blocks
from edge.speech.audio.tape import to_int16
from shared.interview import SAMPLE_RATE


def repeat(source: Path, target: Path, minutes: float) -> None:
    left = round(minutes * 60 * SAMPLE_RATE)
    with flac_writer(target) as write:
        for block in cycle(map(to_int16, read_blocks(source))):
            write(block[:left])
            if (left := left - len(block)) <= 0:
                return


def main(source: Path, lengths: list[float]) -> None:
    for minutes in lengths:
        with tempfile.TemporaryDirectory() as folder:
            audio = Path(folder) / "recording.flac"
            repeat(source, audio, minutes)
            command = [
                Path(sys.executable).with_name("edge"),
                "analyse",
                audio,
                "--whisper",
                "base.en",
                "--out",
                folder,
            ]
            start, peak = time.perf_counter(), 0
            with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
                while run.poll() is None:
                    peak = max(peak, run.memory_info().rss)
                    time.sleep(0.05)
            took_s = time.perf_counter() - start
            if run.returncode:
                sys.exit(f"edge analyse failed on {minutes:g} minutes")
            print(f"{minutes:g} min: {took_s:.1f} s, {took_s / minutes / 60:.4f} of the audio, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [float(minutes) for minutes in sys.argv[2:]] or [1, 15, 150])
