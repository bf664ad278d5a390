"""A made-up cohort whose class shows in its spectrum, which each of four causes also moves in a way of its own."""

from dataclasses import replace

import numpy as np
import pytest
from openpyxl import Workbook

from edge.scoring.predict import predict_table
from shared.features.copies import CHANGES, MARK, NAMES, to_cell
from shared.model_file.decision import is_novel, novelty_cause
from shared.runtime.errors import InputError
from shared.table import Table, read_table
from shared.table.sheet import write_csv
from trainer import evaluate, fit
from trainer.data.copies import read_copies
from trainer.data.dataset import Dataset
from trainer.data.novelty import CONTRASTS, SPECTRUM
from trainer.data.steadying import prepared
from trainer.report.words import for_terminal
from trainer.sites.exporting import model_card

FEATURES = (*SPECTRUM, *CONTRASTS, "patient_turns", "patient_fillers")
SOUND = slice(26)
WAYS = dict(zip(CHANGES, np.random.default_rng(1).normal(size=(4, 26)), strict=False))
WAYS["microphone"][13:] = 0
WAYS["all"] = WAYS["noise"] + WAYS["echo"] + WAYS["microphone"]


def cohort(people=60, seed=0):
    rng, ill = np.random.default_rng(seed), np.arange(people) % 2
    values = rng.normal(size=(people, len(FEATURES)))
    values[:, :8] += 2 * ill[:, None]
    cells, own = [], [NAMES.index(name) for name in FEATURES[SOUND]]
    for row in values:
        whole = np.zeros((1 + len(CHANGES), len(NAMES)))
        whole[:, own] = [row[SOUND], *(rng.uniform(0.5, 2) * WAYS[change] for change in CHANGES)]
        cells.append(to_cell(whole[0], whole[1:]))
    subjects = np.array([f"P{number:02}" for number in range(people)])
    return Table(subjects, np.array(["HC", "ND"])[ill], FEATURES, values, copies=np.array(cells, object))


def moved(values, change, times):
    return values + times * np.r_[WAYS[change], 0, 0]


def lines(table):
    rows = zip(table.subjects.tolist(), table.labels.tolist(), table.copies, table.values.tolist(), strict=True)
    return [["subject", "label", "other_rooms", *table.features], *([*row[:3], *row[3]] for row in rows)]


def save(path, rows):
    path.write_text(write_csv(rows[0], rows[1:]), "utf-8")
    return path


TABLE, NEW = cohort(), cohort(200, seed=5)


@pytest.fixture(scope="module")
def fitted():
    return fit(TABLE, fold=5)


@pytest.fixture(scope="module")
def of_one_room():
    return fit(TABLE, fold=5, method="default-one-room")


@pytest.mark.parametrize("change", CHANGES)
def test_a_room_hardly_moves_a_probability(fitted, of_one_room, change):
    steady, plain = (
        np.abs(each.model.predict(moved(NEW.values, change, 1.5)) - each.model.predict(NEW.values)).mean()
        for each in (fitted, of_one_room)
    )
    assert steady < min(0.03, plain / 2)


def test_the_class_is_still_heard_and_copies_are_never_counted(fitted, of_one_room):
    assert np.mean(fitted.model.predict(NEW.values).argmax(axis=1) == (NEW.labels == "ND")) > 0.8
    for each in (fitted, of_one_room):
        assert (each.summary.rows, each.summary.tested, len(each.predictions)) == (60, 12, len(fitted.predictions))
        assert each.model.info.cohort.people == {"HC": 24, "ND": 24}


def test_the_report_and_card_say_whether_rooms_were_learnt(fitted, of_one_room):
    assert "60 people's sound in simulated rooms" in for_terminal(fitted.summary)
    assert "no other rooms" in for_terminal(of_one_room.summary)
    assert "Rooms: it also learnt" in model_card(fitted.model, "m", "2024-01-01")
    assert "Rooms: it also learnt" not in model_card(of_one_room.model, "m", "2024-01-01")


@pytest.mark.parametrize("cause", ["noise", "echo", "microphone"])
def test_what_was_learnt_passes_and_what_is_beyond_it_is_named(fitted, of_one_room, cause, tmp_path):
    info, learnt = fitted.model.info, moved(NEW.values, cause, 1.5)
    assert is_novel(info, NEW.values).mean() < 0.04 > is_novel(info, learnt).mean()
    assert is_novel(of_one_room.model.info, moved(NEW.values, cause, 2)).mean() > 0.1
    beyond = replace(NEW, values=moved(NEW.values, cause, 7))
    assert np.mean(novelty_cause(info, beyond.values) == cause) > 0.9
    proven = replace(fitted.model, info=replace(info, results=replace(info.results, interval=(0.8, 1))))
    withheld = predict_table(save(tmp_path / "t.csv", lines(beyond)), proven).withheld
    assert np.mean([cause in why for why in withheld]) > 0.9


def test_odd_words_are_not_excused_by_the_rooms(fitted):
    odd = NEW.values + np.r_[np.zeros(26), 6, 6]
    assert is_novel(fitted.model.info, odd).all() and np.mean(novelty_cause(fitted.model.info, odd) == "") > 0.95


def test_no_test_persons_copies_reach_the_model(fitted):
    tested = np.isin(TABLE.subjects, [line["subject"] for line in fitted.predictions])
    assert tested.sum() == 12
    again = fit(replace(TABLE, copies=np.where(tested, "", TABLE.copies)), fold=5)
    np.testing.assert_array_equal(again.model.predict(NEW.values), fitted.model.predict(NEW.values))


def test_a_score_is_steadied_too():
    scored = replace(TABLE, target=TABLE.values[:, :8].sum(axis=1))
    steady, plain = (fit(scored, fold=5, method=name).model for name in ("default", "default-one-room"))
    moves = [np.abs(m.predict(moved(NEW.values, "all", 1)) - m.predict(NEW.values)).mean() for m in (steady, plain)]
    assert moves[0] < moves[1] / 2


def test_without_copies_there_is_nothing_to_compare():
    with pytest.raises(InputError, match="nothing for"):
        evaluate(replace(TABLE, copies=None), methods=["default-one-room"])


def test_the_filter_sees_no_class_and_leaves_words_alone():
    datasets = [Dataset.of(each) for each in (TABLE, replace(TABLE, labels=TABLE.labels[::-1]))]
    (scaler, first, scaled), (_, second, _) = (prepared(each.rows, each.copies) for each in datasets)
    np.testing.assert_allclose(first.passed, second.passed, atol=1e-5)
    np.testing.assert_array_equal(scaled.values[:, 26:], scaler(datasets[0].rows.values)[:, 26:])


def test_copies_follow_their_rows_through_a_spreadsheet(tmp_path):
    header, *rows = lines(TABLE)
    book = Workbook()
    for row in [header, *([f"new {row[0]}", "MCI", row[2], *np.round(row[3:], 2).tolist()] for row in rows[:0:-2])]:
        book.active.append(row[::-1])
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", features=FEATURES)
    copies, faults = read_copies(table)
    assert not faults
    np.testing.assert_allclose(copies, read_copies(TABLE)[0][:0:-2], atol=0.006)


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda cells: [""] * 10, "is empty"),
        (lambda cells: [cell[:255] for cell in cells], "damaged"),
        (lambda cells: [cell.replace(MARK, "copies-0-abcdef") for cell in cells], "another release"),
        (lambda cells: [cell.replace(" 0 ", " inf ", 1) for cell in cells], "damaged"),
        (lambda cells: cells[::-1], "made for other values"),
    ],
)
def test_copies_that_are_not_a_rows_own_are_named_and_not_used(spoil, why, caplog):
    table = replace(TABLE, copies=np.array([*spoil(TABLE.copies[:10].tolist()), *TABLE.copies[10:]], object))
    assert Dataset.of(table).copied == 50
    evaluate(table, methods=["logistic"], repeats=1)
    assert "not used in 10 of 60 rows" in caplog.text and why in caplog.text


def test_a_rescaled_column_voids_them_until_it_is_left_out(tmp_path):
    table = replace(TABLE, values=TABLE.values * np.r_[100, np.ones(27)])
    assert Dataset.of(table).copied == 0 and SPECTRUM[0] in next(iter(read_copies(table)[1]))
    path = save(tmp_path / "t.csv", lines(table))
    assert Dataset.of(read_table(path, ignore=[SPECTRUM[0]])).copied == 60
    assert read_table(path, ignore=["Other rooms"]).copies is None


def test_a_few_peoples_copies_would_expose_them():
    assert Dataset.of(replace(TABLE, copies=np.where(np.arange(60) < 4, TABLE.copies, ""))).copied == 0
