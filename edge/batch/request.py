"""What is asked of a batch of recordings, and the job that it makes for each."""

from dataclasses import dataclass, replace
from pathlib import Path

from edge.batch.recording import Recording
from edge.site.settings import Settings, for_recipe
from edge.speech.pyannote_diariser import PREFIX
from edge.speech.versions import DECODING, DIARISER
from edge.store.source import Hints
from edge.transcripts.passage import Passage
from shared.interview.recipe import Recipe


@dataclass(frozen=True)
class Request:
    settings: Settings
    out: Path | None = None  # by default the site's store; saved interviews then stay where they are
    in_place: bool = False  # saved interviews stay where they are, whatever `out` is
    keep_recipe: bool = False  # a saved interview keeps its own Whisper and diariser
    rescore: bool = True  # whether an interview that another model scored needs doing again
    roles: str | None = None
    turns: Path | None = None
    tasks: Path | None = None
    channels: bool | None = None
    transcripts: tuple[Path, ...] = ()
    trust_transcript: bool = False
    corpus_transcripts: bool = False  # take a corpus's words, and not only who spoke
    subject: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Job:
    """One recording, with the user's files already read and checked. `folder` is its interview, if it has one."""

    recording: Recording
    request: Request
    key: str
    out: Path
    folder: Path | None
    hints: Hints
    transcript: tuple[Passage, ...] | None


def settings_like(recipe: Recipe, settings: Settings) -> Settings:
    """Settings with the Whisper and diariser of `recipe`, as this release runs them."""
    diariser = recipe.diariser if recipe.diariser.startswith(PREFIX) else DIARISER
    current = replace(recipe, decoding=DECODING, diariser=diariser, script=settings.script.identity)
    found = for_recipe(current, script=settings.script_path, speakers=settings.speakers)
    return replace(found, model=settings.model)
