"""Settle how an interview will be measured and scored, and refuse contradictions before anything is recorded."""

from dataclasses import dataclass, replace
from pathlib import Path

from edge.site.installed import find_model
from edge.site.preferences import read_site
from edge.speech.setup import SpeechSettings
from edge.speech.versions import DECODING, DIARISER, LANGUAGE_WHISPER, MAX_VOICES
from edge.speech.voices import pyannote_diariser, voice_model_source
from edge.speech.voices.pyannote_diariser import PREFIX as PYANNOTE
from edge.speech.words import whisper_source
from shared.features.catalogue import BY_NAME, VERSIONS
from shared.interview.recipe import BUILT_IN_VOICES, Recipe
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.interview.waiting import ANSWER_ENDING
from shared.model_file import VISIT_FEATURES, Model, ModelInfo
from shared.runtime.errors import InputError
from shared.runtime.hub import SEGMENTATION, SENTENCE_VECTORS

_RETRAIN = "Measure its cohort again with this release (`edge cohort`), then run `trainer fit`."


@dataclass(frozen=True, kw_only=True)
class Settings(SpeechSettings):
    script_path: Path = DEFAULT_SCRIPT
    model: Model | None = None


def _check_recipe(recipe: Recipe, families: set[str]) -> None:
    if changed := sorted(family for family in families if recipe.features.get(family) != VERSIONS.get(family)):
        raise InputError(f"The recipe has a version of the {changed[0]} features that this release lacks. {_RETRAIN}")
    diarises = recipe.diariser == DIARISER or recipe.diariser.startswith(PYANNOTE)
    if recipe.decoding != DECODING or not diarises or not voice_model_source.is_known(recipe.voice_model):
        raise InputError(f"The recipe transcribes or diarises in a way that this release lacks. {_RETRAIN}")
    if "@" not in recipe.whisper:
        raise InputError(f"The recipe doesn't give Whisper's revision. {_RETRAIN}")
    whisper_source.from_identity(recipe.whisper)


def check_measurable(info: ModelInfo) -> Recipe | None:
    """The model's recipe, if it has one. Refused unless this release can measure all that the model needs."""
    if lacking := [name for name in info.features if name not in BY_NAME and name.lower() not in VISIT_FEATURES]:
        raise InputError(
            f"The model needs {len(lacking)} features that this release can't measure from audio, such as "
            f"{lacking[0]!r}. It still scores tables with `edge predict`. {_RETRAIN}"
        )
    if info.recipe:
        _check_recipe(info.recipe, {BY_NAME[name].family for name in info.features if name in BY_NAME})
    return info.recipe


def _diariser(name: str | None, wanted: Recipe | None) -> tuple[str | None, str]:
    """The pipeline's source and its identity."""
    if name == "built-in" or (name is None and (wanted is None or wanted.diariser == DIARISER)):
        return None, DIARISER
    source = pyannote_diariser.source_of(name) if name else (wanted.diariser if wanted else "").removeprefix(PYANNOTE)
    if name is None and (source.startswith("folder@") or Path(source).exists()):
        raise InputError("The recipe's diariser came from a folder. Name that folder with `diariser=`.")
    return source, pyannote_diariser.identity(source)


def _voice_model(name: str | None, wanted: Recipe | None, *, pyannote: bool) -> str:
    if name:
        identity = voice_model_source.resolve(name)
        if pyannote and identity != BUILT_IN_VOICES:
            raise InputError("A pyannote pipeline has a voice model of its own. Leave out `voice_model=`.")
        return identity
    if wanted:
        return wanted.voice_model
    return BUILT_IN_VOICES if pyannote else voice_model_source.default()


def for_recipe(
    recipe: Recipe | None,
    model: Model | None = None,
    whisper: str | None = None,
    diariser: str | None = None,
    script: Path | None = None,
    speakers: int | None = None,
    voice_model: str | None = None,
) -> Settings:
    """Settings that measure as `recipe` does, with this release's features. With no recipe, the options decide."""
    if speakers is not None and not 1 <= speakers <= MAX_VOICES:
        raise InputError(f"`speakers=` is {speakers}. Give the number of voices, from 1 to {MAX_VOICES}.")
    if recipe:
        _check_recipe(recipe, set())
    questions = read_script(script or DEFAULT_SCRIPT)
    source, diariser_identity = _diariser(diariser, recipe)
    if whisper:
        whisper_identity = whisper_source.resolve(whisper).identity
    else:
        whisper_identity = whisper_source.from_identity(
            recipe.whisper if recipe else whisper_source.DEFAULT_WHISPER
        ).identity
    ours = Recipe(
        dict(VERSIONS),
        whisper_identity,
        DECODING,
        diariser_identity,
        questions.identity,
        voice_model=_voice_model(voice_model, recipe, pyannote=bool(source)),
        answer_ending=ANSWER_ENDING,
    )
    if recipe and (parts := ours.differences(replace(recipe, features=ours.features, transcript=ours.transcript))):
        mend = "Name that script with `script=`." if parts[0] == "script" else f"Leave out `{parts[0]}=`."
        raise InputError(
            f"The {'model' if model else 'recipe'} needs the {parts[0].replace('_', ' ')} "
            f"{getattr(recipe, parts[0])}, not {getattr(ours, parts[0])}. {mend}"
        )
    if source:
        pyannote_diariser.check(source)
    voice_model_source.weights(ours.voice_model)
    return Settings(
        recipe=ours,
        script=questions,
        script_path=script or DEFAULT_SCRIPT,
        model=model,
        speakers=speakers,
        diariser=source,
    )


def settings_for(
    model: str | Path | None = None,
    whisper: str | None = None,
    diariser: str | None = None,
    script: Path | None = None,
    speakers: int | None = None,
    voice_model: str | None = None,
) -> Settings:
    """Settings from a command's options. With no `model`, the site's default scores, if there is one."""
    read_site()
    if not voice_model:
        voice_model_source.settled_folder()  # with the other models, though this model's recipe may not need it
    found = find_model(None if model is None else str(model))
    return for_recipe(
        check_measurable(found.info) if found else None, found, whisper, diariser, script, speakers, voice_model
    )


def settings_like(recipe: Recipe, settings: Settings) -> Settings:
    """`settings` with the Whisper, diariser and voice model of a stored recipe, as this release runs them."""
    diariser = recipe.diariser if recipe.diariser.startswith(PYANNOTE) else DIARISER
    current = replace(settings.recipe, whisper=recipe.whisper, diariser=diariser, voice_model=recipe.voice_model)
    found = for_recipe(current, script=settings.script_path, speakers=settings.speakers)
    return replace(found, model=settings.model)


def speech_model_folders(settings: Settings) -> list[Path]:
    """All the pretrained models that these settings need, downloaded first if need be."""
    whispers = dict.fromkeys((settings.recipe.whisper, LANGUAGE_WHISPER))
    folders = [SEGMENTATION.fetch(), SENTENCE_VECTORS.fetch(), *map(whisper_source.weights, whispers)]
    folders.append(voice_model_source.settled_folder())
    voices = voice_model_source.weights(settings.recipe.voice_model)
    return [*folders, voices.parent] if voices and voices.parent not in folders else folders
