"""The files that the packages ship: the cohort's table, a model trained on it, and the sample interview."""

import math
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import soundfile

from edge.capture.demo import DEMO_MODEL, SAMPLE_AUDIO, Sample
from edge.cohort.rooms import kept_copies, visit_copies
from edge.store import folder as files
from scripts.simulator.people import Person
from scripts.simulator.stages import folder_of, is_processed, recording_of, truth_of
from shared.features.catalogue import NAMES
from shared.interview import read_interview
from shared.runtime.errors import InputError
from shared.runtime.storage import write_file, write_record
from shared.table.describing import OTHER_ROOMS
from shared.table.sheet import write_csv

COHORT = Path(__file__).parents[2] / "trainer" / "demo_data" / "cohort.csv"
OPUS_COMPRESSION = 0.89  # about 32 kbit/s


def _row(person: Person) -> tuple[object, ...]:
    if not is_processed(person):
        raise InputError(f"{person.visit.subject} has not been through the pipeline. Run that stage first.")
    visit, features = person.visit, files.read_features(folder_of(person))
    interview, folders = read_interview(folder_of(person) / files.INTERVIEW), [folder_of(person)]
    copies = kept_copies(folders, interview) or visit_copies(folders, interview, features)
    # Six digits halve the file, and are more than any feature can be trusted to.
    values = (float(f"{features.get(name, math.nan):.6g}") for name in NAMES)
    details = visit.subject, visit.age, visit.sex, visit.education, visit.simulated
    return person.label, *details, interview.recipe.to_text(), copies, *values


def write_cohort(people: Sequence[Person]) -> None:
    write_file(COHORT, write_csv(("label", *files.DESCRIBING, OTHER_ROOMS, *NAMES), list(map(_row, people))))


def write_model() -> None:
    """By the command that users run."""
    with tempfile.TemporaryDirectory() as out:
        trainer = Path(sys.executable).parent / "trainer"
        subprocess.run([trainer, "fit", COHORT, "--out", out], check=True)
        write_file(DEMO_MODEL, (Path(out) / DEMO_MODEL.name).read_bytes())


def write_sample(person: Person) -> None:
    sound, rate = soundfile.read(recording_of(person), dtype="float32")
    soundfile.write(SAMPLE_AUDIO, sound, rate, format="OGG", subtype="OPUS", compression_level=OPUS_COMPRESSION)
    write_record(SAMPLE_AUDIO.with_suffix(".json"), Sample(person.visit, truth_of(person).log))
