import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import av
import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from edge.cli import app
from edge.interviews.history import read_history
from edge.scoring.result import read_result
from edge.store.folder import ORIGINAL, finished, read_features
from shared.features.catalogue import NAMES
from shared.interview import read_interview
from shared.runtime.errors import InputError
from shared.runtime.storage import write_record
from tests.shared.made_up import made_up_model


def edge(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def analyse(*arguments):
    return edge("analyse", *arguments, "--whisper", "base.en", "--workers", 1)


def record(folder):
    return read_interview(folder / "interview.json")


def said(folder, role="patient"):
    return " ".join(word.text for word in record(folder).words if word.role == role)


def contents(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


def age(folder):
    """Make it look as if an older release had transcribed it."""
    for path in folder.glob("interview*.json"):
        stored = read_interview(path)
        write_record(path, replace(stored, recipe=replace(stored.recipe, decoding="older")))


@pytest.fixture(scope="module")
def first_run(spoken_file, tmp_path_factory):
    root = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMVOICE_HOME", str(root / "home"))
        return analyse(spoken_file, "--roles", "patient", "--out", root / "out"), root / "out"


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run[1], tmp_path / "out") / "spoken"


@pytest.fixture
def short(spoken_file):
    audio, _ = soundfile.read(spoken_file)
    return audio[: 3 * 16000]


def test_one_file_shows_its_transcript_and_fills_a_folder(first_run):
    result, out = first_run
    assert result.exit_code == 0
    assert "patient: What did you do last weekend?" in result.stdout
    names = {"audio.flac", "interview.json", "speakers.rttm", "features.csv", "result.json", "report.html"}
    assert [path.name for path in out.iterdir()] == ["spoken"]
    assert names <= set(contents(out / "spoken"))


def test_what_is_done_is_left_alone(folder, spoken_file):
    before = contents(folder)
    for given in (spoken_file, folder, folder.parent, folder / "audio.flac"):
        assert "done before" in analyse(given, "--out", folder.parent).stderr
    assert contents(folder) == before and finished(folder.parent) == [folder]


def test_a_batch_goes_on_past_bad_files(tmp_path, short):
    for site in ("visit1", "visit2"):
        (tmp_path / "in" / site).mkdir(parents=True)
    soundfile.write(tmp_path / "in/visit1/P1.ogg", short, 16000)
    with av.open(tmp_path / "in/visit2/P1.m4a", "w") as media:
        track = media.add_stream("aac", 44100, layout="stereo")
        frame = av.AudioFrame.from_ndarray(short[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = 16000
        media.mux(track.encode(frame) + track.encode(None))
    (tmp_path / "in/empty.wav").touch()
    (tmp_path / "in/text.mp3").write_text("not sound " * 100)
    result = analyse(tmp_path / "in", "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "empty.wav is empty" in result.stderr and "2 analysed, 0 done before, 2 failed" in result.stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["P1", "P1-2"]
    assert all("weekend" in said(folder) for folder in finished(tmp_path / "out"))

    before = contents(tmp_path / "out/P1"), contents(tmp_path / "out/P1-2")
    soundfile.write(tmp_path / "in/visit1/P1.ogg", short / 2, 16000)
    assert "1 analysed, 1 done before" in analyse(tmp_path / "in", "--out", tmp_path / "out").stderr
    assert (contents(tmp_path / "out/P1"), contents(tmp_path / "out/P1-2")) == before


def test_a_failure_after_the_audio_was_heard_leaves_nothing(tmp_path, short):
    soundfile.write(tmp_path / "P1.wav", short, 16000)
    (tmp_path / "t.csv").write_text("question,start,end\nweekend,30,40\n")
    with pytest.raises(InputError, match="but the recording lasts 3 s"):
        analyse(tmp_path / "P1.wav", "--tasks", tmp_path / "t.csv", "--out", tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--roles", "boss"], "one patient"),
        (["--date", "01/02/2024"], "Write it as"),
        (["--transcript", "none.tsv"], "no file none.tsv"),
        (["--scheduler", "tcp://cluster.invalid:8786"], "TLS"),
    ],
)
def test_bad_options_are_refused_before_any_work(spoken_file, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        analyse(spoken_file, "--out", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("format", ["textgrid", "chat", "tsv"])
def test_an_untouched_export_gives_the_same_features(folder, format):
    before, features = record(folder), read_features(folder)
    edge("analyse", folder, "--transcript", edge("transcript", folder, "--format", format).stdout.strip())
    assert record(folder) == replace(before, recipe=replace(before.recipe, transcript="corrected"))
    np.testing.assert_equal(read_features(folder), features)


def test_a_correction_is_measured_and_outlives_a_change_of_recipe(folder, spoken_file, tmp_path):
    before, features, audio = record(folder), read_features(folder), contents(folder)["audio.flac"]
    edge("transcript", folder, "--out", tmp_path / "t.tsv")
    *lines, last = (tmp_path / "t.tsv").read_text("utf-8").replace("last weekend", "um on Sunday").splitlines()
    (tmp_path / "t.tsv").write_text("\n".join([*lines, last.replace("patient", "Wife")]), "utf-8")
    edge("analyse", spoken_file, "--transcript", tmp_path / "t.tsv", "--out", folder.parent)
    mended = record(folder)
    assert "um on Sunday" in said(folder) and "news" in said(folder, "companion")
    assert mended.segments[-1].role == "companion"
    assert sum(np.isfinite(list(read_features(folder).values()))) > sum(np.isfinite(list(features.values()))) + 100
    assert read_interview(folder / ORIGINAL) == before

    age(folder)
    assert "done before" not in analyse(folder).stderr
    assert record(folder) == mended and len(read_history(folder).steps) == 1
    assert contents(folder)["audio.flac"] == audio and finished(folder.parent) == [folder]


def test_a_wrong_transcript_changes_nothing(folder, tmp_path):
    before = contents(folder)
    (tmp_path / "t.tsv").write_text("start\tend\tspeaker\ttext\n500\t900\tpatient\thello\n")
    with pytest.raises(InputError, match="times are in seconds"):
        analyse(folder, "--transcript", tmp_path / "t.tsv")
    assert contents(folder) == before


def test_an_rttm_stands_in_and_roles_swapped_by_hand_are_kept(folder, tmp_path):
    lines = [f"SPEAKER x 1 {start} 5 <NA> <NA> {name} <NA> <NA>\n" for start, name in ((0, "A"), (5, "B"))]
    (tmp_path / "x.rttm").write_text("".join(lines))
    analyse(folder, "--rttm", tmp_path / "x.rttm", "--roles", "companion,patient")
    assert "weekend" in said(folder, "companion") and "news" in said(folder)
    edge("mend", folder, "--swap", "patient,companion")
    age(folder)
    analyse(folder)
    assert "weekend" in said(folder) and "news" in said(folder, "companion")


def test_who_spoke_comes_from_the_channels(spoken_file, tmp_path):
    audio, rate = soundfile.read(spoken_file)
    early = np.arange(len(audio)) < 5 * rate
    soundfile.write(tmp_path / "P1.wav", np.stack([audio * early, audio * ~early], axis=1), rate)
    analyse(tmp_path / "P1.wav", "--roles", "agent,patient", "--out", tmp_path / "out")
    assert "weekend" in said(tmp_path / "out/P1", "agent") and "news" in said(tmp_path / "out/P1")


def test_a_saved_interview_sent_elsewhere_is_copied_and_can_be_recoded(folder, tmp_path):
    before = contents(folder)
    analyse(folder, "--out", tmp_path / "study", "--subject", "../007", "--date", "2024-03-31")
    (copy,) = finished(tmp_path / "study")
    assert (record(copy).visit.subject, record(copy).visit.date) == ("../007", "2024-03-31")
    assert record(copy).words == record(folder).words and contents(folder) == before


def test_a_model_reaches_the_workers_and_a_new_one_scores_again(folder, tmp_path):
    model = made_up_model(NAMES[:4], 0, recipe=record(folder).recipe)
    (tmp_path / "model.onnx").write_bytes(model.content)
    assert "done before" not in analyse(folder, "--model", tmp_path / "model.onnx").stderr
    assert read_result(folder / "result.json").model.classes == model.info.classes
    assert pickle.loads(pickle.dumps(model)).predict([[1, 2, 3, 4]]).tolist() == model.predict([[1, 2, 3, 4]]).tolist()
    assert "done before" in analyse(folder, "--model", tmp_path / "model.onnx").stderr


def test_a_task_file_places_the_questions_and_is_kept(folder, tmp_path):
    (tmp_path / "tasks.csv").write_text("question,start,end\nweekend,0,5\nanimals,5,9\n")
    analyse(folder, "--tasks", tmp_path / "tasks.csv")
    (tmp_path / "tasks.csv").unlink()
    age(folder)
    analyse(folder)
    assert [(question.id, question.end_s) for question in record(folder).questions] == [("weekend", 5), ("animals", 9)]


def test_two_runs_at_once_share_the_work(command, tmp_path, short):
    for number in (1, 2):
        soundfile.write(tmp_path / f"P{number}.wav", short / number, 16000)
    arguments = ["analyse", *tmp_path.glob("*.wav"), "--whisper", "base.en", "--out", tmp_path / "out", "--workers"]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda workers: command("edge", *arguments, workers), (1, 2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["P1", "P2"]


def test_a_cluster_gives_the_same_interview(folder, spoken_file, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:
        analyse(spoken_file, "--roles", "patient", "--out", tmp_path / "far", "--scheduler", cluster.scheduler_address)
    assert record(tmp_path / "far" / "spoken") == record(folder)
