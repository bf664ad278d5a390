import csv
import io
import json
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from typer.testing import CliRunner

from edge.cli import app
from edge.scoring.predict import predict_table
from shared.features.catalogue import NAMES
from shared.model_file import Results
from shared.runtime.errors import InputError
from tests.edge.made_up_visit import FEATURES, RECIPE, linear_model, made_up_interview, store_visit
from tests.shared.made_up import made_up_confounded_model, made_up_score_model, made_up_screening_model

SMALL = {"classes": ("HC", "ND"), "features": ("a", "b", "c"), "weights": {"a": 1, "b": -0.5}, "recipe": None}


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return write


def test_the_command_agrees_with_plain_onnxruntime(command, table, tmp_path):
    (tmp_path / "model.onnx").write_bytes(linear_model(**SMALL).content)
    path = table("c,note,b,subject,a\n,x,10,007,11\n10,y,12.5,Zoë,9\n")
    done = command("edge", "predict", path, "--model", tmp_path / "model.onnx", encoding="utf-8")
    header, *rows = csv.reader(io.StringIO(done.stdout))
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    (expected,) = session.run(None, {"features": np.float32([[11, 10, np.nan], [9, 12.5, 10]])})
    assert (done.returncode, done.stderr, header) == (0, "", ["subject", "predicted", "p_HC", "p_ND", "withheld"])
    assert [row[:2] for row in rows] == [["007", "ND"], ["Zoë", "HC"]]
    np.testing.assert_array_equal(np.float32([row[2:4] for row in rows]), expected)


def test_it_equals_result_json(tmp_path):
    model = linear_model(weights=dict.fromkeys(NAMES, 0.01))
    features = {name: value + np.sin(number).item() for number, (name, value) in enumerate(FEATURES.items())}
    store_visit(tmp_path / "visit", made_up_interview(), model, features | {"companion_turns": np.nan})
    stored = json.loads((tmp_path / "visit" / "result.json").read_text())["probabilities"]
    predictions = predict_table(tmp_path / "visit" / "features.csv", model)
    assert (predictions.outputs.tolist(), predictions.cautions) == ([list(stored.values())], ())


def test_another_recipe_is_refused_unless_asked_for(tmp_path):
    store_visit(tmp_path / "visit", made_up_interview(), None)
    path, model = tmp_path / "visit" / "features.csv", linear_model(recipe=replace(RECIPE, whisper="small"))
    with pytest.raises(InputError, match="differ in: whisper"):
        predict_table(path, model)
    assert "recipe differs" in predict_table(path, model, any_recipe=True).cautions[0]


def test_a_missing_column_is_named(table):
    with pytest.raises(InputError, match="lacks column 'b'"):
        predict_table(table("subject,a,c\nx,1,2\n"), linear_model(**SMALL))


@pytest.mark.parametrize(
    ("changes", "text", "caution"),
    [
        ({"simulated": True}, "subject,a,b,c\nx,9,9,9\n", "SIMULATED: the model"),
        ({}, "subject,simulated,a,b,c\nx,true,9,9,9\n", "SIMULATED: the table"),
        ({"recipe": RECIPE}, "subject,a,b,c\nx,9,9,9\n", "The table has no recipe"),
        ({"results": Results(0.6, (0.4, 0.7), 0.5, 20)}, "subject,a,b,c\nx,9,9,9\n", "The model has not been"),
        ({}, "subject,a,b,c\nx,9,9,9\ny,90,90,90\n", "No score for 1 of 2"),
    ],
)
def test_cautions(table, changes, text, caution):
    (found,) = predict_table(table(text), linear_model(**SMALL | changes)).cautions
    assert found.startswith(caution)


def test_a_code_that_looks_like_a_formula_stays_text(table):
    assert "\n=" not in predict_table(table("subject,a,b,c\n=1+1,9,9,9\n"), linear_model(**SMALL)).to_csv()


def test_no_model_is_explained(table):
    with pytest.raises(InputError, match="--model"):
        CliRunner().invoke(app, ["predict", str(table("a\n1\n"))], catch_exceptions=False)


def predicted(path, model):
    return list(csv.DictReader(io.StringIO(predict_table(path, model).to_csv())))


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ("70,,-999,9,9", "Its a can't be a measurement"),
        ("70,,9,9,1e29", "Its c can't be a measurement"),
        ("70,,9,999,9", "Its b can't be a measurement"),
        ("70,,19470312,9,9", "Its a can't be a measurement"),
        ("70,,,,", "no measurements at all"),
        ("70,,,9,9", "much of the model's weight"),
        ("70,,90,90,90", "unlike the model's training data"),
        ("25,,9,9,9", "The age is unlike"),
        ("70,The audio is too noisy,9,9,9", "too noisy"),
    ],
)
def test_a_row_that_an_interview_would_be_refused_for_gets_no_class(table, cells, reason):
    text = f"subject,visit,date,age,failed_checks,a,b,c\nx,2,2024-03-31,{cells}\ny,1,,70,,9,9,9\n"
    refused, scored = predicted(table(text), linear_model(**SMALL))
    assert refused["predicted"] == "" and reason in list(refused.values())[-1]
    assert (refused["visit"], refused["date"]) == ("2", "2024-03-31")
    assert (scored["predicted"], scored["withheld"]) == ("HC", "")


def test_a_row_without_a_task_that_the_model_relies_on_gets_no_class(table):
    weights = {"animals_correct": 0.1, "patient_pause_length": 1}
    model = linear_model(features=tuple(weights), weights=weights, novelty=None)
    (row,) = predicted(table("subject,animals_correct,patient_pause_length\nx,,10\n"), model)
    assert (row["predicted"], row["withheld"]) == ("", "The model relies on a task that it lacks: animals.")


def test_estimates_screens_and_a_model_that_fails_across_sites(table):
    names = ("a", "b", "c")
    path = table("subject,a,b,c\nx,0,0,0\ny,-999,0,0\n")
    estimate, refused = predicted(path, made_up_score_model(names))
    assert float(estimate["low"]) < float(estimate["predicted"]) == 24 < float(estimate["high"])
    assert refused["predicted"] == refused["low"] == ""
    screened, refused = predicted(path, made_up_screening_model(names))
    assert float(screened["p_ND"]) >= 0.25 and (screened["screen"], refused["screen"]) == ("positive", "")
    assert {row["predicted"] for row in predicted(path, made_up_confounded_model(names))} == {""}


@pytest.mark.parametrize("own", [True, False])
def test_the_training_table_is_called_so(table, own):
    values = np.random.default_rng(0).normal(10, 2, (60, 30))
    values = values - values.mean(axis=0) + 10 if own else values
    names = tuple(f"f{number}" for number in range(30))
    model = linear_model(features=names, weights={"f0": 1}, recipe=None)
    text = "\n".join(",".join(map(str, row)) for row in [names, *values.round(3)])
    assert any("trained on these people" in caution for caution in predict_table(table(text), model).cautions) == own
