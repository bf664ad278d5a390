import csv
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from edge.cli import app
from edge.interviews.create import fill
from edge.speech.audio import read_blocks
from edge.store.folder import finished, new_folder, read_features, store
from edge.store.source import Source
from shared.features.catalogue import NAMES
from shared.interview import Quality, Visit, read_interview
from shared.runtime.errors import InputError
from shared.runtime.storage import write_record
from shared.table import read_table


def edge(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def heard(spoken_file, settings, tmp_path_factory):
    return fill(tmp_path_factory.mktemp("heard"), read_blocks(spoken_file), Visit("x"), settings)


@pytest.fixture
def add(heard):
    """Store an interview. Each has the same words, and its sound in an order of its own unless `sound` is repeated."""

    def add(subject, date=None, sound=None, visit=None, **changes):
        folder = new_folder(store(), subject)
        shutil.copytree(heard.folder, folder, dirs_exist_ok=True)
        audio, rate = soundfile.read(folder / "audio.flac", dtype="int16")
        pieces = np.array_split(audio, 100)
        order = np.random.default_rng(sound or len(finished(store()))).permutation(100)
        audio = np.concatenate([pieces[at] for at in order]) if sound != 0 else audio
        soundfile.write(folder / "audio.flac", audio, rate)
        interview = replace(heard.interview, visit=Visit(subject, date, **visit or {}), **changes)
        write_record(folder / "interview.json", interview)
        return folder

    return add


@pytest.fixture
def add_alike(add, monkeypatch):
    """Interviews of the very same sound, which are not taken for copies."""
    monkeypatch.setattr("edge.cohort.repeats.LEAST_LIKENESS", 2)
    return partial(add, sound=0)


@pytest.fixture
def cohort(tmp_path):
    def cohort(sheet, *options, keep=("--keep-failed",)):
        (tmp_path / "dx.csv").write_text(sheet)
        result = edge("cohort", tmp_path / "dx.csv", "--out", tmp_path / "t.csv", "--workers", 1, *keep, *options)
        return list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8").splitlines())), result.stdout

    return cohort


def test_the_table_joins_by_subject_and_date_and_lists_the_rest(add, cohort, heard, tmp_path):
    add("007", "2023-02-01T10:00:00", visit={"age": 70})
    add("007", "2024-07-01T10:00:00")
    for subject in ("1E3", "=2+2", "stranger", "torn"):
        add(subject)
    add("twin1", sound=99)
    add("twin2", sound=99)
    add("made-up", visit={"simulated": True})
    rows, printed = cohort(
        "id,dx,date,age\n007,MCI,2023-01-10,69\n007,ND,2024-06-01,71\n1e3,hc,,\n1e3,HC,,\n=2+2,HC,,\n"
        "absent,HC,,\ntorn,HC,,\ntorn,ND,,\ntwin1,HC,,\ntwin2,ND,,\nmade-up,HC,,\n"
    )
    assert [(row["subject"], row["label"], row["visit"], row["date"], row["age"]) for row in rows] == [
        ("007", "MCI", "1", "2023-02-01", "70"),
        ("007", "ND", "2", "2024-07-01", "71.0"),
        ("1E3", "HC", "1", "", ""),
        ("'=2+2", "HC", "1", "", ""),
    ]
    for line in (
        "stranger: not in the sheet",
        "no interview (1):\n  absent",
        "1e3: on lines 4, 5 of the sheet, which agree. Kept",
        "torn: lines 8, 9 of the sheet disagree",
        "twin1: the same recording stands under twin1, twin2",
        "made-up: simulated, among real people. Left out",
        "4 rows, 3 people",
        "0 interviews had to be measured",
    ):
        assert line in printed
    table = read_table(tmp_path / "t.csv")
    assert table.features == NAMES and table.recipe == heard.interview.recipe and not table.simulated
    np.testing.assert_equal(table.values[0], list(heard.features.values()))


def test_poor_recordings_are_listed_and_left_out(add, cohort, heard):
    (word, *_), segment = heard.interview.words, heard.interview.segments[0]
    plenty = {
        "words": tuple(replace(word, start_s=at / 10, end_s=(at + 1) / 10) for at in range(90)),
        "segments": (replace(segment, start_s=0, end_s=9),),
        "questions": (),
    }
    add("good", **plenty)
    add("noisy", **plenty, quality=Quality(snr_db=2))
    rows, printed = cohort("subject,label\ngood,HC\nnoisy,ND\n", keep=())
    assert [row["subject"] for row in rows] == ["good"]
    assert "Failed the quality checks (1):\n  noisy: The audio is too noisy" in printed


def test_stale_interviews_are_measured_again_so_that_recipes_never_mix(add_alike, cohort, heard):
    recipe, add = heard.interview.recipe, add_alike
    add("fresh")
    old = add("features", recipe=replace(recipe, features={"acoustic": 0}))
    (old / "features.csv").write_text("subject,gone\nfeatures,1\n")
    add("words", recipe=replace(recipe, whisper="openai/whisper-tiny@old"), words=())
    rows, printed = cohort("subject,label\nfresh,HC\nfeatures,HC\nwords,ND\n")
    assert "2 interviews had to be measured" in printed
    assert [row["recipe"] for row in rows] == [recipe.to_text()] * 3
    assert len({tuple(row[name] for name in NAMES) for row in rows}) == 1


def test_corrected_and_whisper_words_never_mix(add_alike, cohort, tmp_path):
    add_alike("plain")
    folder = add_alike("mended")
    edge("transcript", folder, "--out", tmp_path / "m.tsv")
    (tmp_path / "m.tsv").write_text((tmp_path / "m.tsv").read_text("utf-8").replace("last", "um um"), "utf-8")
    edge("analyse", folder, "--transcript", tmp_path / "m.tsv")
    sheet = "subject,label\nplain,HC\nmended,ND\n"
    (mended, plain), _ = cohort(sheet)
    assert [mended[name] for name in ("recipe", *NAMES)] == [plain[name] for name in ("recipe", *NAMES)]
    (only,), printed = cohort(sheet, "--transcripts", "corrected")
    assert '"transcript":"corrected"' in only["recipe"] and "plain: its transcript is not corrected" in printed
    np.testing.assert_equal([float(only[name] or "nan") for name in NAMES], list(read_features(folder).values()))


def test_task_files_of_two_visits_make_two_rows(add, cohort):
    for visit in ("spring", "autumn"):
        for task in ("picture", "animals"):
            write_record(add("P1") / "source.json", Source(path=f"/in/{visit}/P1_{task}.wav", task=task))
    rows, _ = cohort("subject,label\nP1,HC\n")
    assert [(row["subject"], row["visit"]) for row in rows] == [("P1", "1"), ("P1", "2")]


def test_a_mock_process_corpus_becomes_a_table_in_one_command(spoken_file, tmp_path):
    audio, rate = soundfile.read(spoken_file)
    person = tmp_path / "PROCESS" / "Process-rec-001"
    person.mkdir(parents=True)
    soundfile.write(person / "Process-rec-001__CTD.wav", audio[: 5 * rate], rate)
    soundfile.write(person / "Process-rec-001__SFT.wav", audio[5 * rate :], rate)
    (person / "Process-rec-001__PFT.wav").write_text("damaged")
    (person.parent / "dem-info.csv").write_text("Record-ID,Class,Gender,Age\nProcess-rec-001,MCI,female,66*\n")
    arguments = ["cohort", person.parent, "--out", tmp_path / "t.csv", "--keep-failed", "--workers", 1]
    printed = edge(*arguments, "--whisper", "base.en").stdout
    assert "PFT.wav can't be decoded" in printed and "1 row, 1 person (MCI 1)" in printed
    table = read_table(tmp_path / "t.csv")
    parts = [np.isfinite(list(read_features(folder).values())) for folder in finished(store())]
    assert (np.isfinite(table.values[0]) >= (parts[0] | parts[1])).all() and (parts[0] != parts[1]).any()
    assert "0 interviews had to be measured" in edge(*arguments).stdout
    assert read_table(tmp_path / "t.csv").digest == table.digest


def test_a_mock_adresso_corpus_takes_who_spoke_from_its_segmentation(spoken_file, tmp_path):
    for folder in ("audio", "segmentation"):
        (tmp_path / "diagnosis/train" / folder / "ad").mkdir(parents=True)
    shutil.copy(spoken_file, tmp_path / "diagnosis/train/audio/ad/adrso024.wav")
    (tmp_path / "diagnosis/train/segmentation/ad/adrso024.csv").write_text(
        '"","speaker","begin","end"\n"1","INV",0,5000\n"2","PAR",5000,9500\n'
    )
    edge("cohort", tmp_path / "diagnosis", "--out", tmp_path / "t.csv", "--keep-failed", "--whisper", "base.en")
    assert read_table(tmp_path / "t.csv").labels.tolist() == ["ad"]
    interview = read_interview(store() / "adrso024" / "interview.json")
    assert (interview.words[0].role, interview.words[-1].role) == ("agent", "patient")
    assert [question.task for question in interview.questions] == ["picture"]


def test_a_mock_adress_corpus_gives_its_words_but_never_over_a_correction(spoken_file, tmp_path):
    for folder in ("Full_wave_enhanced_audio", "transcription"):
        (tmp_path / "train" / folder / "cc").mkdir(parents=True)
    shutil.copy(spoken_file, tmp_path / "train/Full_wave_enhanced_audio/cc/S001.wav")
    (tmp_path / "train/transcription/cc/S001.cha").write_text(
        "@Begin\n*INV:\twhat did you do ? \x150_5000\x15\n*PAR:\t&uh the news . \x155000_9000\x15\n@End\n"
    )
    (tmp_path / "train/cc_meta_data.txt").write_text("ID ; age; gender; mmse\nS001 ; 74; male ; NA\n")
    arguments = ["cohort", tmp_path / "train", "--out", tmp_path / "t.csv", "--keep-failed", "--whisper", "base.en"]

    def words_in_the_table():
        edge(*arguments, "--transcripts", "corrected")
        assert read_table(tmp_path / "t.csv").recipe.transcript == "corrected"
        return [word.text for word in read_interview(store() / "S001/interview.json").words if word.role == "patient"]

    assert words_in_the_table() == ["uh", "the", "news."]
    (tmp_path / "t.tsv").write_text("start\tend\tspeaker\ttext\n5\t9\tpatient\tin the news\n")
    edge("analyse", store() / "S001", "--transcript", tmp_path / "t.tsv")
    assert words_in_the_table() == ["in", "the", "news"]


def test_a_sites_own_script_is_never_swapped_for_the_default(add, cohort, heard):
    add("P1", recipe=replace(heard.interview.recipe, script="ours@1"))
    with pytest.raises(InputError, match=r"ours@1\. Name its file with `script=`"):
        cohort("subject,label\nP1,HC\n")


def test_the_table_never_replaces_another_file(add, tmp_path):
    add("P1")
    (tmp_path / "dx.csv").write_text("subject,label\nP1,HC\n")
    with pytest.raises(InputError, match="not a table made by"):
        edge("cohort", tmp_path / "dx.csv", "--out", tmp_path / "dx.csv")
