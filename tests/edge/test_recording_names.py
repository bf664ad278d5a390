import os
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import assume, given
from hypothesis import strategies as st

from edge.batch.annotation import corpus_turns
from edge.batch.find import find_recordings
from edge.batch.known import Known
from edge.batch.namesakes import refusals
from edge.batch.recording import from_name
from edge.cohort.columns import SheetOptions
from edge.cohort.join import joined
from edge.cohort.labels import read_labels
from edge.cohort.people import listed
from shared.runtime.errors import InputError

NAMES_ARE_BYTES = pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("clinic/007.wav", ("007", None, None, None)),
        ("clinic/1E3.mp3", ("1E3", None, None, None)),
        ("clinic/20249999.wav", ("20249999", None, None, None)),
        ("clinic/P-01_2024-03-31_visit2_Animals.m4a", ("P-01", "2024-03-31", "2", "animals")),
        ("clinic/20240331_141500 P01.wav", ("P01", "2024-03-31", None, None)),
        ("clinic/P01_v2.wav", ("P01", None, "2", None)),
        ("clinic/V2.wav", ("V2", None, None, None)),
        ("clinic/P01/visit 2/picture.wav", ("P01", None, "2", "picture")),
        ("clinic/P01/2024-03-31/audio.wav", ("P01", "2024-03-31", None, None)),
        ("clinic/animals/P01.wav", ("P01", None, None, "animals")),
        ("clinic/semantic/P01.wav", ("P01", None, None, None)),
        ("clinic/P01_animals_picture.wav", ("P01", None, None, None)),
        ("export 2024-05-01/P01.wav", ("P01", None, None, None)),
        ("clinic/REC_20240331.wav", ("REC_20240331", "2024-03-31", None, None)),
        ("clinic/MC-V01.wav", ("MC-V01", None, None, None)),
        ("clinic/MC-20240331.wav", ("MC-20240331", None, None, None)),
        ("clinic/patient (2).wav", ("patient (2)", None, None, None)),
        ("clinic/PT1.wav", ("PT1", None, None, None)),
        ("clinic/alice_v2.wav", ("alice", None, "2", None)),
        ("P07/Recording 1.wav", ("P07", None, None, None)),
        ("P07/ZOOM0001/ZOOM0001.WAV", ("P07", None, None, None)),
        ("Patient 7/REC_20240331.wav", ("Patient 7", "2024-03-31", None, None)),
        ("P07/v2/animals.wav", ("P07", None, "2", "animals")),
        ("clinic/Recording 1.wav", ("Recording 1", None, None, None)),
        ("day1/Recording 1.wav", ("Recording 1", None, None, None)),
        ("2024/New Recording 2.m4a", ("New Recording 2", None, None, None)),
        ("clinic/Recording 1/audio.wav", ("Recording 1", None, None, None)),
        ("clinic/P01_part2.wav", ("P01", None, None, None)),
        ("clinic/P01_31-03-2024.wav", ("P01", "2024-03-31", None, None)),
        ("clinic/P01 baseline 14.03.2024.wav", ("P01", "2024-03-14", "baseline", None)),
        ("clinic/P01 interview 14 March 2024.wav", ("P01", "2024-03-14", None, None)),
        ("clinic/P01_01-02-2024.wav", ("P01", None, "01-02-2024", None)),
        pytest.param("cookie/Zo\udceb.wav", ("Zoë", None, None, "cookie"), marks=NAMES_ARE_BYTES),
    ],
)
def test_what_a_name_says(path, expected):
    recording = from_name(Path("/data") / path)
    assert (recording.subject, recording.date, recording.visit, recording.task) == expected


@pytest.mark.parametrize(
    ("path", "codes", "expected"),
    [
        ("a/S1-V01.wav", "S1-V01 S1-V02", "S1-V01"),
        ("a/MC-V01.wav", "MC", "MC"),
        ("a/P01_v2_animals.wav", "P01", "P01"),
        ("a/MC-20240331_animals.wav", "MC-20240331", "MC-20240331"),
        ("a/P01 (2).wav", "P01", "P01"),
        ("alice/Recording 1.wav", "alice", "alice"),
        ("7/Recording 1.wav", "1 7", "7"),
        ("P07/1.wav", "P07", "P07"),
        ("P07/V2/animals.wav", "P07", "P07"),
        ("a/Recording 1.wav", "1", "not in the sheet"),
        ("2/7.wav", "2", "not in the sheet"),
        ("a/P010.wav", "P01", "not in the sheet"),
        ("a/P01-2.wav", "P01", "if it is P01's"),
        ("a/leeds_P01.wav", "P01", "if it is P01's"),
        ("P01/P02.wav", "P01", "if it is P01's"),
        ("P01/P02.wav", "P01 P02", "fit the sheet's P02 and P01"),
        ("a/MC-V02.wav", "MC MC-V01", "fit the sheet's MC and MC-V01"),
        ("a/P01_animals.wav", "P01_animals.wav P01_letter.wav", "P01"),
    ],
)
def test_a_sheets_codes_decide_how_a_name_is_read(tmp_path, path, codes, expected):
    (tmp_path / "dx.csv").write_text("subject,label\n" + "".join(f"{code},HC\n" for code in codes.split()))
    labels, notes = read_labels([tmp_path / "dx.csv"], (), SheetOptions()), []
    found = list(listed([from_name(Path("/data") / path)], labels, Known(tmp_path), None, notes))
    assert [each.subject for each in found] == [expected] if " " not in expected else expected in notes[0].reason


@given(
    st.lists(st.from_regex(r"[A-Z]{1,2}[0-9]?[-_]?V?[0-9]{1,3}", fullmatch=True), min_size=1, max_size=5, unique=True),
    st.lists(st.sampled_from(["2024-03-31", "14.03.2024", "visit2", "baseline", "animals", "part2"]), unique=True),
    st.sampled_from("_ -"),
)
def test_a_listed_code_is_never_read_as_another(codes, pieces, gap):
    assume(not ({"2024-03-31", "14.03.2024"} <= set(pieces) or {"visit2", "baseline"} <= set(pieces)))
    for code in codes:
        path = Path("/data/clinic") / f"{gap.join([code, *pieces])}.wav"
        assert from_name(path, set(map(str.lower, codes))).subject == code


@pytest.mark.parametrize(
    ("first", "second", "refused"),
    [
        ("york/P01.wav", "leeds/p01_v2.wav", True),
        ("york/P01/animals.wav", "leeds/P01/letter.wav", True),
        ("site1/visit1/P01.wav", "site2/visit2/P01.wav", True),
        ("smith/Recording 1.wav", "jones/Recording 1.wav", True),
        ("visit1/P01.wav", "follow-up/P01.wav", False),
        ("2023/P01.wav", "2024/P01.wav", False),
        ("animals/P01.wav", "letter/P01.wav", False),
        ("P01/2024-03-31/audio.wav", "P01_v2.wav", False),
        ("export 2024-05-01/P01.wav", "export 2024-06-01/P01_v2.wav", False),
    ],
)
def test_one_code_in_two_collections_is_refused_in_one_run_or_two(first, second, refused):
    first, second = (from_name(Path("/data") / path) for path in (first, second))
    assert len(refusals([first, second])) == 2 * refused
    assert len(refusals([second], [(first.subject, first.path)])) == refused
    assert not refusals([second], [(first.subject, first.path), (second.subject, second.path)])


def lay_out(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    return find_recordings([root])


def test_folders_are_searched_for_media_only(tmp_path):
    found = lay_out(tmp_path, dict.fromkeys(["a.WAV", "deep/b.mp4", "notes.docx", "._a.WAV", ".trash/c.wav"], ""))
    assert [recording.subject for recording in found.recordings] == ["a", "b"]
    with pytest.raises(InputError, match="holds no recordings"):
        lay_out(tmp_path / "empty", {"notes.docx": ""})


@pytest.mark.skipif(os.name == "nt", reason="links, pipes and names that are not Unicode")
def test_every_file_is_accounted_for(tmp_path, monkeypatch):
    root = tmp_path / "in"
    lay_out(
        tmp_path, dict.fromkeys(["in/a.au", "in/b.m4b", "in/shut/c.wav", "in/.d.wav", "in/e.xyz", "far/f.wav"], "?")
    )
    soundfile.write(root / "g.dat", np.zeros(1600), 16000, format="WAV")
    for name, target in {"linked": "../far", "again": "../far", "loop": ".", "up": "..", "h.wav": "gone"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.wav")
    listing = Path.iterdir  # the tests may run as root, who can open anything
    monkeypatch.setattr(Path, "iterdir", lambda path: listing(path) if path.name != "shut" else refuse())

    def refuse():
        raise PermissionError

    found = find_recordings([root])
    assert [recording.subject for recording in found.recordings] == ["a", "b", "g", "f"]
    assert [Path(problem.split()[0]).name for problem in found.damaged] == ["h.wav", "pipe.wav", "shut"]
    passed = [sorted(notice.partition(": ")[2].rstrip(".").split(", ")) for notice in found.notices]
    assert passed == [["e.xyz"], [".d.wav"], ["linked", "loop", "up"]]
    assert "is a pipe" in find_recordings([root / "pipe.wav"]).damaged[0]


CORPORA = {
    "PROCESS": (
        {
            **{f"PROCESS-V1/PROCESS-V1/Process-rec-001/Process-rec-001__{t}.wav": "" for t in ("CTD", "PFT", "SFT")},
            "PROCESS-V1/dem-info.csv": "Record-ID,TrainOrDev,Class,Gender,Age,Converted-MMSE\n"
            "Process-rec-001,train,Dementia,male,66*,\n",
        },
        ("Process-rec-001", ["cookie", "letter", "animals"], "Dementia", None, "M", False),
    ),
    "PROCESS-2": (
        {
            "PROCESS-2_rec__007/PROCESS-2_rec__007__SFT.wav": "",
            "meta-info.csv": "IDs,diagnosis,age,gender,MMSE,Split\nPROCESS-2_rec__007,MCI,71,female,27,TRAIN\n",
        },
        ("PROCESS-2_rec__007", ["animals"], "MCI", 71, "F", False),
    ),
    "ADReSS": (
        {
            "train/Full_wave_enhanced_audio/cd/S079.wav": "",
            "train/Normalised_audio-chunks/cd/S079-1.wav": "",
            "train/Transcription/cd/S079.cha": "",
            "train/cc_meta_data.txt": "ID   ; age; gender ;mmse\nS001 ;  74; male   ; NA\n",
            "train/cd_meta_data.txt": "ID   ; age; gender ;mmse\nS079 ;  53; male   ; 11\n",
        },
        ("S079", ["cookie"], "cd", 53, "M", True),
    ),
    "ADReSSo": (
        {
            "diagnosis/train/audio/ad/adrso024.wav": "",
            "diagnosis/train/segmentation/ad/adrso024.csv": "",
            "progression/train/audio/decline/adrsp003.wav": "",
            "diagnosis/train/adresso-train-mmse-scores.csv": '"","adressfname","mmse","dx"\n"1","adrso024",20,"ad"\n',
        },
        ("adrso024", ["cookie"], "ad", None, None, True),
    ),
    "TAUKADIAL": (
        {
            **{f"train/taukdial-002-{n}.wav": "" for n in "123"},
            "train/groundtruth.csv": "tkdname,age,sex,mmse,dx\n"
            + "".join(f"taukdial-002-{n}.wav,72,F,29,NC\n" for n in "123"),
        },
        ("taukdial-002", ["picture"] * 3, "NC", 72, "F", False),
    ),
}


@pytest.mark.parametrize("name", CORPORA)
def test_mock_folders_of_the_licensed_corpora(tmp_path, name):
    files, (subject, tasks, label, age, sex, annotated) = CORPORA[name]
    found = lay_out(tmp_path, files)
    assert [corpus.name for corpus in found.corpora] == [name]
    assert [(r.subject, r.task, bool(r.turns)) for r in found.recordings] == [(subject, t, annotated) for t in tasks]
    labels = read_labels([], found.corpora, SheetOptions())
    assert {(r.label, r.age, r.sex) for r in labels.rows_of(subject)} == {(label, age, sex)}
    assert labels.notes(labels.codes) == []


CHAT = "@Begin\n@ID:\teng|Pitt|PAR|{}|female|{}||Participant|{}||\n@End\n"
SPLITS = {
    "PROCESS": (
        {
            "Process-rec-001/Process-rec-001__CTD.wav": "",
            "Process-rec-002/Process-rec-002__CTD.wav": "",
            "Process-test-001/Process-test-001__CTD.wav": "",
            "dem-info.csv": "Record-ID,TrainOrDev,Class,Converted-MMSE\nProcess-rec-001,train,HC,29\n"
            "Process-rec-002,dev,MCI,\n",
        },
        ["Process-rec-001 HC train 29", "Process-rec-002 MCI dev", "Process-test-001  test"],
    ),
    "ADReSS": (
        {
            "train/Full_wave_enhanced_audio/cd/S079.wav": "",
            "train/cd_meta_data.txt": "ID ; age; gender ;mmse\nS079 ; 53; male ; 11\n",
            "test/Full_wave_enhanced_audio/S160.wav": "",
            "test/Normalised_audio-chunks/S160-1.wav": "",
            "test/meta_data.txt": "ID ; age; gender\nS160 ; 63; female\n",
        },
        ["S079 cd train 11", "S160  test"],
    ),
    "ADReSSo": (
        {
            "diagnosis/train/audio/cn/adrso002.wav": "",
            "diagnosis/test-dist/audio/adrsdt1.wav": "",
            "progression/test-dist/audio/adrspt1.wav": "",
            "diagnosis/train/adresso-train-mmse-scores.csv": '"","adressfname","mmse","dx"\n"1","adrso002",30,"cn"\n',
        },
        ["adrso002 cn train 30", "adrsdt1  test"],
    ),
    "TAUKADIAL": (
        {
            "train/taukdial-002-1.wav": "",
            "test/taukdial-001-1.wav": "",
            "train/groundtruth.csv": "tkdname,age,sex,mmse,dx\ntaukdial-002-1.wav,72,F,29,NC\n",
            "testgroundtruth.csv": "tkdname;mmse;dx\ntaukdial-001-1.wav;24;MCI\n",
        },
        ["taukdial-001 MCI test 24", "taukdial-002 NC train 29"],
    ),
    "Pitt": (
        {
            "Control/cookie/002-0.mp3": "",
            "Dementia/cookie/001-0.mp3": "",
            "Dementia/cookie/001-2.mp3": "",
            "Dementia/fluency/001-0.mp3": "",
            "text/Dementia/cookie/001-0.cha": CHAT.format("57;", "MCI", 26),
            "text/Dementia/cookie/001-2.cha": CHAT.format("59;02.", "ProbableAD", ""),
        },
        ["002 Control", "001 MCI  26", "001 ProbableAD"],
    ),
}


@pytest.mark.parametrize("name", SPLITS)
def test_a_corpus_gives_its_split_scores_and_test_people_and_hides_no_other_recording(tmp_path, name):
    files, expected = SPLITS[name]
    found = lay_out(tmp_path, files | {"ours/P01.wav": ""})
    labels, (*own, other) = read_labels([], found.corpora, SheetOptions()), found.recordings
    rows = [joined(labels.rows_of(each.subject), None, each.visit, [each.path.stem]) for each in own]
    facts = [(row.subject, row.label, row.others.get("split", ""), row.others.get("mmse", "")) for row in rows]
    assert [" ".join(each).strip() for each in facts] == expected and other.subject == "P01"
    media = [path for path in files if path.endswith((".wav", ".mp3"))]
    assert len(own) + sum(any(str(Path(path)) in notice for notice in found.notices) for path in media) == len(media)


def test_a_sheet_of_the_test_peoples_labels_adds_to_the_corpus(tmp_path):
    found = lay_out(tmp_path, SPLITS["ADReSSo"][0] | {"task1.csv": "ID,Dx\nadrsdt1,ProbableAD\n"})
    labels = read_labels([tmp_path / "task1.csv"], found.corpora, SheetOptions())
    assert [joined(labels.rows_of(code), None, None).label for code in ("adrso002", "adrsdt1")] == ["cn", "ad"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("INV,0,1000\nINV,3000,3500\n", [("INV", 0, 1), ("patient", 1, 3), ("INV", 3, 3.5), ("patient", 3.5, 5)]),
        ("PAR,2000,4000.0\nPAR,NA,NA\nPAR,900,800\nINV,0,500\n", [("INV", 0, 0.5), ("PAR", 2, 4)]),
        ("", []),
        (None, []),
    ],
)
def test_slips_in_a_segmentation_file(tmp_path, rows, expected):
    soundfile.write(tmp_path / "a.wav", np.zeros(5 * 16000), 16000)
    (tmp_path / "a.csv").write_text("" if rows is None else f"speaker,begin,end\n{rows}")
    turns = corpus_turns(tmp_path / "a.csv", tmp_path / "a.wav")
    assert [(turn.speaker, turn.start_s, turn.end_s) for turn in turns] == expected
