"""Time each quick command, whole process, beside the least that its libraries need for the same job.

python -m scripts.benchmarks.commands [--repeats N] [--no-slow]

All inputs are the simulated demo's, in a site of their own. The speech models must have been downloaded.
"""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import chdir
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import typer

from edge.capture.demo import DEMO_MODEL, SAMPLE_AUDIO
from edge.site.settings import settings_for, speech_model_folders
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE
from shared.table import read_table
from shared.table.sheet import read_sheet, write_csv

COHORT = Path(__file__).parents[2] / "trainer" / "demo_data" / "cohort.csv"
ROWS = (60, 600, 6000)
CLIP_S = slice(70, 90)

START = "import typer"
KEYS = f"{START}; import cryptography.hazmat.primitives.serialization"
MODEL = f"{START}; import onnxruntime; model = onnxruntime.InferenceSession('model.onnx')"
TABLE = f"{MODEL}; import numpy; model.run(None, {{'features': numpy.loadtxt('%d.txt', numpy.float32)}})"
WHISPER = (
    f"{START}; from faster_whisper import WhisperModel; whisper = WhisperModel(%r, compute_type='int8');"
    "list(whisper.transcribe(%r, language='en', beam_size=1, temperature=0, word_timestamps=True)[0])"
)


@dataclass(frozen=True)
class Case:
    """`floor` is a Python program that does the unavoidable part. `{n}` in `command` is the number of the repeat."""

    command: str
    floor: str
    size: str = ""


QUICK = (
    Case("edge --help", START),
    Case("trainer --help", START),
    Case("edge site", START),
    Case("edge recover", START, "nothing to do"),
    Case("trainer keygen --name here", KEYS),
    Case("trainer export model.onnx --name demo --out {n}.memvoice", MODEL),
    Case("edge models trust here.pub", KEYS),
    Case("edge models import 0.memvoice --name copy-{n}", MODEL),
    Case("edge models show copy-0", MODEL),
    Case("edge models use --none", START),
    Case("edge models remove copy-{n}", START),
    Case("edge models import 0.memvoice", MODEL, "already installed"),
    Case("edge models list", MODEL, "1 model"),
    *(Case(f"edge predict {rows}.csv --model model.onnx", TABLE % rows, f"{rows:,} rows") for rows in ROWS),
    *(Case(f"trainer validate model.onnx {rows}.csv", TABLE % rows, f"{rows:,} rows") for rows in ROWS[:2]),
)


def slow_cases() -> tuple[Case, ...]:
    whisper = next(folder for folder in speech_model_folders(settings_for(str(DEMO_MODEL))) if "whisper" in folder.name)
    clip, whole = (WHISPER % (str(whisper), str(path)) for path in ("clip.wav", SAMPLE_AUDIO))
    copy = f"{START}; import shutil; shutil.copytree({str(whisper)!r}, 'copy'); shutil.rmtree('copy')"
    return (
        Case("edge analyse clip.wav --model model.onnx", clip, "20 s"),
        Case("edge listen --input clip.wav --model model.onnx --out heard", clip, "20 s, as --input"),
        Case("edge demo --out demo", whole, "the sample"),
        Case("edge mend demo/simulated --swap patient,companion", MODEL, "the sample"),
        Case("edge models pack pack.zip --model model.onnx", copy),
        Case("edge models unpack pack.zip", copy),
    )


def write_inputs() -> None:
    shutil.copy(DEMO_MODEL, "model.onnx")
    sheet, values = read_sheet(COHORT), read_table(COHORT).values
    subject = sheet.header.index("subject")
    for rows in ROWS:
        copies = zip(range(rows), cycle(sheet.rows))
        people = ((*cells[:subject], f"P{row}", *cells[subject + 1 :]) for row, cells in copies)
        Path(f"{rows}.csv").write_text(write_csv(sheet.header, people), encoding="utf-8")
        np.savetxt(f"{rows}.txt", np.resize(values, (rows, values.shape[1])), "%s")
    write_clip()


def write_clip() -> None:
    sample = read_whole(SAMPLE_AUDIO)
    soundfile.write("clip.wav", sample[CLIP_S.start * SAMPLE_RATE : CLIP_S.stop * SAMPLE_RATE], SAMPLE_RATE)


def seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{arguments} failed:\n{done.stderr}")
    return time.perf_counter() - start


def measure(cases: tuple[Case, ...], repeats: int) -> dict[Case, tuple[float, float]]:
    """The median time of each case, and of its floor."""
    floors = {
        floor: statistics.median(seconds(sys.executable, "-c", floor) for _ in range(repeats))
        for floor in {case.floor for case in cases}
    }
    found = {}
    for case in cases:
        runs = (shlex.split(case.command.format(n=n)) for n in range(repeats))
        times = [seconds(Path(sysconfig.get_path("scripts"), program), *rest) for program, *rest in runs]
        name = " ".join(case.command.split()[: 3 if " models " in case.command else 2])
        found[replace(case, command=name)] = statistics.median(times), floors[case.floor]
    return found


def main(repeats: int = 3, slow: bool = True) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["MEMVOICE_HOME"] = str(Path(scratch, "home"))
        write_inputs()
        found = measure(QUICK, repeats) | (measure(slow_cases(), 1) if slow else {})
    print("| command | input | time, s | floor, s | gap, s |\n|---|---|---|---|---|")
    for case, (time_s, floor_s) in sorted(found.items(), key=lambda item: item[1][1] - item[1][0]):
        print(f"| `{case.command}` | {case.size} | {time_s:.2f} | {floor_s:.2f} | {time_s - floor_s:.2f} |")


if __name__ == "__main__":
    typer.run(main)
