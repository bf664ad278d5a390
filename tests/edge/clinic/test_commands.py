"""`edge listen --input`, `edge demo`, `edge doctor`."""

import json
import os

import numpy as np
import pytest
from typer.testing import CliRunner

from edge.agent.doctor import check_disk, judge_speed
from edge.cli import app
from edge.interviews.recover import begin, recover
from edge.speech.audio.files import read_blocks
from edge.store import plan
from edge.store.folder import read_features, store
from shared.interview import Visit
from shared.runtime.errors import InputError, SetupError


def edge(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


@pytest.fixture(scope="module")
def listened(spoken_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("listened")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMVOICE_HOME", str(tmp_path_factory.mktemp("home")))
        printed = edge("listen", "--input", spoken_file, "--whisper", "base.en", "--out", out).stdout
    assert "patient: What did you do last weekend?" in printed
    assert "No score" in printed
    return out / "spoken"


def test_a_file_gives_what_analyse_gives(listened, spoken_file, tmp_path):
    edge("analyse", spoken_file, "--whisper", "base.en", "--out", tmp_path / "out")
    assert (listened / "features.csv").read_text() == (tmp_path / "out" / "spoken" / "features.csv").read_text()


def test_a_recovered_interview_equals_the_live_one_and_overwrites_nothing(listened, spoken_file, settings):
    claim, spool = begin(listened.parent, "spoken", Visit("spoken"), settings)
    for block in np.array_split(np.concatenate(list(read_blocks(spoken_file))), 77):
        spool.write(block)
    with pytest.raises(InputError, match="still being recorded"):
        recover(claim.folder)
    spool.close()
    claim.release()
    recover(claim.folder)
    assert claim.folder.name == "spoken-2"
    np.testing.assert_equal(read_features(claim.folder), read_features(listened))


def test_recover_removes_what_never_had_sound_and_goes_on_past_a_damaged_plan(settings):
    claims = [begin(store(), name, Visit("P1"), settings)[0] for name in ("damaged", "empty")]
    (claims[0].folder / plan.STREAM).write_bytes(b"something")
    (claims[0].folder / plan.PLAN).write_text("{")
    for claim in claims:
        claim.release()
    with pytest.raises(SetupError, match="edge recover"):
        check_disk(store())
    done = CliRunner().invoke(app, ["recover"])
    assert done.exit_code == 2
    assert "plan.json is damaged" in done.stderr
    assert [folder.name for folder in store().iterdir()] == ["damaged"]


@pytest.mark.parametrize("content", [None, b"", b"not sound" * 100])
def test_a_bad_file_leaves_nothing(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.wav"):
        edge("listen", "--input", tmp_path / "bad.wav", "--whisper", "base.en", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("consent", [[], ["--consented", "interviewer"], ["--consented", "patient,dog"]])
def test_nothing_is_recorded_without_a_record_of_consent(tmp_path, consent):
    with pytest.raises(InputError, match="--consented patient,interviewer"):
        edge("listen", "--no-agent", "--whisper", "base.en", "--out", tmp_path / "out", *consent)
    assert not (tmp_path / "out").exists()


def test_the_demo_is_scored_marked_and_kept_apart(home):
    done = edge("demo")
    assert "SIMULATED" in done.stdout
    assert "SIMULATED" in done.stderr
    result = json.loads((home / "demo" / "simulated" / "result.json").read_text())
    assert sum(result["probabilities"].values()) == pytest.approx(1)
    assert not store().exists()


def test_doctor_checks_each_part(room, command):
    done = command("edge", "doctor", "--whisper", "base.en", "--microphone", "desk", env=os.environ | room.environment)
    verdicts = [line.split()[:2] for line in done.stdout.splitlines()]
    assert verdicts[:4] == [["ok", part] for part in ("Microphone", "Loudspeaker", "Disk", "Models")]
    assert "the microphone heard it" in done.stdout
    assert "A minute of speech takes" in done.stdout
    assert done.returncode == (verdicts[4] == ["MEND", "Speed"])


def test_doctor_says_how_to_mend(room, command, tmp_path):
    room.unplug()
    done = command("edge", "doctor", "--model", tmp_path / "none.onnx", env=os.environ | room.environment)
    assert done.returncode == 1
    assert "MEND  Microphone   No microphone was found. Plug one in" in done.stdout
    assert "edge models list" in done.stdout
    with pytest.raises(SetupError, match="smaller Whisper"):
        judge_speed(1.5)
