"""The simulation's stages. Each keeps its work in the cache, a person at a time, and skips what is there already."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import soundfile

from edge.interviews.create import fill
from edge.interviews.revise import Revision, revise
from edge.site.settings import Settings
from edge.speech.audio.files import read_blocks
from edge.speech.listening import with_log
from edge.store import folder as files
from scripts.simulator.people import Person
from scripts.simulator.recording import Line, act
from scripts.simulator.voices import CACHE
from shared.interview import SAMPLE_RATE, Event, read_interview
from shared.runtime.storage import private_folder, read_record, write_record

FORMAT_VERSION = 1
RECORDINGS, INTERVIEWS = CACHE / "recordings", CACHE / "interviews"


@dataclass(frozen=True)
class Truth:
    log: tuple[Event, ...]
    lines: tuple[Line, ...]
    format_version: int = FORMAT_VERSION


def recording_of(person: Person) -> Path:
    return RECORDINGS / f"{person.visit.subject}.flac"


def truth_of(person: Person) -> Truth:
    return read_record(recording_of(person).with_suffix(".json"), Truth, FORMAT_VERSION)


def folder_of(person: Person) -> Path:
    return INTERVIEWS / person.visit.subject


def is_processed(person: Person) -> bool:
    return (folder_of(person) / files.RESULT).exists()


def synthesise(person: Person, *, again: bool = False) -> None:
    """Make the recording. What the pipeline found in an earlier one is dropped."""
    truth = recording_of(person).with_suffix(".json")
    if truth.exists() and not again:
        return
    truth.unlink(missing_ok=True)
    shutil.rmtree(folder_of(person), ignore_errors=True)
    sound, take = act(person)
    private_folder(RECORDINGS)
    soundfile.write(recording_of(person), sound, SAMPLE_RATE)
    write_record(truth, Truth(tuple(take.log), tuple(take.lines)))


def run_pipeline(person: Person, settings: Settings, *, again: bool = False) -> None:
    """Put the recording and its log through the pipeline, which sees nothing else of the truth."""
    folder = folder_of(person)
    if not again and is_processed(person) and read_interview(folder / files.INTERVIEW).recipe == settings.recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    stream = with_log(read_blocks(recording_of(person)), truth_of(person).log)
    fill(private_folder(folder), stream, person.visit, settings)


def measure_again(person: Person) -> None:
    """The features alone, from the words and speakers that the pipeline found."""
    (folder_of(person) / files.FEATURES).unlink()
    revise(folder_of(person), Revision())
