import shutil
from dataclasses import replace

import pytest

from edge.site.settings import check_measurable, for_recipe
from edge.speech.words.whisper_source import resolve, weights
from shared.features.catalogue import PAPER
from shared.interview.script import DEFAULT_SCRIPT
from shared.runtime.errors import InputError
from tests.shared.made_up import made_up_model


def test_a_recipe_decides_how_to_measure(settings):
    assert for_recipe(settings.recipe).recipe == settings.recipe
    assert for_recipe(settings.recipe, whisper="openai/whisper-base.en").recipe == settings.recipe


def test_an_option_that_contradicts_the_recipe_is_refused(settings, tmp_path):
    with pytest.raises(InputError, match="Leave out `whisper=`"):
        for_recipe(settings.recipe, whisper="tiny")
    (tmp_path / "own.toml").write_text(DEFAULT_SCRIPT.read_text().replace("last weekend", "yesterday"))
    with pytest.raises(InputError, match="`script=`"):
        for_recipe(settings.recipe, script=tmp_path / "own.toml")


def test_a_model_that_this_release_cannot_measure_for_is_refused_with_how_to_retrain(settings):
    recipe, features = settings.recipe, tuple(PAPER[:3])
    assert check_measurable(made_up_model((*features, "age"), recipe=recipe).info) == recipe
    for model in (
        made_up_model((*features, "grip_strength"), recipe=recipe),
        made_up_model(features, recipe=replace(recipe, features=dict.fromkeys(recipe.features, 99))),
        made_up_model(features, recipe=replace(recipe, decoding="other")),
    ):
        with pytest.raises(InputError, match="trainer fit"):
            check_measurable(model.info)


@pytest.mark.parametrize("name", ["../../elsewhere@0123456789ab", "a b", "x/y/z"])
def test_a_recipe_cannot_point_at_a_path(settings, name):
    with pytest.raises(InputError):
        for_recipe(replace(settings.recipe, whisper=name))


def test_whisper_from_a_folder_is_known_by_its_content_and_not_its_path(tmp_path, monkeypatch):
    shutil.copytree(weights("tiny"), tmp_path / "mine")
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "models"))
    identity = resolve(str(tmp_path / "mine")).identity
    assert identity == resolve(str((tmp_path / "mine").rename(tmp_path / "moved"))).identity
    assert "mine" not in identity and (weights(identity) / "model.bin").is_file()
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        resolve(str(tmp_path))


@pytest.mark.parametrize("speakers", [0, 9])
def test_a_count_of_voices_out_of_range_is_refused(speakers):
    with pytest.raises(InputError, match="`speakers=`"):
        for_recipe(None, speakers=speakers)
