"""The two cohorts, each person measured under each condition. Measurements wait in a folder, so a run resumes."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from edge.cohort.rooms import copies_cell
from edge.interviews.create import fill
from edge.interviews.measuring import ReadAudio
from edge.scoring.withholding import recording_faults
from edge.site.settings import for_recipe
from edge.speech.audio.tape import FULL_SCALE, to_int16
from edge.speech.listening import with_log
from edge.store import folder as files
from scripts.benchmarks.rooms import readers
from scripts.benchmarks.rooms.conditions import Condition
from scripts.benchmarks.voices.cast import readers as readers_of
from scripts.whole_audio import read_whole
from shared.features import copies
from shared.features.catalogue import NAMES
from shared.features.meter import Meter
from shared.interview import SAMPLE_RATE, Interview, read_interview
from shared.runtime.storage import private_folder
from shared.table import Table, read_table
from trainer.study.fitting import DEMO_COHORT

PADDING_S = 2


@dataclass(frozen=True)
class Person:
    folder: Path  # for their measurements
    label: str
    is_aside: bool
    recording: Callable[[], tuple[Interview, np.ndarray]]

    def features(self, name: str = "clean", condition: Condition = np.asarray) -> np.ndarray:
        """With the words and times of the clean recording."""

        def measure() -> np.ndarray:
            interview, audio = _recorded(self)
            return np.array(list(Meter(_reader(condition(audio))).measure(interview).values()))

        return self._kept(name, measure)

    def heard_afresh(self, name: str = "clean", condition: Condition = np.asarray) -> np.ndarray:
        """Through the whole pipeline. The last number is 1 if the recording fails the quality checks."""

        def measure() -> np.ndarray:
            interview, audio = _recorded(self)
            stream = with_log([condition(audio).astype(np.float32)], interview.log)
            with tempfile.TemporaryDirectory() as folder:
                heard = fill(Path(folder), stream, interview.visit, for_recipe(interview.recipe))
            return np.array([*map(heard.features.get, NAMES), bool(recording_faults(heard.interview))], float)

        return self._kept(f"{name} afresh", measure)

    def cell(self, name: str = "clean", condition: Condition = np.asarray) -> str:
        def measure() -> np.ndarray:
            (interview, audio), features = _recorded(self), self.features(name, condition).tolist()
            return np.array(copies_cell(interview, _reader(condition(audio)), dict(zip(NAMES, features, strict=True))))

        return str(self._kept(f"{name} {copies.MARK}", measure))

    def _kept(self, name: str, measure: Callable[[], np.ndarray]) -> np.ndarray:
        path = private_folder(self.folder) / f"{files.safe_name(name)}.npy"
        if not path.exists():
            np.save(path, measure())
        return np.load(path)


@lru_cache(maxsize=1)
def _recorded(person: Person) -> tuple[Interview, np.ndarray]:
    return person.recording()


def _reader(audio: np.ndarray) -> ReadAudio:
    padded = np.pad(to_int16(audio) / np.float32(FULL_SCALE), PADDING_S * SAMPLE_RATE)
    return lambda *span: padded[slice(*(round((at_s + PADDING_S) * SAMPLE_RATE) for at_s in span))]


def simulated(interviews: Path, work: Path) -> Iterator[Person]:
    """The simulator's folders. Every third person is set aside."""

    def recording(folder: Path) -> tuple[Interview, np.ndarray]:
        return read_interview(folder / files.INTERVIEW), read_whole(folder / files.AUDIO)

    table = read_table(DEMO_COHORT)
    for number, (subject, label) in enumerate(zip(table.subjects.tolist(), table.labels.tolist(), strict=True)):
        yield Person(work / subject, label, number % 3 == 2, partial(recording, interviews / subject))


def real(data: Path, work: Path) -> Iterator[Person]:
    recipe = cache(lambda: for_recipe(None).recipe)

    def recording(path: Path, number: int) -> tuple[Interview, np.ndarray]:
        audio = readers.spoken(path, bool(number % 2), number)
        return readers.as_interview(audio, recipe()), audio

    aside = readers_of(data, "aside")
    for number, path in enumerate(sorted(readers_of(data, "fit") + readers_of(data, "tune")) + aside):
        yield Person(work / path.stem, "ill" if number % 2 else "well", path in aside, partial(recording, path, number))


def table_of(people: Sequence[Person], values: Sequence[np.ndarray], cells: Sequence[str]) -> Table:
    subjects, labels = np.array([one.folder.name for one in people]), np.array([one.label for one in people])
    return Table(subjects, labels, NAMES, np.array(values), simulated=True, copies=np.array(cells, object))
