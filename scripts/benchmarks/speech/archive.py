"""Memory and threads of each worker while `edge analyse` works through many short recordings, cut from a folder's.

python -m scripts.benchmarks.speech.archive FOLDER [--count 500] [--whisper NAME]
"""

import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import soundfile
import typer

from scripts.benchmarks.speech.references import read_references
from scripts.benchmarks.speech.speed import EDGE
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE
from shared.runtime.threads import cores


def write_clips(folder: Path, target: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    for number, reference in zip(range(count), cycle(read_references(folder))):
        length = int(rng.uniform(2, 10) * SAMPLE_RATE)
        soundfile.write(target / f"P{number:04}.flac", read_whole(reference.audio)[-length:], SAMPLE_RATE)


def main(folder: Path, count: int = 500, whisper: str = "base.en") -> None:
    with tempfile.TemporaryDirectory() as clips, tempfile.TemporaryDirectory() as out:
        write_clips(folder, Path(clips), count)
        sizes_mb, running, start = defaultdict(list), [], time.perf_counter()
        command = [str(EDGE), "analyse", clips, "--whisper", whisper, "--out", out]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                time.sleep(0.5)
                with suppress(psutil.Error):
                    workers = run.children()
                    for worker in workers:
                        sizes_mb[worker.pid].append(worker.memory_info().rss / 1e6)
                    threads = [psutil.Process(thread.id) for worker in workers for thread in worker.threads()]
                    running.append(sum(thread.status() == psutil.STATUS_RUNNING for thread in threads))
        print(f"{len(list(Path(out).glob('*/result.json')))} of {count} in {time.perf_counter() - start:.0f} s")
    print(f"threads running at once: {np.mean(running):.1f} on average, on {cores()} cores")
    for sizes in sizes_mb.values():
        print("a child's peak MB in each fifth of the run:", [round(part.max()) for part in np.array_split(sizes, 5)])


if __name__ == "__main__":
    typer.run(main)
