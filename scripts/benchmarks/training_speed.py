"""Time the trainer's commands, whole process, beside `import tensorflow`, on a made-up table of 60 or 600 people."""

import os
import shlex
import statistics
import sys
import sysconfig
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import typer

from scripts.benchmarks.commands import COHORT, seconds
from shared.table import read_table
from shared.table.sheet import write_csv
from trainer.data.averages import moments

SMALL, LARGE = 60, 600
PEER = "import tensorflow"
TARGETS = {"fit a.csv --fold 5": 2, "fit a.csv": 3, "adapt fit/model.onnx b.csv": 3}  # in the peer's times
QUESTIONS = "--positive ND,MCI --compare MMSE --by sex --leave-out --learning-curve --permutations 5"
# In order, as some read what an earlier one wrote. A baseline takes the questions: a fold's own cost is `fit`'s.
OTHERS = (
    "fit a.csv --target MMSE",
    f"evaluate a.csv --repeats 1 --methods logistic {QUESTIONS}",
    "validate fit/model.onnx b.csv",
    "export fit/model.onnx --name timed",
    "contribute b.csv --name b",
    "combine contribute --table a.csv",
)


def write_table(name: str, people: int, seed: int) -> None:
    """New people, each near one of the simulated cohort's, drawn by lot so that two tables are not the same people."""
    demo, rng = read_table(COHORT), np.random.default_rng(seed)
    like = [rng.choice(np.flatnonzero(demo.labels == label)) for label in np.resize(demo.labels, people)]
    noise = rng.normal(size=(people, len(demo.features))) * moments(demo.values, np.ones(len(demo.labels)))[1] / 2
    scores = 29 - 3 * np.unique(demo.labels, return_inverse=True)[1][like] - rng.integers(6, size=people)
    lines = (
        [f"{name}{at}", demo.labels[like[at]], "FM"[at % 2], scores[at], True, *values]
        for at, values in enumerate((demo.values[like] + noise).round(5).tolist())
    )
    header = ["subject", "label", "sex", "MMSE", "simulated", *demo.features]
    Path(f"{name}.csv").write_text(write_csv(header, lines), encoding="utf-8")


def timed(command: str) -> float:
    """What it writes goes to a folder of its name. An estimator has its own, as later commands need the classifier."""
    out = "target" if "--target" in command else command.split()[0]
    return seconds(Path(sysconfig.get_path("scripts"), "trainer"), *shlex.split(command), "--out", out)


def measure(people: int, commands: list[str]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["MEMVOICE_HOME"] = str(Path(scratch, "home"))
        for seed, name in enumerate("ab"):
            write_table(name, people, seed)
        timed("keygen --name timed")
        seconds(Path(sysconfig.get_path("scripts"), "edge"), "models", "trust", "keygen/timed.pub")
        for command in commands:
            took_s = seconds(sys.executable, "-c", PEER) if command == PEER else timed(command)
            found.setdefault(command, []).append(took_s)
            print(f"{people} people, {command}: {took_s:.1f} s", file=sys.stderr)
    return found


def main(repeats: int = 2, large: bool = False) -> None:
    """`repeats` is of the commands that have a target. `large` adds minutes; there, `fit` trains one fold."""
    seconds(sys.executable, "-c", PEER)  # so that its files are in the disk's cache
    small = measure(SMALL, [PEER, *TARGETS] * repeats + [PEER, *OTHERS])
    ten_times = measure(LARGE, [each for each in (*TARGETS, *OTHERS) if each != "fit a.csv"]) if large else {}
    peer_s = statistics.median(small[PEER])
    print(f"| command | {SMALL} people, s | times the peer | target | {LARGE} people, s |\n|---|---|---|---|---|")
    for command, times_s in small.items():
        time_s, larger = statistics.median(times_s), "".join(f"{each:.1f}" for each in ten_times.get(command, ()))
        print(f"| `{command}` | {time_s:.1f} | {time_s / peer_s:.1f} | {TARGETS.get(command, '')} | {larger} |")


if __name__ == "__main__":
    typer.run(main)
