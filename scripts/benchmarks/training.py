"""The figures of training in docs/figures.md. Accuracy runs keep their results under --out, so they resume."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer
from sklearn import datasets

from shared.runtime.storage import as_json
from shared.table import Table, read_table
from shared.table.sheet import write_csv
from trainer import evaluate
from trainer.report.titles import TITLES
from trainer.study.points import points, span
from trainer.study.runner import Runner

app = typer.Typer(add_completion=False, help=__doc__)
Tables = Annotated[Path, typer.Argument(help="The folder of darwin.csv and the other public tables.")]
OUT = Path(".cache/benchmark-training")
MAIN_METHODS = ("default", "default-real-only", "paper", "dnn", "logistic", "forest", "svm")


def numbered(values: np.ndarray, labels: np.ndarray) -> Table:
    features = tuple(f"f{column}" for column in range(values.shape[1]))
    return Table(np.char.add("s", np.arange(len(values)).astype(str)), labels.astype(str), features, values)


def made_up(rows: int, columns: int, signal: float, seed: int = 0) -> Table:
    rng, labels = np.random.default_rng(seed), np.arange(rows) % 4
    return numbered(rng.normal(size=(rows, columns)) + signal * rng.normal(size=(4, columns))[labels], labels)


def measured(out: Path, name: str, table: Table, **options: object) -> dict:
    path = out / f"{name}.json"
    if not path.exists():
        summary = evaluate(table, run=Runner(folder=out / "trials"), **options).summary
        path.write_bytes(as_json(summary))
    return json.loads(path.read_bytes())


def show(results: dict[str, dict]) -> None:
    def line(title: str, cell: Callable[[dict], str], last: str = "") -> None:
        print("|", " | ".join([title, *map(cell, results.values()), last]), "|")

    print("| method |", " | ".join(results), "| mean |\n" + "|---" * (len(results) + 2) + "|")
    for method, title in TITLES.items():
        scores = [each["methods"][method]["macro_f1"] for each in results.values() if method in each["methods"]]
        if scores:
            cells = [
                points(each["methods"][method]["macro_f1"]) if method in each["methods"] else ""
                for each in results.values()
            ]
            print("|", " | ".join([title, *cells, points(np.mean(scores)) if len(scores) == len(results) else ""]), "|")
    line("Default: 95% interval", lambda each: span(each["interval"]))
    line("Default: calibration error", lambda each: points(each["methods"]["default"]["calibration"]["error"]))
    line(
        "Default: coverage by class, %",
        lambda each: ", ".join(
            f"{100 * one['coverage']:.0f}" for one in each["methods"]["default"]["by_class"].values()
        ),
    )
    line("Default: classes in a set", lambda each: f"{each['methods']['default']['set_size']:.2f}")
    line("Default: false alarms, %", lambda each: points(each["false_alarms"]))


@app.command()
def development(tables: Tables, out: Path = OUT) -> None:
    """The three tables that the default was designed on: 60 people, 10 repeats."""
    found = {name: read_table(tables / f"{name}.csv") for name in ("darwin", "parkinson_replicated", "arrhythmia")}
    found["arrhythmia"] = found["arrhythmia"].take(np.isin(found["arrhythmia"].labels, ["1", "10", "2", "6"]))
    show({name: measured(out, name, table, repeats=10, people=60) for name, table in found.items()})


@app.command()
def held_out(tables: Tables, out: Path = OUT) -> None:
    """Tables that played no part in the design: parkinson_oxford's 32 subjects, and 60 rows of each of the others."""
    oxford = read_table(tables / "parkinson_oxford.csv")
    results = {"parkinson_oxford": measured(out, "parkinson_oxford", oxford, repeats=5, methods=MAIN_METHODS)}
    for name in ("breast_cancer", "wine", "iris", "digits", "diabetes"):
        values, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        table = numbered(values, labels > np.median(labels) if name == "diabetes" else labels)
        results[name] = measured(out, name, table, repeats=5, people=60, methods=MAIN_METHODS)
    show(results)


@app.command()
def chance(tables: Tables, out: Path = OUT, draws: int = 3) -> None:
    """Pure noise (60 x 324, four classes) and darwin with shuffled classes (60 people), drawn afresh each time."""
    darwin = read_table(tables / "darwin.csv")
    makers: dict[str, Callable[[int], Table]] = {
        "noise": lambda seed: made_up(60, 324, 0, seed),
        "shuffled": lambda seed: replace(darwin, labels=np.random.default_rng(seed).permutation(darwin.labels)),
    }
    for name, make in makers.items():
        results = [measured(out, f"{name}-{seed}", make(seed), repeats=1, people=60) for seed in range(draws)]
        print(f"{name}: guessing scores {points(results[0]['chance'])}")
        for method in results[0]["methods"]:
            scores = [each["methods"][method] for each in results]
            above = sum(score["interval"][0] > results[0]["chance"] for score in scores)
            mean = points(np.mean([score["macro_f1"] for score in scores]))
            print(f"  {TITLES[method]:<30}{mean}   intervals above guessing: {above} of {draws}")


@app.command(context_settings={"ignore_unknown_options": True})
def cost(rows: int, columns: int, command: list[str]) -> None:
    """The time and peak memory, over all its processes, of a command on a made-up table: cost 60 324 fit --fold 5."""
    table = made_up(rows, columns, signal=3 / columns**0.5)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        cells = zip(table.subjects, table.labels, *table.values.round(5).T, strict=True)
        path.write_text(write_csv(["subject", "label", *table.features], cells), encoding="utf-8")
        arguments = [str(Path(sys.executable).with_name("trainer")), command[0], str(path), *command[1:]]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([*arguments, "--out", str(Path(scratch, "out"))], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        if process.returncode:
            raise typer.Exit(1)
    seconds, busy = time.perf_counter() - start, os.times().children_user + os.times().children_system
    print(f"{rows} x {columns}, {' '.join(command)}: {seconds:.1f} s, {busy:.1f} s of CPU, {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    app()
