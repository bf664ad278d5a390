import os
import subprocess
import sys

import pytest

from shared.interview import Interview, Visit, Word, read_interview
from shared.interview.recipe import Recipe
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.runtime.errors import InputError, describe
from shared.runtime.storage import replacing, write_file, write_record

RECIPE = Recipe({"b": 1, "a": 2}, "w@1", "d", "x", "s@1")


def test_a_recipe_round_trips_and_has_one_spelling():
    assert Recipe.from_text(RECIPE.to_text()) == RECIPE
    assert RECIPE.to_text() == Recipe({"a": 2, "b": 1}, "w@1", "d", "x", "s@1").to_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"patient"', '"secret"', "damaged"),
        ("\n}", "", "damaged"),
        ('"format_version": 2', '"format_version": 3', "Upgrade"),
    ],
)
def test_a_damaged_or_newer_record_is_refused_without_quoting_it(tmp_path, old, new, cause):
    path, interview = (
        tmp_path / "interview.json",
        Interview(Visit("007"), RECIPE, 2, (Word("secret", 0, 1, "patient"),)),
    )
    write_record(path, interview)
    assert read_interview(path) == interview
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause) as refusal:
        read_interview(path)
    assert "secret" not in str(refusal.value)


def test_a_failed_write_leaves_the_old_file_and_no_scrap(tmp_path):
    write_file(tmp_path / "a", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unexpected_error_is_told_without_its_text():
    with pytest.raises(ValueError) as caught:
        float("what the patient said")
    assert "ValueError" in describe(caught.value) and "patient" not in describe(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_as_notepad_saves_it(tmp_path, encoding):
    text = DEFAULT_SCRIPT.read_text().replace("last weekend", "at the café")
    (tmp_path / "own.toml").write_text(text, encoding=encoding, newline="\r\n")
    script = read_script(tmp_path / "own.toml")
    assert len(script.prompts) == 12 and "café" in script.prompts[3].text
    assert script.identity != read_script().identity


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "news"', 'id = "jobs"', "twice"),
        ("timer_s = 60", "timer = 60", "timer"),
        ('task = "animals"', 'task = "fruit"', "task"),
        ("format_version = 1", "format_version = 2", "Upgrade"),
        ('"news"', "\u201cnews\u201d", "line"),
    ],
)
def test_a_faulty_script_is_refused_with_the_cause(tmp_path, old, new, cause):
    (tmp_path / "own.toml").write_text(DEFAULT_SCRIPT.read_text().replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_script(tmp_path / "own.toml")


@pytest.mark.parametrize("package", ["edge", "trainer"])
def test_telemetry_is_off_whatever_the_environment_says_and_help_loads_no_heavy_library(package):
    switches = {"ORT_DISABLE_TELEMETRY": "0", "PYANNOTE_METRICS_ENABLED": "1", "HF_HUB_DISABLE_TELEMETRY": "0"}
    code = f"import os, sys, {package}.cli; print(*map(os.getenv, {list(switches)}), 'numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | switches, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "0", "1", "False"]
