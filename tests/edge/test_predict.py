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

SMALL = {"classes": ("HC", "ND"), "features": ("a", "b", "c"), "weights": {"a": 1, "b": -0.5}, "recipe": None}


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return write


def test_the_command_agrees_with_plain_onnxruntime(command, table, tmp_path):
    (tmp_path / "model.onnx").write_bytes(linear_model(**SMALL).content)
    path = table("c,note,b,subject,a\n9,x,,007,11\n10,y,12.5,Zoë,9\n")
    done = command("edge", "predict", path, "--model", tmp_path / "model.onnx", encoding="utf-8")
    header, *rows = csv.reader(io.StringIO(done.stdout))
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    (expected,) = session.run(None, {"features": np.float32([[11, np.nan, 9], [9, 12.5, 10]])})
    assert (done.returncode, done.stderr, header) == (0, "", ["subject", "predicted", "p_HC", "p_ND"])
    assert [row[:2] for row in rows] == [["007", "ND"], ["Zoë", "HC"]]
    np.testing.assert_array_equal(np.float32([row[2:] for row in rows]), expected)


def test_it_equals_result_json(tmp_path):
    model = linear_model(weights=dict.fromkeys(NAMES, 0.01))
    features = {name: value + np.sin(number).item() for number, (name, value) in enumerate(FEATURES.items())}
    store_visit(tmp_path / "visit", made_up_interview(), model, features | {"companion_turns": np.nan})
    stored = json.loads((tmp_path / "visit" / "result.json").read_text())["probabilities"]
    predictions = predict_table(tmp_path / "visit" / "features.csv", model)
    assert (predictions.probabilities.tolist(), predictions.cautions) == ([list(stored.values())], ())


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
        ({"results": Results(0.6, (0.4, 0.7), 0.5, 20)}, "subject,a,b,c\nx,9,9,9\n", "This model did no better"),
        ({}, "subject,a,b,c\nx,9,9,9\ny,90,90,90\n", "Row 2 of 2: unlike"),
        ({}, "subject,a,b,c\nx,,,\ny,9,9,9\n", "Row 1 of 2: no measurements"),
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
