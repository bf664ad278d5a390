"""Put sound through the speech stages, with all that is known about the recording."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from edge import report
from edge.interviews.history import History
from edge.site.settings import Settings, for_recipe, settings_like
from edge.speech import pipeline
from edge.speech.audio.files import read_blocks
from edge.speech.listening import OnWords, Stream, listen, with_log
from edge.speech.setup import Hints, VoiceTurn
from edge.store.folder import AUDIO
from edge.store.source import Source
from edge.transcripts.correction import check_length
from shared.interview import Event, Interview, Visit
from shared.interview.edits import Guidance
from shared.interview.recipe import BUILT_IN_VOICES
from shared.interview.script import Script
from shared.runtime.errors import InputError

OVERRUN_S = 60  # a task's minute may outlast a recording that was stopped early


def preload(settings: Settings) -> None:
    """Download and load every model now, so that nothing is found missing once a patient has spoken."""
    pipeline.preload(settings)
    report.preload()


def hear(
    stream: Stream,
    audio: Path,
    visit: Visit,
    source: Source,
    settings: Settings,
    on_words: OnWords | None = None,
    *,
    live: bool = False,
) -> tuple[Interview, dict[str, float]]:
    """The record and features of a stream, whose sound is kept in `audio`."""
    guidance, turns = source.hints, source.hints.turns
    speakers = guidance.speakers or settings.speakers
    if turns is None and source.channel_turns and guidance.channels is not False:
        voices = {turn.speaker for turn in source.channel_turns}
        turns = source.channel_turns if speakers in (None, len(voices)) else None
    hints = Hints(
        turns=[VoiceTurn(turn.start_s, turn.end_s, turn.speaker) for turn in turns] if turns else None,
        roles=guidance.roles,
        file_name=f"{source.task or ''} {source.file.name}",
        questions=guidance.questions or (),
    )
    settings = replace(settings, speakers=speakers)
    heard, features = listen(_then_preload(stream), audio, visit, settings, hints, on_words, live=live)
    check_guidance(guidance, heard.duration_s)
    return heard, features


def _then_preload(stream: Stream) -> Stream:
    """The report's templates are compiled while Whisper is still busy."""
    yield from stream
    report.preload()


def check_guidance(guidance: Guidance, duration_s: float) -> None:
    if guidance.turns:
        check_length(guidance.turns, duration_s, "The file of who spoke when")
    for asked in guidance.questions or ():
        if asked.start_s >= duration_s or asked.end_s > duration_s + OVERRUN_S:
            raise InputError(
                f"The task file has {asked.id} at {asked.start_s:g} to {asked.end_s:g} s, but the recording lasts "
                f"{duration_s:.0f} s. Mend it. In a spreadsheet, write 90 for 1:30, which it takes for hours."
            )


def replay(folder: Path, heard: Interview) -> Iterator[np.ndarray | Event]:
    """A stored interview as the stream that made it."""
    return with_log(read_blocks(folder / AUDIO), heard.log)


def with_script(settings: Settings, script: Script) -> Settings:
    return replace(settings, script=script, recipe=replace(settings.recipe, script=script.identity))


def own_settings(history: History) -> Settings:
    """The interview's own Whisper, voices and script, as this release runs them."""
    if history.script is None:
        raise InputError(
            f"The interview follows the script {history.heard.recipe.script}. Name its file with `script=`."
        )
    return with_script(
        settings_like(history.heard.recipe, for_recipe(None, voice_model=BUILT_IN_VOICES)), history.script
    )
