from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.cohort import rooms
from edge.cohort.acoustics import HOP, SNR_DB, draw_room
from edge.store.folder import COPIES, INTERVIEW
from shared.features.copies import CHANGES, NAMES, from_cell
from shared.interview import SAMPLE_RATE, Question, Segment, Word, read_interview
from shared.runtime.storage import write_record
from shared.table import read_table
from tests.edge.test_cohort import add, cohort, edge, heard  # noqa: F401 - fixtures
from trainer.data.copies import read_copies

# ruff: noqa: F811
SHEET = "id,dx\nP01,HC\nP02,ND\n"
SOUND = np.random.default_rng(0).normal(0, 0.05, 8 * SAMPLE_RATE).astype(np.float32)


def read_sound(start_s, end_s):
    return SOUND[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sampled_from(CHANGES), st.integers(0, 1000))
def test_a_room_sounds_the_same_however_the_recording_is_cut(change, seed):
    room = draw_room(change, np.random.default_rng(seed))
    whole, part = (room.heard(read_sound, 0.05, *span) for span in ((2, 6), (3.5, 4.25)))
    inner = slice(HOP, -HOP) if room.suppressor else slice(None)  # its first and last frames are half empty
    np.testing.assert_allclose(part[inner], whole[24000:36000][inner], atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_suppressor_keeps_speech_and_cuts_the_noise_between(seed):
    room = draw_room("suppression", np.random.default_rng(seed))
    assert np.corrcoef(room.heard(read_sound, 0.05, 2, 7), read_sound(2, 7))[0, 1] > 0.95
    plain = replace(room, suppressor=None)
    left, noise = (each.heard(lambda *span: 0 * read_sound(*span), 0.05, 2, 7) for each in (room, plain))
    assert left.std() < 0.6 * noise.std()


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_set_against_the_speech(seed):
    noise = draw_room("noise", np.random.default_rng(seed)).heard(read_sound, 0.05, 2, 7) - read_sound(2, 7)
    assert SNR_DB[0] - 0.5 < 20 * np.log10(0.05 / noise.std()) < SNR_DB[1] + 0.5


def test_each_row_carries_its_own_copies(add, cohort, tmp_path):
    add("P01"), add("P02")
    rows, printed = cohort(SHEET)
    assert "2 rows, 2 people" in printed
    moves = dict(zip(NAMES, from_cell(rows[0]["other_rooms"])[1].T, strict=True))
    assert moves["patient_mfcc1_mean"].all() and not moves["patient_duration_mean"].any()
    assert moves["patient_mfcc0_sd"][CHANGES.index("noise")] < 0  # noise fills the quiet frames
    table = read_table(tmp_path / "t.csv")
    copies, faults = read_copies(table)
    assert not faults and not table.notes and "other_rooms" not in (*table.features, *table.descriptions)
    words = [at for at, name in enumerate(table.features) if name not in NAMES]
    np.testing.assert_equal(copies[:, 0, words], table.values[:, words].astype(np.float32))


def test_copies_are_seeded_kept_and_made_again_after_an_edit(add, cohort, monkeypatch):
    folder = add("P01")
    first = cohort(SHEET)[0]
    with monkeypatch.context() as patched:
        patched.setattr(rooms, "copies_cell", None)
        assert cohort(SHEET)[0] == first
    (folder / COPIES).write_text("{")
    assert cohort(SHEET)[0] == first
    interview = read_interview(folder / INTERVIEW)
    write_record(folder / INTERVIEW, replace(interview, words=interview.words[:-1]))
    assert cohort(SHEET)[0][0]["other_rooms"] not in ("", first[0]["other_rooms"])


def test_they_can_be_left_out_and_are_no_use_without_labels(add, cohort):
    folder = add("P01")
    for option in ("--no-rooms", "--unlabelled"):
        assert cohort(SHEET, option)[0][0]["other_rooms"] == "" and not (folder / COPIES).exists()
    assert cohort(SHEET, "--unlabelled", "--rooms")[0][0]["other_rooms"]


def test_a_visit_whose_sound_cannot_be_read_keeps_its_row(add, cohort, monkeypatch):
    add("P01")
    lost, stored_audio = add("P02"), rooms.stored_audio
    monkeypatch.setattr(rooms, "stored_audio", lambda at: stored_audio([lost / "gone"] if at == [lost] else at))
    rows, printed = cohort(SHEET)
    assert [bool(row["other_rooms"]) for row in rows] == [True, False] and "no copies in other rooms: 1" in printed


def test_forgetting_someone_removes_their_copies(add, cohort, tmp_path):
    add("P01"), add("P02")
    cell = cohort(SHEET)[0][0]["other_rooms"]
    assert edge("forget", "P01", "--yes").exit_code == 0
    assert not any(cell.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert from_cell(read_table(tmp_path / "t.csv").copies[0])


def test_the_cost_does_not_grow_with_the_interview(heard):
    spans = [(60.0 * turn, 60.0 * turn + 50) for turn in range(40)]
    interview = replace(
        heard.interview,
        duration_s=2400,
        words=tuple(Word("well", *span, "patient") for span in spans),
        segments=tuple(Segment(*span, "patient") for span in spans),
        questions=tuple(Question(f"q{start}", "conversation", start, start, end) for start, end in spans),
    )
    excerpts = rooms._excerpts(interview, "patient")
    assert rooms.ENOUGH_S <= sum(end - start for start, end in excerpts) <= rooms.ENOUGH_S + rooms.LONGEST_TURN_S
    assert (excerpts[0][0], excerpts[-1][0]) == (spans[0][0], spans[-1][0])
