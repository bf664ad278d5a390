"""The shipped, simulated interview, put through the pipeline as a live one is."""

from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from edge.capture.from_file import paced
from edge.interviews.create import create, fill
from edge.interviews.hearing import preload
from edge.scoring.stored import StoredInterview, open_interview
from edge.site.settings import Settings
from edge.speech.audio.files import read_blocks
from edge.speech.listener import OnWords
from shared.interview import Event, Visit
from shared.runtime.storage import read_record

FORMAT_VERSION = 1
DEMO_DATA = Path(__file__).parents[1] / "demo_data"
DEMO_MODEL = DEMO_DATA / "model.onnx"
SAMPLE_AUDIO = DEMO_DATA / "sample.opus"


@dataclass(frozen=True)
class Sample:
    visit: Visit
    log: tuple[Event, ...]
    format_version: int = FORMAT_VERSION


def read_sample() -> Sample:
    return read_record(DEMO_DATA / "sample.json", Sample, FORMAT_VERSION)


def run_demo(
    settings: Settings, out: Path, *, real_time: bool = False, on_words: OnWords | None = None
) -> StoredInterview:
    sample, blocks = read_sample(), read_blocks(SAMPLE_AUDIO)
    visit, stream = replace(sample.visit, simulated=True), chain(sample.log, paced(blocks) if real_time else blocks)
    preload(settings)

    def filling(folder: Path) -> None:
        fill(folder, stream, visit, settings, on_words=on_words, live=real_time)

    return open_interview(create(out, "simulated", visit.subject, filling)[0])
