"""From a stream of audio and events to an interview record and its features."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast, get_args

import numpy as np

from edge.speech import log, pyannote_diariser, quality, questions
from edge.speech.attribution import Attribution, attribute
from edge.speech.pipeline import Pipeline
from edge.speech.segmenter import Piece, sounding
from edge.speech.setup import Hints, SpeechSettings, Turn
from edge.speech.speakers import Speakers, sampled_voices
from edge.speech.tape import Tape
from edge.speech.timeline import joined, with_pauses
from edge.speech.transcriber import Spoken
from shared.features.meter import Meter
from shared.interview import (
    MEASURED_ROLES,
    SAMPLE_RATE,
    Event,
    Interview,
    Quality,
    Question,
    Role,
    Segment,
    Visit,
    Word,
    rounded,
)

OnWords = Callable[[Sequence[Word]], None]


class Listener:
    """Measures each window's speech while the next is heard, so that little is left to do at the end."""

    def __init__(
        self, tape: Tape, settings: SpeechSettings, hints: Hints, on_words: OnWords | None, *, live: bool
    ) -> None:
        self._tape, self._settings, self._hints, self._on_words = tape, settings, hints, on_words
        self._live, self._ended = live, False
        self._pipeline = Pipeline(tape, settings.recipe.whisper, settings.script, self._heard, self._foreknown())
        self._speakers = Speakers(self._pipeline, settings.speakers or (len(hints.roles or ()) or None))
        self._meter = Meter(tape.read_seconds)
        self._spoken: list[Spoken] = []
        self._recent: list[tuple[Sequence[Piece], Sequence[Spoken]]] = []
        self._shown = 0  # the frame up to which words have gone to `on_words`

    def mark(self, event: Event) -> None:
        self._pipeline.events.append(event)

    def advance(self) -> None:
        self._pipeline.advance()
        if self._live and self._on_words:
            pieces, spoken = self._pipeline.preview(self._shown)
            if pieces:
                self._show(self._guess(pieces, spoken).words, pieces)

    def close(self) -> None:
        self._pipeline.close()

    def _foreknown(self) -> Sequence[Question]:
        """The tasks that a task file or the file's name gives away before anything is heard."""
        return self._hints.questions or questions.locate(
            (), (), 1e9, self._settings.script, file_name=self._hints.file_name
        )

    def _agent_asked(self) -> bool:
        return bool(self._pipeline.played())

    def _named_roles(self) -> dict[str, Role]:
        return {turn.voice: cast(Role, turn.voice) for turn in self._hints.turns or () if turn.voice in get_args(Role)}

    def _guess(self, pieces: Sequence[Piece], spoken: Sequence[Spoken]) -> Attribution:
        """Roles for new speech, judged from it and the last few minutes."""
        windows = [*self._recent, (pieces, spoken)]
        if self._hints.turns is None:
            turns = self._speakers.turns([piece for own, _ in windows for piece in own], settled=False)
            known = self._speakers.known
        else:
            turns, known = list(self._hints.turns), self._named_roles()
        said = [word for _, own in windows for word in own]
        return attribute(said, turns, known, agent_asked=self._agent_asked())

    def _show(self, words: Sequence[Word], pieces: Sequence[Piece]) -> None:
        if self._on_words and (fresh := [word for word in words if word.start_s >= self._shown / 100]):
            self._on_words(fresh)
        self._shown = max(self._shown, pieces[-1].end)

    def _heard(self, pieces: Sequence[Piece], spoken: Sequence[Spoken]) -> None:
        self._spoken += spoken
        if self._ended:
            return
        guess = self._guess(pieces, spoken)
        self._recent = [*self._recent[-7:], (pieces, spoken)]
        self._show(guess.words, pieces)
        if self._hints.turns is None:
            self._warm([part for part in guess.segments if part.end_s > pieces[0].start / 100])
            self._meter.warm_words(guess.words[len(guess.words) - len(spoken) :])

    def _warm(self, segments: Sequence[Segment]) -> None:
        for part in segments:
            if part.role in MEASURED_ROLES:
                self._meter.warm(part.start_s, part.end_s)

    def _external_turns(self) -> list[Turn]:
        source, pipeline = self._settings.diariser, self._pipeline
        if not (source and pipeline.pieces):
            return []
        return pyannote_diariser.diarise(source, pipeline.read(0, self._tape.frames), self._settings.speakers)

    def _settled_turns(self) -> tuple[list[Turn], dict[str, Role]]:
        pipeline, given = self._pipeline, self._hints.turns
        if given is None and self._settings.diariser is None:
            return self._speakers.turns(pipeline.pieces, settled=True), self._speakers.known
        if given is None:
            given = self._external_turns()

        def read(start_s: float, end_s: float) -> np.ndarray:
            return pipeline.read(round(start_s * 100), round(end_s * 100))

        sampling = log.spans(pipeline.events, "voice_start", "voice_stop", self._tape.frames / 100)
        turns = [
            Turn(start_s, end_s, turn.voice)
            for turn in given
            for start_s, end_s in sounding(read, turn.start_s, min(turn.end_s, self._tape.frames / 100))
            if not any(sample.at_s <= (start_s + end_s) / 2 < over_s for sample, over_s in sampling)
        ]
        return turns, self._named_roles() or sampled_voices(given, pipeline.samples)

    def _attribute(self, turns: Sequence[Turn], known: dict[str, Role]) -> Attribution:
        roles, agent_asked = self._hints.roles, self._agent_asked()
        found = attribute(self._spoken, turns, known, agent_asked=agent_asked, roles=roles)
        ours = self._hints.turns is None and not self._settings.diariser and not self._settings.speakers
        if ours and len(found.roles) == 1 and found.doubt:
            # The words say that two like voices were taken for one. Believe them if the best split parts the sides.
            self._speakers.expect(2)
            parted = attribute(self._spoken, self._settled_turns()[0], known, agent_asked=agent_asked)
            return found if parted.doubt else parted
        return found

    def finish(self, visit: Visit) -> tuple[Interview, dict[str, float]]:
        pipeline, tape, script = self._pipeline, self._tape, self._settings.script
        self._ended = True
        pipeline.advance(last=True)
        turns, known = self._settled_turns()  # while Whisper reads its last window
        pipeline.collect()
        found = self._attribute(turns, known)
        if pipeline.pieces:
            self._show(found.words, pipeline.pieces)

        duration_s = rounded(tape.samples / SAMPLE_RATE)
        events = sorted(pipeline.events, key=lambda event: event.at_s)
        segments = joined([*found.segments, *(Segment(rounded(a), rounded(b), "agent") for a, b in pipeline.played())])
        if self._hints.questions:
            asked = tuple(replace(each, end_s=min(each.end_s, duration_s)) for each in self._hints.questions)
        elif any(event.kind == "question" for event in events):
            asked = log.questions(events, script, duration_s)
            if not self._agent_asked():
                timed = {event.question for event in events if event.kind == "timer_start"}
                asked = tuple(
                    question if question.id in timed else questions.with_answer(question, found.words, segments, script)
                    for question in asked
                )
        else:
            asked = questions.locate(found.words, segments, duration_s, script, file_name=self._hints.file_name)

        patient = [part for part in segments if part.role == "patient"]
        checks = Quality(
            clipped_share=quality.clipped_share(patient, tape),
            snr_db=quality.snr_db(patient, tape),
            lost_s=rounded(sum(event.lost_s for event in events)),
            english_probability=quality.english_probability(patient, tape),
            role_doubt=found.doubt,
        )
        interview = Interview(visit, self._settings.recipe, duration_s, found.words, segments, (), asked, tuple(events))
        interview = with_pauses(replace(interview, quality=checks))
        return interview, self._meter.measure(interview)
