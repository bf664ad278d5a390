import shutil

import pytest
import soundfile

from edge import open_interview
from edge.store.folder import finished
from tests.edge.interviews.site import assert_files_agree, edge
from tests.edge.test_report import text_of


@pytest.fixture(scope="module")
def first_run(recording, model_file, tmp_path_factory):
    root, (audio, rate) = tmp_path_factory.mktemp("tasks"), soundfile.read(recording)
    (root / "in").mkdir()
    voice = audio.sum(axis=1)
    for name, part in {"2024-03-31_cookie": voice[: 15 * rate], "2024-03-31_letter": voice[15 * rate :]}.items():
        soundfile.write(root / "in" / f"P01_{name}.wav", part, rate)
    model = model_file(weights={"picture_units": 0.01})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMVOICE_HOME", str(root / "home"))
        done = edge(
            "analyse", root / "in", "--model", model, "--roles", "patient", "--out", root / "out", "--workers", 1
        )
    return done.stdout, root / "out"


@pytest.fixture
def parts(first_run, tmp_path):
    return finished(shutil.copytree(first_run[1], tmp_path / "out"))


def test_the_files_of_one_visit_have_one_score_and_one_report(first_run, parts):
    picture, letter = map(assert_files_agree, parts)
    assert letter.result == picture.result and letter.result.probabilities and "No score" not in first_run[0]
    first, second = (text_of(part / "report.html") for part in parts)
    assert first == second and "The 2 files of this visit" in first and "no earlier visit" in first


def test_a_file_that_is_moved_to_another_visit_leaves_the_score(parts):
    edge("mend", parts[1], "--date", "2023-03-31")
    picture, letter = map(assert_files_agree, parts)
    assert "lacks: the picture" in letter.result.withheld[0] and picture.result.probabilities
    assert "31 Mar 2023 This visit" in text_of(parts[0] / "report.html")
    edge("mend", parts[1], "--undo")
    assert open_interview(parts[0]).result == open_interview(parts[1]).result


def test_a_changed_case_mix_reaches_stored_reports(parts, folder):
    edge("site", "--case-mix", "FMD=70, HC=10, MCI=10, ND=10", "--out", parts[0].parent)
    for each in (*parts, folder):
        result = assert_files_agree(each).result
        assert (result.case_mix_from, result.case_mix["FMD"]) == ("site", 0.7) and (
            each / "result.earlier-1.json"
        ).exists()
