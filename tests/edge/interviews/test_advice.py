"""Each reason to withhold a score names a next step. Following it must lead to a score."""

from dataclasses import replace

import pytest

from edge import open_interview
from shared.features.catalogue import NAMES
from shared.model_file import Results
from shared.runtime.storage import write_record
from tests.edge.interviews.site import corrected_tsv, edge


@pytest.fixture
def follow(folder):
    def follow(reason, *command):
        (withheld,) = open_interview(folder).result.withheld
        assert reason in withheld and "--" not in withheld
        assert command[0] in withheld or "install" in withheld
        edge(command[0], folder, *command[1:])
        assert open_interview(folder).result.probabilities

    return follow


def test_give_the_age(folder, model_file, follow):
    model = model_file(features=(*NAMES, "age"), weights={"age": 0.01}, novelty=None)
    edge("analyse", folder, "--model", model)
    follow("age, which was not given", "mend", "--age", 70)
    edge("mend", folder, "--age", 7)
    follow("age, 7, is unlike", "mend", "--age", 71)


@pytest.fixture
def doubted(folder):
    interview = open_interview(folder).interview
    doubt = replace(interview.quality, role_doubt="two people answer")
    write_record(folder / "interview.json", replace(interview, quality=doubt))
    edge("mend", folder, "--age", 70)
    return folder


@pytest.mark.parametrize("option", [("--confirm-roles",), ("--swap", "patient,companion")])
def test_confirm_or_swap_the_roles(doubted, follow, option):
    follow("not clear who the patient is", "mend", *option)


def test_take_the_correction_back(folder, follow, tmp_path):
    edge("analyse", folder, "--transcript", corrected_tsv(folder, tmp_path / "t.tsv"))
    follow("was corrected", "mend", "--undo")


def test_correct_the_transcript(folder, model_file, settings, follow, tmp_path):
    edge("analyse", folder, "--model", model_file(recipe=replace(settings.recipe, transcript="corrected")))
    follow("learnt from corrected", "analyse", "--transcript", corrected_tsv(folder, tmp_path / "t.tsv"))


def test_give_the_tasks_times(folder, model_file, follow, tmp_path):
    edge("analyse", folder, "--model", model_file(weights={"memory_words": 0.01}))
    (tmp_path / "t.csv").write_text("question,start,end\nmemory,0,14\n")
    follow("lacks: the conversation", "analyse", "--tasks", tmp_path / "t.csv")


def test_measure_with_the_model_s_recipe(folder, model_file, follow):
    interview = open_interview(folder).interview
    write_record(folder / "interview.json", replace(interview, recipe=replace(interview.recipe, decoding="older")))
    edge("mend", folder, "--age", 70)
    follow("differs in its decoding", "analyse", "--model", model_file())


def test_install_a_model(folder, model_file, follow):
    for name in ("model.onnx", "result.json"):
        (folder / name).unlink()
    edge("analyse", folder)
    follow("No model is installed", "analyse", "--model", model_file())


def test_install_a_better_model(folder, model_file, follow):
    edge("analyse", folder, "--model", model_file(results=Results(0.4, (0.25, 0.55), 0.25, 60)))
    follow("beat guessing", "analyse", "--model", model_file())


@pytest.mark.parametrize(("names", "in_doubt"), [(("Ann", "Bo"), True), (("patient", "Wife"), False)])
def test_only_a_transcript_that_names_the_patient_settles_a_doubt(doubted, tmp_path, names, in_doubt):
    path = corrected_tsv(doubted, tmp_path / "t.tsv", "patient", names[0])
    path.write_text(path.read_text("utf-8").replace("companion", names[1]), "utf-8")
    edge("analyse", doubted, "--transcript", path)
    assert bool(open_interview(doubted).interview.quality.role_doubt) == in_doubt
