"""How a cohort is to be built, and the one recipe that its rows are measured with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from edge.batch.find import is_saved
from edge.batch.known import Known
from edge.batch.recording import Recording, readable
from edge.cohort.join import MAX_GAP_DAYS
from edge.site.installed import find_model
from edge.site.settings import Settings, for_recipe, settings_for, settings_like
from edge.store.visits import read_entry
from shared.interview.recipe import Recipe
from shared.interview.script import DEFAULT_SCRIPT
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Choices:
    """`transcripts` is by default "corrected" if every interview has been, and otherwise "whisper"."""

    settings: Settings
    follow_interviews: bool = False  # take the Whisper and diariser that most interviews already have
    transcripts: Literal["whisper", "corrected"] | None = None
    keep_failed: bool = False
    store: Path | None = None  # where recordings that are not yet interviews become so
    max_gap_days: int = MAX_GAP_DAYS
    date_order: str | None = None  # of dates in files' names
    embeddings: tuple[str, ...] = ()  # the families to add to the usual features
    rooms: bool = True  # also measure each visit's sound in other rooms


def cohort_settings(
    model: str | None, whisper: str | None, diariser: str | None, script: Path | None, voice_model: str | None = None
) -> Settings:
    """The site's model scores what is measured again, but binds the recipe only if it is named."""
    if model:
        return settings_for(model, whisper, diariser, script, voice_model=voice_model)
    return replace(for_recipe(None, None, whisper, diariser, script, voice_model=voice_model), model=find_model(None))


def settled(choices: Choices, recordings: Sequence[Recording], known: Known) -> Settings:
    settings, usual = choices.settings, _usual_recipe(recordings, known)
    if usual and usual.script != settings.recipe.script and settings.script_path == DEFAULT_SCRIPT:
        raise InputError(f"The interviews follow the script {usual.script}. Name its file with `script=`.")
    return settings_like(usual, settings) if usual and choices.follow_interviews else settings


def _usual_recipe(recordings: Sequence[Recording], known: Known) -> Recipe | None:
    media = {readable(recording.path) for recording in recordings}
    folders = [recording.path for recording in recordings if is_saved(recording.path)]
    folders += [folder for folder, source in known.sources.items() if source.path in media]
    recipes = [read_entry(folder).recipe for folder in folders]
    alike = Counter(_hearing(recipe) for recipe in recipes)
    return max(recipes, key=lambda recipe: alike[_hearing(recipe)], default=None)


def _hearing(recipe: Recipe) -> tuple[str, ...]:
    return recipe.whisper, recipe.diariser, recipe.voice_model, recipe.script
