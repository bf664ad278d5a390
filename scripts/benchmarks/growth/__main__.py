"""python -m scripts.benchmarks.growth [pages] [edge] [trainer]

Seconds, from one run each, on SIMULATED inputs. The pages need Linux, Chromium and PulseAudio.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

import trainer
from edge.capture.demo import DEMO_MODEL, run_demo
from edge.scoring.stored import StoredInterview
from edge.site.settings import settings_for
from scripts.benchmarks.commands import write_clip
from scripts.benchmarks.growth.calls import time_edge, time_trainer
from scripts.benchmarks.growth.pages import time_pages
from scripts.benchmarks.growth.stores import SIZES, write_store
from scripts.benchmarks.growth.timing import Times
from scripts.benchmarks.training_speed import LARGE, SMALL
from scripts.simulator.virtual_room import virtual_room
from scripts.simulator.visit import browser_page


@cache
def demo() -> StoredInterview:
    return run_demo(settings_for(DEMO_MODEL), Path("demo").absolute())


def stores(times: Times) -> Iterator[Path]:
    """Each in a site of its own."""
    for size in SIZES:
        site, interview = Path(tempfile.mkdtemp(dir=".")).absolute(), demo()
        os.environ["MEMVOICE_HOME"], times.column = str(site), str(size)
        write_store(site / "interviews", interview, size)
        yield site / "interviews"


def pages() -> Times:
    times = Times("the page (its slowest HTTP call)")
    with virtual_room() as room, browser_page() as page:
        for out in stores(times):
            time_pages(page, room, out, times)
    return times


def edge_calls() -> Times:
    times = Times("Python")
    write_clip()
    for out in stores(times):
        time_edge(Path("clip.wav"), out, times)
    return times


def trainer_calls() -> Times:
    times = Times("Python")
    with times.of("importing"):
        times.column = f"{SMALL} people"
        trainer.Classifier, trainer.fit, trainer.evaluate  # noqa: B018
    for people in (SMALL, LARGE):
        times.column = f"{people} people"
        time_trainer(people, times)
    return times


PARTS = {"pages": pages, "edge": edge_calls, "trainer": trainer_calls}


def main(parts: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["MEMVOICE_HOME"] = str(Path(scratch, "home"))
        for part in parts or PARTS:
            print(PARTS[part](), flush=True)


if __name__ == "__main__":
    typer.run(main)
