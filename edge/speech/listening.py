"""The way into the speech stages: a stream of sound and events in, an interview record and its features out."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from edge.speech import pipeline
from edge.speech.audio.files import check_length, flac_writer
from edge.speech.audio.tape import Tape, to_int16
from edge.speech.listener import OnWords
from edge.speech.setup import Hints, SpeechSettings
from shared.interview import SAMPLE_RATE, Event, Interview, Visit
from shared.runtime.errors import InputError
from shared.runtime.threads import one_blas_thread

Stream = Iterable[np.ndarray | Event]


def with_log(blocks: Iterable[np.ndarray], log: Iterable[Event]) -> Iterator[np.ndarray | Event]:
    """A stream from stored audio and its log."""
    yield from log
    yield from blocks


def listen(
    stream: Stream,
    audio: Path,
    visit: Visit,
    settings: SpeechSettings,
    hints: Hints,
    on_words: OnWords | None = None,
    *,
    live: bool = False,
) -> tuple[Interview, dict[str, float]]:
    """Measure a stream of 16 kHz mono blocks and events, and keep its sound in the FLAC file `audio`.

    An event must come before the audio that follows its time. `on_words` gets the transcript as it goes, with roles
    that may yet change; `live` makes that prompter, at some cost, and changes no result.
    """
    with (
        one_blas_thread(),
        closing(Tape(audio.parent)) as tape,
        closing(pipeline.Pipeline(tape, settings, hints, on_words, live=live)) as stages,
        flac_writer(audio) as keep,
    ):
        for item in stream:
            if isinstance(item, Event):
                stages.mark(item)
                continue
            samples = to_int16(item)
            tape.append(samples)
            check_length(tape.samples / SAMPLE_RATE, "The recording")
            keep(samples)
            stages.advance()
        if not tape.samples:
            raise InputError("The recording holds no sound. Check the microphone or the file.")
        return stages.finish(visit)
