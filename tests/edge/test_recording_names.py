from pathlib import Path

import pytest

from edge.batch.find import find_recordings
from edge.batch.recording import from_name
from edge.cohort.columns import SheetOptions
from edge.cohort.labels import read_labels
from shared.runtime.errors import InputError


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
    ],
)
def test_what_a_name_says(path, expected):
    recording = from_name(Path("/data") / path)
    assert (recording.subject, recording.date, recording.visit, recording.task) == expected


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
