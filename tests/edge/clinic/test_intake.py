"""What a nurse types, and what a site supplies."""

import numpy as np
import pytest
import soundfile

from edge.agent.sounds import PICTURE, START_TONE, load_cues
from edge.capture.intake import Form
from shared.interview import SAMPLE_RATE
from shared.interview.script import DEFAULT_SCRIPT, Prompt, Script, read_script
from shared.runtime.errors import InputError


def test_entries_are_read_as_people_type_them():
    visit = Form(" 007 ", " 75 ", "female", "12,5", " Welsh ").visit()
    assert (visit.subject, visit.age, visit.sex, visit.education, visit.first_language) == (
        "007",
        75,
        "F",
        12.5,
        "Welsh",
    )
    unknown = Form("1E3").visit()
    assert (unknown.subject, unknown.age, unknown.sex, unknown.education) == ("1E3", None, None, None)


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (Form(" "), "subject code is missing"),
        (Form("x" * 65), "at most 64"),
        (Form("a\x1b[2J"), "ordinary characters"),
        (Form("a", age="1950"), "age must be"),
        (Form("a", age="nan"), "age must be"),
        (Form("a", education="-1"), "years of education"),
        (Form("a", present=("patient", "companion"), consented=("patient",)), "companion has not agreed"),
    ],
)
def test_a_wrong_entry_is_named(form, cause):
    with pytest.raises(InputError, match=cause):
        form.visit()


def test_every_shipped_prompt_is_spoken_and_the_timed_ones_end_with_the_tone():
    cues = load_cues(read_script(), DEFAULT_SCRIPT.parent)
    assert len(cues) == 12
    for cue in cues:
        assert 0.15 < len(cue.sound) / SAMPLE_RATE / len(cue.prompt.text.split()) < 0.6
        assert np.array_equal(cue.sound[-len(START_TONE) :], START_TONE) == bool(cue.prompt.timer_s)
    assert [cue.picture for cue in cues if cue.picture] == [PICTURE]


def test_a_site_supplies_its_own_sound_and_picture(tmp_path):
    beep = 0.5 * np.sin(np.arange(44_100) / 10)
    soundfile.write(tmp_path / "own.wav", np.stack([np.pad(beep, 44_100)] * 2, axis=1), 44_100)
    (tmp_path / "own.PNG").write_bytes(b"")
    prompts = (Prompt("a", "Ours?", "picture", audio="own.wav", picture="own.PNG"), Prompt("reason", "Only shown?"))
    own, shown = load_cues(Script("site", prompts), tmp_path)
    assert len(own.sound) / SAMPLE_RATE == pytest.approx(1, abs=0.01)
    assert own.picture == tmp_path / "own.PNG"
    assert len(shown.sound) == 0


@pytest.mark.parametrize(
    "part", [{"audio": "none.wav"}, {"audio": "notes.txt"}, {"picture": "none.png"}, {"picture": "notes.txt"}]
)
def test_a_sites_missing_file_is_refused_before_the_visit(tmp_path, part):
    (tmp_path / "notes.txt").write_text("not a recording")
    with pytest.raises(InputError, match=next(iter(part.values()))):
        load_cues(Script("site", (Prompt("a", "Ours?", **part),)), tmp_path)
