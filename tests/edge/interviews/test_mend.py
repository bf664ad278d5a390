import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import edge as library
from edge import open_interview
from edge.interviews import measuring
from edge.interviews.changes import Swap
from edge.interviews.details import read_details
from edge.interviews.editing import with_roles
from edge.interviews.recoding import bears
from edge.interviews.revise import mend
from edge.speech.timeline import swap_roles
from edge.store.folder import finished, store
from shared.interview.edits import Details, Line, Roles
from shared.runtime.errors import InputError
from tests.edge.interviews.site import assert_files_agree, corrected_tsv, edge, killed_at, said, traces


def test_details_are_mended_and_scored_by_the_interview_s_own_model(folder):
    before = open_interview(folder)
    edge("mend", folder, "--age", "71", "--sex", "female", "--education", "10,5", "--date", "2024/03/31")
    after = assert_files_agree(folder)
    assert after.interview.visit == replace(before.interview.visit, age=71, sex="F", education=10.5, date="2024-03-31")
    assert after.result.probabilities == before.result.probabilities is not None
    edge("mend", folder, "--age", "")
    assert open_interview(folder).interview.visit.age is None
    assert "nothing has changed" in edge("mend", folder, "--sex", "F").stderr


def test_undo_takes_back_one_command_at_a_time(folder, tmp_path):
    states = [open_interview(folder)]
    for command in (
        ("mend", folder, "--age", 70, "--swap", "patient,companion"),
        ("analyse", folder, "--transcript", tmp_path / "t.tsv"),
        ("mend", folder, "--swap", "Companion, agent"),
    ):
        corrected_tsv(folder, tmp_path / "t.tsv")
        edge(*command)
        states.append(assert_files_agree(folder))
    assert "Sunday" in said(folder, "agent") and states[1].result.probabilities != states[0].result.probabilities
    for state in reversed(states[:-1]):
        assert "Took back" in edge("mend", folder, "--undo").stderr
        now = assert_files_agree(folder)
        assert (now.interview, now.result) == (state.interview, state.result)
        np.testing.assert_equal(now.features, state.features)
    with pytest.raises(InputError, match="no edit to take back"):
        edge("mend", folder, "--undo")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Give what to mend"),
        (["--undo", "--age", "70"], "undo alone"),
        (["--age", "700"], "0 to 120"),
        (["--date", "01/02/2024"], "year first"),
        (["--date", "2024-02-30"], "real one"),
        (["--subject", " "], "code is missing"),
        (["--swap", "patient"], "two of"),
        (["--swap", "patient,patient"], "different"),
        (["--age", "70", "--swap", "agent,other"], "Neither"),
    ],
)
def test_a_bad_edit_changes_nothing(folder, options, cause):
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(InputError, match=cause):
        edge("mend", folder, *options)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_a_mended_code_leaves_no_trace_of_the_old_one(folder, recording, home, tmp_path):
    edge("mend", folder, "--swap", "patient,companion")
    edge("analyse", folder, "--transcript", corrected_tsv(folder, tmp_path / "t.tsv"))
    assert list(folder.glob("result.earlier-*"))
    edge("mend", folder, "--subject", "Quill2")
    done = edge("mend", store() / "Quill2", "--subject", "P07")
    assert finished(store()) == [store() / "P07"] and str(store() / "P07") in done.stderr
    assert traces(home, "quill") == []
    assert "code stays" in edge("mend", store() / "P07", "--undo").stderr
    edge("analyse", recording, "--whisper", "base.en")
    assert finished(store()) == [store() / "P07"] and assert_files_agree(store() / "P07").result.subject == "P07"
    assert "Sunday" in said(store() / "P07", "companion") and traces(home, "quill") == []


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("Ada_Quill-2", "ada quill", "P1", True),
        ("/in/P01/visit2/animals.wav", "P01", "P02", True),
        ("P011", "P01", "P02", False),
        ("york_P01", "P01", "york-P01", False),
        ("p01", "p01", "P01", False),
        ("2027-01-02_101500", "P01", "P02", False),
    ],
)
def test_which_names_show_an_old_code(name, old, new, shown):
    assert bears(name, old, new) == shown


def test_a_swap_outlives_task_times_which_can_be_undone_too(folder, tmp_path):
    edge("mend", folder, "--swap", "patient,companion")
    (tmp_path / "t.csv").write_text("question,start,end\nweekend,0,9\n")
    edge("analyse", folder, "--tasks", tmp_path / "t.csv")
    stored = assert_files_agree(folder)
    assert "weekend" in said(folder, "companion") and stored.result.model.name == "own"
    assert [question.found_by for question in stored.interview.questions] == ["task file"]
    edge("mend", folder, "--undo")
    assert "weekend" in said(folder, "companion")
    assert all(question.found_by != "task file" for question in open_interview(folder).interview.questions)


def test_a_swap_is_not_applied_to_a_new_hearing_that_has_the_roles_right(folder):
    right = open_interview(folder).interview
    assert with_roles(right, Roles(right.segments)) == right
    assert with_roles(swap_roles(right, "patient", "companion"), Roles(right.segments)).words == right.words
    merged = replace(right, segments=tuple(replace(part, role="patient") for part in right.segments))
    assert "differ" in with_roles(merged, Roles(right.segments)).quality.role_doubt


def test_a_line_can_change_speaker_and_keep_its_score(folder):
    words = open_interview(folder).interview.words
    last = next(word for word in words if "weekend" in word.text)
    moved = mend(folder, Line(words[0].start_s, last.end_s, "patient", "agent")).stored
    assert said(folder, "agent") == "What did you do last weekend?" and moved.result.probabilities
    reworded = mend(folder, Line(words[0].start_s, last.end_s, "agent", "agent", "What did you do on Sunday?")).stored
    assert said(folder, "agent").endswith("on Sunday?") and reworded.interview.recipe.transcript == "corrected"
    with pytest.raises(InputError, match="has changed"):
        mend(folder, Line(words[0].start_s, last.end_s, "patient", "companion"))


def test_one_code_or_date_is_never_given_to_several_people(folder):
    other = mend(shutil.copytree(folder, store() / "other"), Details("P02")).stored.folder
    for option in (("--subject", "P99"), ("--date", "2024-01-01")):
        with pytest.raises(InputError, match="at a time"):
            edge("analyse", store(), *option)
    assert [open_interview(each).result.subject for each in (folder, other)] == ["Ada-Quill", "P02"]


def test_a_kill_between_any_two_writes_is_made_good_by_running_again(folder, home, tmp_path):
    command = ("analyse", folder, "--transcript", corrected_tsv(folder, tmp_path / "t.tsv"))
    untouched = shutil.copytree(home, tmp_path / "untouched")
    for step in count(0, 3):
        with killed_at(step, home) as struck:
            edge(*command)
        stored = assert_files_agree(folder)
        assert ("Sunday" in said(folder)) == bool(stored.result.withheld)
        edge(*command)
        assert "Sunday" in said(folder) and "corrected" in assert_files_agree(folder).result.withheld[0]
        assert len(list(folder.glob("result.earlier-*"))) == 1
        if not struck:
            break
        shutil.rmtree(home)
        shutil.copytree(untouched, home)
    assert step > 15


def test_a_real_kill_frees_the_lock(folder):
    code = (
        "import os, sys; from edge.cli import main;"
        "sys.addaudithook(lambda event, a: event == 'os.rename' and f'.journal{os.sep}f' in str(a[0]) and os._exit(9));"
        "main()"
    )
    assert subprocess.run([sys.executable, "-c", code, "mend", folder, "--age", "70"]).returncode == 9
    edge("mend", folder, "--sex", "M")
    visit = assert_files_agree(folder).interview.visit
    assert (visit.age, visit.sex) == (70, "M")


def test_edits_made_at_once_are_all_kept(folder):
    typed = [{"age": "70"}, {"sex": "F"}, {"education": "9"}, {"date": "2024-03-31"}]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: mend(folder, read_details(**each)), typed))
    visit = assert_files_agree(folder).interview.visit
    assert (visit.age, visit.sex, visit.education, visit.date) == (70, "F", 9, "2024-03-31")


def test_an_edit_never_loses_a_score_whose_model_is_gone(folder, model_file):
    (folder / "model.onnx").unlink()  # format 1 kept no copy
    score = open_interview(folder).result.probabilities
    assert mend(folder, Details(date="2024-03-31")).stored.result.probabilities == score
    with pytest.raises(InputError, match="would lose the score"):
        edge("mend", folder, "--swap", "patient,companion")
    edge("mend", folder, "--swap", "patient,companion", "--model", model_file())
    assert open_interview(folder).result.probabilities not in (None, score)


def test_roles_that_format_1_swapped_without_a_record_are_kept(folder, tmp_path):
    edge("mend", folder, "--swap", "patient,companion")
    for name in ("corrections.json", "interview.original.json"):
        (folder / name).unlink()
    record = json.loads((folder / "interview.json").read_text())
    (folder / "interview.json").write_text(json.dumps(record | {"format_version": 1}))
    (tmp_path / "t.csv").write_text("question,start,end\nweekend,0,9\n")
    edge("analyse", folder, "--tasks", tmp_path / "t.csv")
    assert "weekend" in said(folder, "companion") and open_interview(folder).interview.quality.role_doubt
    edge("mend", folder, "--confirm-roles")
    assert "weekend" in said(folder, "companion") and not open_interview(folder).interview.quality.role_doubt


def test_the_python_interface(folder, recording, tmp_path, capsys):
    copied = library.analyse(str(folder), out=str(tmp_path / "study"), subject="P01")
    assert copied.folder.parent == tmp_path / "study" and copied.interview.visit.subject == "P01"
    assert copied.result.probabilities and copied.features["patient_speech_rate"] > 100
    assert library.open_interview(str(copied.folder)).interview == copied.interview
    assert library.analyse(recording, whisper="base.en").folder == folder
    assert capsys.readouterr() == ("", "") and "weekend" not in repr(copied)
    with pytest.raises(library.InputError, match="There is no file"):
        library.analyse(tmp_path / "none.wav", whisper="base.en")
    with pytest.raises(library.InputError, match="not a finished interview"):
        library.open_interview(tmp_path)


def test_a_mend_that_was_measured_ahead_reads_no_sound_and_gives_the_same_features(folder, tmp_path, monkeypatch):
    swap = Swap("patient", "companion")
    expected = mend(shutil.copytree(folder, tmp_path / "twin"), swap).stored.features
    list(measuring.measure_ahead(folder))
    monkeypatch.delattr(measuring, "taped")
    np.testing.assert_equal(mend(folder, swap).stored.features, expected)


def test_what_was_measured_ahead_is_not_taken_for_other_sound(folder):
    list(measuring.measure_ahead(folder))
    (folder / "audio.flac").write_bytes((folder / "audio.flac").read_bytes()[:20_000])
    with pytest.raises(InputError, match="cut short"):
        mend(folder, Swap("patient", "companion"))
