"""Measure stored interviews again. A mend leaves nearly all stretches of speech as they were, so those are kept."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from edge.speech.audio.tape import taped
from edge.store.folder import AUDIO, INTERVIEW
from shared.features.catalogue import VERSIONS
from shared.interview import MEASURED_ROLES, Interview, read_interview
from shared.runtime.threads import one_blas_thread

if TYPE_CHECKING:
    from shared.features.meter import Meter

ReadAudio = Callable[[float, float], np.ndarray]


@contextmanager
def stored_audio(folders: Sequence[Path]) -> Iterator[ReadAudio]:
    """The sound of these interviews, one after another. It is decoded only if it is asked for."""
    with ExitStack() as stack:
        tape = cache(lambda: stack.enter_context(taped(*(folder / AUDIO for folder in folders))))
        yield lambda start_s, end_s: tape().read_seconds(start_s, end_s)


def measured(
    folders: Sequence[Path], interview: Interview, read_audio: ReadAudio
) -> tuple[Interview, dict[str, float]]:
    """The features of these folders' sound as this release measures them, and the record with a recipe that says so."""
    interview = replace(interview, recipe=replace(interview.recipe, features=dict(VERSIONS)))
    with one_blas_thread():
        return interview, _meter(folders, read_audio).measure(interview)


def measure_ahead(folder: Path) -> Generator[None, None, None]:
    """Do the costly part of a coming mend, in small steps. Anyone but the computer may turn out to be the patient."""
    interview = read_interview(folder / INTERVIEW)
    segments = [part for part in interview.segments if not (part.role == "agent" and interview.computer_asked)]
    with stored_audio([folder]) as read_audio, one_blas_thread():
        meter = _meter([folder], read_audio)
        for part in sorted(segments, key=lambda part: part.role not in MEASURED_ROLES):
            meter.warm(part.start_s, part.end_s)
            yield
        for _, words in groupby(interview.words, key=lambda word: word.role):
            meter.warm_words(replace(word, role="patient") for word in words)
            yield


class _Kept:
    """A meter that outlives the reader of its sound, which holds a file open."""

    read_audio: ReadAudio

    def __init__(self) -> None:
        from shared.features.meter import Meter

        self.meter = Meter(lambda start_s, end_s: self.read_audio(start_s, end_s))


@lru_cache(maxsize=2)  # a recording, and the visit that it is part of
def _kept(files: tuple[tuple[Path, int, int], ...]) -> _Kept:
    return _Kept()


def _meter(folders: Sequence[Path], read_audio: ReadAudio) -> "Meter":
    found = [(path.resolve(), path.stat()) for folder in folders if (path := folder / AUDIO).is_file()]
    kept = _kept(tuple((path, stat.st_size, stat.st_mtime_ns) for path, stat in found))
    kept.read_audio = read_audio
    return kept.meter
