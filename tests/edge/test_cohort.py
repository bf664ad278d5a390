import csv
import os
import re
import shutil
import sys
from dataclasses import astuple, replace
from functools import partial

import av
import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from edge.cli import app
from edge.cohort.same_sound import LEAST_AGREEING, RATE, agreement, low_wave
from edge.interviews.create import fill
from edge.speech.audio.files import read_blocks
from edge.store.folder import finished, new_folder, read_features, store
from edge.store.source import Source, read_source
from shared.features.catalogue import NAMES
from shared.interview import Event, Quality, Visit, read_interview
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
        write_record(folder / "result.json", replace(heard.result, subject=subject))
        return folder

    return add


@pytest.fixture
def add_alike(add, monkeypatch):
    """Interviews of the very same sound, which are not taken for copies."""
    monkeypatch.setattr("edge.cohort.same_sound.LEAST_AGREEING", 2)
    return partial(add, sound=0)


@pytest.fixture
def cohort(tmp_path):
    def cohort(sheet, *options, keep=("--keep-failed",)):
        (tmp_path / "dx.csv").write_text(sheet, "utf-8")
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
    add("good", **plenty, quality=Quality())
    add("quiet", quality=Quality(), words=plenty["words"][:3], segments=plenty["segments"], questions=())
    add("noisy", **plenty, quality=Quality(snr_db=2))
    rows, printed = cohort("subject,label\ngood,HC\nquiet,ND\nnoisy,ND\n", keep=())
    assert [row["subject"] for row in rows] == ["good", "quiet"]
    assert rows[0]["failed_checks"] == "" and "too few for a score" in rows[1]["failed_checks"]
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
        '"","speaker","begin","end"\n"1","INV",0,5000\n"2","PAR",NA,NA\n'
    )
    (tmp_path / "diagnosis/test-dist/audio").mkdir(parents=True)
    audio, rate = soundfile.read(spoken_file)
    soundfile.write(tmp_path / "diagnosis/test-dist/audio/adrsdt1.wav", audio[: 3 * rate], rate)
    edge("cohort", tmp_path / "diagnosis", "--out", tmp_path / "t.csv", "--keep-failed", "--whisper", "base.en")
    table = read_table(tmp_path / "t.csv", split="split")
    assert (table.labels.tolist(), table.held_out.tolist()) == (["", "ad"], [True, False])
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


@pytest.fixture
def record(spoken_file, tmp_path):
    """Save a short recording, each with a sound of its own."""
    audio, rate = soundfile.read(spoken_file)
    starts_s = iter([0.3, 2, 6.2, 7.5, 1.1])

    def record(name):
        path, start = tmp_path / "in" / name, round(next(starts_s) * rate)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            soundfile.write(file, audio[start : start + 2 * rate][:: 1 if start % 3 else -1], rate, format="FLAC")
        return path

    return record


def analyse(*arguments):
    return edge("analyse", *arguments, "--whisper", "base.en", "--workers", 1)


def codes():
    return sorted(read_interview(folder / "interview.json").visit.subject for folder in finished(store()))


def test_two_clinics_p01_never_share_a_diagnosis(record, cohort, tmp_path):
    york, leeds = record("york/P01.flac"), record("leeds/P01.flac")
    both = analyse(tmp_path / "in")
    assert both.exit_code == 2 and "0 analysed, 0 done before, 2 failed" in both.stderr
    analyse(york)
    with pytest.raises(InputError, match="may be someone else's"):
        analyse(leeds)
    analyse(leeds, "--subject", "L01")
    assert "0 analysed, 2 done before, 0 failed" in analyse(tmp_path / "in").stderr and codes() == ["L01", "P01"]
    for folders in ([], [tmp_path / "in"]):
        rows, printed = cohort("subject,label,age\nP01,ND,80\n", *folders)
        assert [(row["subject"], row["label"]) for row in rows] == [("P01", "ND")]
        assert re.search(r"L01 \(.*\): not in the sheet\. Left out", printed)
    rows, _ = cohort("subject,label\nP01,ND\nL01,HC\n", tmp_path / "in")
    assert [(row["subject"], row["label"]) for row in rows] == [("L01", "HC"), ("P01", "ND")]


def test_a_mended_code_wins_over_the_name_of_a_recording_that_has_moved(record, cohort, tmp_path):
    record("P01.flac"), record("P02.flac")
    analyse(tmp_path / "in")
    edge("mend", store() / "P01", "--subject", "P09")
    moved = (tmp_path / "in").rename(tmp_path / "moved")
    rows, _ = cohort("subject,label\nP01,ND\nP02,HC\nP09,MCI\n", moved)
    assert [(row["subject"], row["label"]) for row in rows] == [("P02", "HC"), ("P09", "MCI")]
    assert codes() == ["P02", "P09"] and read_source(store() / "P02").path == str(moved / "P02.flac")


def test_the_sheet_puts_earlier_guesses_right_for_good(record, cohort, tmp_path):
    for name in ("S1-V01.flac", "S1-V02.flac", "P1_part1.flac", "P1_part2.flac"):
        record(name)
    analyse(tmp_path / "in")
    assert codes() == ["P1", "P1", "S1", "S1"]
    rows, _ = cohort("subject,label\nS1-V01,ND\nS1-V02,HC\nP1,MCI\n")
    assert [(row["subject"], row["label"], row["visit"]) for row in rows] == [
        ("P1", "MCI", "1"),
        ("S1-V01", "ND", "1"),
        ("S1-V02", "HC", "1"),
    ]
    assert "4 done before" in analyse(tmp_path / "in").stderr and codes() == ["P1", "P1", "S1-V01", "S1-V02"]


@pytest.mark.parametrize("path_of", ["/{}/{}.wav", r"C:\{}\{}.wav"], ids=["from Linux", "from Windows"])
def test_namesakes_that_an_earlier_release_merged_wait_for_someones_word(add, cohort, tmp_path, path_of):
    folders = [add("P01"), add("P01"), add("P02")]
    for folder, place in zip(folders, (("york", "P01"), ("leeds", "P01"), ("york", "P02")), strict=True):
        path = path_of.format(*place)
        write_record(folder / "source.json", Source(path, path, format_version=1))
    sheet = "subject,label\nP01,ND\nP02,HC\n"
    rows, printed = cohort(sheet)
    assert [row["subject"] for row in rows] == ["P02"] and "Not clear whose they are (2)" in printed
    edge("mend", folders[1], "--subject", "P01")
    assert [row["subject"] for row in cohort(sheet)[0]] == ["P01", "P01", "P02"]
    (tmp_path / "laptop").mkdir()
    add("P02").rename(tmp_path / "laptop/P02")
    rows, printed = cohort(sheet, store(), tmp_path / "laptop")
    assert [row["subject"] for row in rows] == ["P01", "P01"] and "move them into one folder" in printed


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_latin_1_name_is_analysed_once_and_joined(record, cohort, tmp_path):
    record(os.fsdecode(b"caf\xe9/Zo\xeb.flac"))
    (tmp_path / "in/notes.docx").touch()
    assert "Passed over, as they hold no sound: notes.docx" in analyse(tmp_path / "in").stderr
    rows, printed = cohort("subject,label\nZoë,HC\n", tmp_path / "in")
    assert rows[0]["subject"] == "Zoë" and "0 interviews had to be measured" in printed


def test_one_recording_in_two_codecs_is_a_duplicate(spoken_file, record, cohort, tmp_path):
    record("C.flac")
    audio, rate = soundfile.read(spoken_file, dtype="float32")
    for name, codec, sound in (("A.mp3", "mp3", audio), ("B.m4a", "aac", audio[rate // 4 :] / 3)):
        with av.open(tmp_path / "in" / name, "w") as media:
            track = media.add_stream(codec, 22050, layout="mono", bit_rate=32000)
            frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
            frame.sample_rate = rate
            media.mux(track.encode(frame) + track.encode(None))
    rows, printed = cohort("subject,label\nA,HC\nB,HC\nC,ND\n", tmp_path / "in", "--whisper", "base.en")
    assert [row["subject"] for row in rows] == ["C"] and "the same recording stands under A, B" in printed


def test_descriptions_and_the_flow_reach_the_trainer(add, cohort, tmp_path):
    add("P1", "2024-03-01", visit={"first_language": "Welsh"})
    for subject in ("P1", "P2", "P3", "stranger"):
        add(subject, "2020-03-01")
    sheet = "id,name,dx,date,sex,MoCA\nP1,SECRET,AD,2024-03-11,2,21\nP2,,,,1,\nP3,SECRET,HC,,1,29\nP4,,HC,,,\n"
    (first, _), _ = cohort(sheet, "--label-map", "AD=ND", "--sex-codes", "1=M,2=F")
    assert [first[name] for name in ("label", "sex", "diagnosis_gap_days", "first_language")] == [
        "ND",
        "F",
        "10",
        "Welsh",
    ]
    table = read_table(tmp_path / "t.csv")
    assert table.features == NAMES and table.numbers("moca").tolist() == [21, 29]
    assert "SECRET" not in (tmp_path / "t.csv").read_text("utf-8")
    assert [astuple(step) for step in table.flow] == [
        ("In the sheet, or recorded", 5, 5),
        ("No recording", 1, 0),
        ("Not in the sheet of diagnoses", 1, 1),
        ("No diagnosis", 1, 1),
        ("The diagnosis is too far from the visit", 0, 1),
        ("In the table", 2, 2),
    ]


def test_an_edited_table_is_never_replaced_but_a_withdrawal_is_no_edit(add, cohort, tmp_path):
    add("P1"), add("P2"), add("P3")
    sheet, path = "subject,label\nP1,HC\nP2,ND\nP3,ND\n", tmp_path / "t.csv"
    cohort(sheet)
    edge("forget", "P2", "--yes")
    assert [astuple(step) for step in read_table(path).flow[1:]] == [("Withdrew", 1, 1), ("In the table", 2, 2)]
    assert len(cohort(sheet)[0]) == 2
    path.write_text(path.read_text("utf-8").replace("P1,HC", "P1,MCI"), "utf-8")
    edge("forget", "P3", "--yes")
    with pytest.raises(InputError, match="has been changed since it was written"):
        cohort(sheet)
    (tmp_path / "t.flow.json").unlink()
    assert cohort(sheet)[0][0]["label"] == "HC" and "P1,MCI" in (tmp_path / "t.earlier-1.csv").read_text("utf-8")


def test_the_same_words_after_other_pauses_are_another_recording(spoken_file, heard):
    wave, spoken_s = low_wave(spoken_file), [word.start_s for word in heard.interview.words]
    paused = np.insert(wave, 5 * RATE, np.zeros(RATE // 10))
    assert agreement(wave, -wave[RATE // 7 :] / 2, spoken_s) == 1 and agreement(wave, paused, spoken_s) < LEAST_AGREEING


def test_the_agents_prompts_do_not_make_two_silent_people_one(add, cohort, heard):
    words = tuple(replace(word, role="agent") for word in heard.interview.words)
    for subject in ("P1", "P2"):
        add(subject, sound=0, words=words, log=(Event("agent_start", 0.0),))
    assert len(cohort("subject,label\nP1,ND\nP2,ND\n")[0]) == 2
