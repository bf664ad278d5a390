"""The Python calls that the manual shows, in a process that has loaded its libraries and models."""

from pathlib import Path

import edge
import trainer
from edge import report
from edge.capture.demo import DEMO_MODEL
from edge.interviews.changes import Swap
from edge.interviews.revise import mend
from scripts.benchmarks.growth.stores import TIMED
from scripts.benchmarks.growth.timing import Times
from scripts.benchmarks.training_speed import write_table
from shared.interview import read_interview
from shared.model_file import load_model


def time_edge(clip: Path, out: Path, times: Times) -> None:
    folder = out / TIMED
    with times.of("`edge.analyse`, a new clip"):
        edge.analyse(clip, model=DEMO_MODEL, out=out)
    with times.of("`edge.analyse`, done before"):
        edge.analyse(clip, model=DEMO_MODEL, out=out)
    with times.of("`edge.open_interview`"):
        edge.open_interview(folder)
    with times.of("`shared.interview.read_interview`"):
        read_interview(folder / "interview.json")
    with times.of("`edge.report.page`"):
        report.page(folder)
    for what in ("swapping roles, in a visit that is new to the process", "and back"):
        with times.of(what):
            mend(folder, Swap("patient", "companion"))


def time_trainer(people: int, times: Times) -> None:
    write_table("made", people, seed=people)
    with times.of("`read_table`"):
        table = trainer.read_table("made.csv", ignore=["MMSE"])
    with times.of("`Classifier.fit`"):
        classifier = trainer.Classifier().fit(table.values, table.labels)
    with times.of("`Classifier.predict`"):
        classifier.predict(table.values)
    with times.of("`Augmenter.fit_resample`, five rounds"):
        trainer.Augmenter("vae", rounds=5).fit_resample(table.values, table.labels)
    with times.of("`trainer.fit`, one fold"):
        trainer.fit(table, fold=5)
    with times.of("`trainer.evaluate`, logistic regression once"):
        trainer.evaluate(table, methods=["logistic"], repeats=1)
    with times.of("`load_model`, and scoring the rows"):
        load_model(DEMO_MODEL).predict(table.values)
