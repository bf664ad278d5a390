"""The models that the installer carries."""

import shutil
from pathlib import Path

from edge.capture.demo import DEMO_MODEL
from edge.site.settings import check_measurable, for_recipe, speech_model_folders
from edge.speech.versions import DIARISER
from scripts.build_windows.memvoice_windows import SITE_KEY, SITE_MODEL
from shared.exchange.keys import write_public_key
from shared.exchange.package import read_package
from shared.interview.recipe import Recipe
from shared.interview.script import read_script
from shared.model_file import load_model
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError
from shared.runtime.hub import BUNDLED


def add_site_model(python: Path, model: Path) -> Recipe:
    """Refused here, where someone can act on it, unless it will score visits on the laptop. Returns its recipe."""
    package = read_package(model)
    info = package.model.info
    recipe = check_measurable(info)
    if recipe is None or info.simulated:
        raise InputError(f"{model} did not learn from real interviews, so it can't be a default. Name another.")
    if reason := why_no_score(info):
        raise InputError(f"{model} would score no one. {reason}")
    if (recipe.diariser, recipe.script) != (DIARISER, read_script().identity):
        raise InputError(f"{model} needs pyannote.audio or a script of its own, which the installer does not carry.")
    write_public_key(package.signer, python / SITE_KEY)
    shutil.copyfile(model, python / SITE_MODEL)
    return recipe


def add_speech_models(python: Path, site: Recipe | None, voice_model: str | None) -> None:
    """Those of a site with no model yet, of the demo, and of the site's model."""
    wanted = [for_recipe(None, voice_model=voice_model)]
    wanted += [for_recipe(recipe) for recipe in (load_model(DEMO_MODEL).info.recipe, site) if recipe]
    for folder in {folder for settings in wanted for folder in speech_model_folders(settings)}:
        shutil.copytree(folder, python / BUNDLED.name / folder.name)
