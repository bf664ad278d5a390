"""The shipped, simulated interview, put through the pipeline as a live one is."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from edge.capture.from_file import paced
from edge.interviews.process import Outcome, preload, process
from edge.site.settings import Settings
from edge.speech.audio import read_blocks
from edge.speech.listener import OnWords
from edge.speech.listening import with_log
from edge.store.folder import new_folder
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


def run_demo(settings: Settings, out: Path, *, real_time: bool = False, on_words: OnWords | None = None) -> Outcome:
    sample = read_sample()
    preload(settings)
    blocks = read_blocks(SAMPLE_AUDIO)
    folder = new_folder(out, "simulated")
    try:
        stream = with_log(paced(blocks) if real_time else blocks, sample.log)
        return process(
            folder, stream, replace(sample.visit, simulated=True), settings, live=real_time, on_words=on_words
        )
    except BaseException:
        shutil.rmtree(folder)
        raise
