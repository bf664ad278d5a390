"""The one streaming pipeline: audio -> pieces -> words -> voices -> roles -> questions -> quality -> features."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from edge.speech import quality, questions
from edge.speech.audio.dropouts import with_dropouts
from edge.speech.audio.soundtrack import Soundtrack
from edge.speech.audio.tape import Tape
from edge.speech.listener import Listener, OnWords
from edge.speech.pieces import segmentation
from edge.speech.setup import Hints, SpeechSettings
from edge.speech.timeline import joined, with_pauses
from edge.speech.voices import voice_model
from edge.speech.voices.diariser import Diariser
from edge.speech.voices.outside_turns import GivenTurns, PyannoteTurns
from edge.speech.voices.speakers import Speakers
from edge.speech.words import language, whisper
from edge.speech.words.reading import Reading
from shared.features import meter
from shared.interview import MEASURED_ROLES, SAMPLE_RATE, Event, Interview, Segment, Visit, Word, rounded
from shared.runtime.memory import give_back_memory


def preload(settings: SpeechSettings) -> None:
    """Download and load every model now, so that nothing is found missing once a patient has spoken."""
    with ThreadPoolExecutor(1) as beside:
        recogniser = beside.submit(whisper.load, settings.recipe.whisper)
        segmentation.session()
        voice_model.load(settings.recipe.voice_model)
        _preload_last_stages()
        recogniser.result()


def _preload_last_stages() -> None:
    language.load()
    meter.preload()
    give_back_memory()


def _diariser(track: Soundtrack, settings: SpeechSettings, hints: Hints) -> Diariser:
    if hints.turns is not None:
        return GivenTurns(hints.turns, track)
    count = settings.speakers or len(hints.roles or ()) or None
    ours = Speakers(track.read, voice_model.load(settings.recipe.voice_model), count)
    return PyannoteTurns(settings.diariser, track, settings.speakers, ours) if settings.diariser else ours


class Pipeline:
    """Call `advance` after adding to the tape, and `finish` at its end. `live` makes `on_words` prompter."""

    def __init__(
        self, tape: Tape, settings: SpeechSettings, hints: Hints, on_words: OnWords | None, *, live: bool
    ) -> None:
        self._settings, self._hints, self._previewing = settings, hints, live and on_words is not None
        self._track, self._meter = Soundtrack(tape), meter.Meter(tape.read_seconds)
        tasks = questions.foreknown(hints, settings.script)
        reading = partial(Reading, self._track, whisper.load(settings.recipe.whisper), settings.script, tasks)
        diariser = _diariser(self._track, settings, hints)
        self._listener = Listener(self._track, reading, diariser, on_words, self._warm)

    def mark(self, event: Event) -> None:
        self._track.events.append(event)

    def advance(self) -> None:
        self._listener.advance()
        if self._previewing:
            self._listener.preview()

    def finish(self, visit: Visit) -> tuple[Interview, dict[str, float]]:
        track = self._track
        self._listener.end()
        _preload_last_stages()  # while Whisper is busy
        speech, found = self._listener.finish(self._hints.roles)
        played = (Segment(rounded(start_s), rounded(end_s), "agent") for start_s, end_s in track.played())
        interview = Interview(
            visit,
            self._settings.recipe,
            rounded(track.tape.samples / SAMPLE_RATE),
            found.words,
            joined([*found.segments, *played]),
            log=tuple(sorted(track.events, key=lambda event: event.at_s)),
        )
        interview = replace(interview, questions=questions.find(interview, self._hints, self._settings.script))
        interview = with_dropouts(interview, track.tape)
        checks = quality.check(interview, speech.pieces, track.tape)
        checks = replace(checks, role_doubt=found.doubt, role_sureness=found.sureness)
        interview = with_pauses(replace(interview, quality=checks))
        return interview, self._meter.measure(interview)

    def close(self) -> None:
        self._listener.close()

    def _warm(self, segments: Sequence[Segment], words: Sequence[Word]) -> None:
        """Measure each window's speech while the next is heard, so that little is left to do at the end."""
        self._track.tape.levels()
        if self._hints.turns is None:  # given turns are yet to be trimmed to their sound
            for part in segments:
                if part.role in MEASURED_ROLES:
                    self._meter.warm(part.start_s, part.end_s)
            self._meter.warm_words(words)
