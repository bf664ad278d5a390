import shutil

import pytest

from edge import open_interview
from edge.interviews.holdings import near_matches
from edge.interviews.recover import begin
from edge.interviews.revise import mend
from edge.store.folder import finished, store
from edge.store.journal import claimed
from shared.interview import Visit
from shared.interview.edits import Details
from shared.runtime.errors import InputError, SetupError
from shared.runtime.places import remember
from tests.edge.interviews.site import edge, killed_at, traces


@pytest.fixture
def other(folder):
    return mend(shutil.copytree(folder, store() / "other"), Details("P02")).stored.folder


def test_all_that_the_site_made_goes_wherever_it_is(folder, other, recording, spoken_file, settings, tmp_path):
    study = tmp_path / "study"
    edge("analyse", folder, "--out", study / "copies")
    edge("listen", "--input", spoken_file, "--subject", "ada-quill", "--whisper", "base.en", "--out", study / "live")
    edge("transcript", folder, "--out", study / "words.tsv")
    claim, spool = begin(study / "halted", "today", Visit("ADA-QUILL"), settings)
    spool.close()
    claim.release()
    rows = 'subject;note\nP02;"two\nlines"\nAda-Quill;"edited\nby someone"\nP03;kept\n'
    for table in (study / "cohort.csv", study / "fit/predictions.csv", study / "fit/earlier/1/predictions.csv"):
        table.parent.mkdir(exist_ok=True, parents=True)
        table.write_text(rows)
    (study / "fit/.unfinished").mkdir()
    for left in (study / ".x1.part", study / "fit/.unfinished/x"):
        left.write_text(rows)
    remember(study / "cohort.csv")
    remember(study / "fit")

    for answer in ("", "n\n"):
        with pytest.raises(InputError, match="Nothing was removed"):
            edge("forget", "Ada-Quill", input=answer)
    assert str(recording) in edge("forget", "Ada-Quill", input="y\n").stdout and recording.exists()
    assert traces(tmp_path, "quill") == [] and traces(study, "weekend") == []
    assert (study / "cohort.csv").read_text() == 'subject;note\nP02;"two\nlines"\nP03;kept\n'
    assert [list((study / name).iterdir()) for name in ("copies", "live", "halted")] == [[], [], []]
    assert finished(store()) == [other] and open_interview(other).result.probabilities
    with pytest.raises(InputError, match="Nothing is held"):
        edge("forget", "Ada-Quill")


def test_a_disk_that_is_unplugged_is_named_and_fails(folder, tmp_path, capsys):
    edge("analyse", folder, "--out", tmp_path / "stick")
    (tmp_path / "stick").rename(tmp_path / "drawer")
    for _ in range(2):
        with pytest.raises(SetupError, match="may remain"):
            edge("forget", "Ada-Quill", "--yes")
    assert not folder.exists()
    edge("forget", "Ada-Quill", "--yes", "--gone", tmp_path / "stick", "--out", tmp_path / "drawer")
    assert traces(tmp_path, "quill") == []


def test_a_folder_whose_owner_is_not_known_fails(folder, other):
    for record in other.glob("*.json"):
        record.write_text("{")
    with pytest.raises(SetupError, match="may remain"):
        edge("forget", "Ada-Quill", "--yes")
    assert other.exists() and not folder.exists()


def test_nobody_is_removed_in_mid_recording(folder, settings):
    claim, spool = begin(store(), "today", Visit("Ada-Quill"), settings)
    with pytest.raises(InputError, match="being recorded"):
        edge("forget", "Ada-Quill", "--yes")
    spool.close()
    claim.release()
    assert folder.exists()


@pytest.mark.parametrize("step", [2, 4, 7, 12])
def test_what_a_killed_run_left_is_found(folder, home, step):
    with killed_at(step, home) as struck:
        edge("analyse", folder, "--out", home / "study")
    with killed_at(step, home):
        edge("forget", "Ada-Quill", "--yes")
    if traces(home, "quill"):
        edge("forget", "Ada-Quill", "--yes")
    assert struck and traces(home, "quill") == []


def test_another_site_s_work_in_progress_is_left_alone(folder, tmp_path):
    busy, dead = tmp_path / "out/.analysing-1", tmp_path / "out/.analysing-2"
    with claimed(busy):
        for scratch in (busy, dead):
            (scratch / "interview").mkdir(parents=True)
        edge("analyse", folder, "--out", tmp_path / "out")
        assert (busy / "interview").exists() and not dead.exists()


def test_near_matches_are_named_and_kept(folder):
    codes = ["P01", "p-1", "PO1", "P1_part2", "P10", "P2", "L44"]
    assert near_matches("P1", codes, loosely=False) == ["P01", "P1_part2", "PO1", "p-1"]
    mend(shutil.copytree(folder, store() / "other"), Details("Ada Quill"))
    assert "Ada Quill" in edge("forget", "Ada-Quill", "--yes").stdout and (store() / "other").exists()
