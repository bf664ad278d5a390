import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from shared.model_file import load_model
from shared.runtime.places import places
from trainer import cli, fit, read_table
from trainer.study import fitting, outputs


@pytest.fixture
def trainer(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["trainer", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_a_fresh_process_writes_the_same_model_quietly(command, table, saved, tmp_path):
    path, out = saved(table), tmp_path / "out"
    done = command("trainer", "fit", path, "--fold", 5, "--out", out)
    assert done.returncode == 0, done.stderr
    assert all(line.startswith(("Training", "Wrote")) for line in done.stderr.splitlines() if line)
    assert sorted(each.name for each in out.iterdir() if each.name != ".lock") == [
        "model.onnx",
        "predictions.csv",
        "report-files",
        "report.html",
        "results.json",
    ]
    assert (out / "model.onnx").read_bytes() == fit(read_table(path), fold=5).model.content
    assert 0.5 < json.loads((out / "results.json").read_text())["macro_f1"] <= 1


def test_with_no_table_it_trains_on_the_simulated_cohort_and_says_so(trainer, tmp_path):
    status, said, _ = trainer("fit", "--fold", 5, "--method", "dnn", "--out", tmp_path)
    info = load_model(tmp_path / "model.onnx").info
    assert status == 0 and "SIMULATED" in said
    assert info.simulated and info.recipe == read_table(fitting.DEMO_COHORT).recipe
    assert info.cohort.people == dict.fromkeys(("FMD", "HC", "MCI", "ND"), 12)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda table: table, ["--fold", 9], "from 1 to 5"),
        (lambda table: table, ["--fold", 0], "from 1 to 5"),
        (lambda table: table, ["--method", "forest"], "no method"),
        (lambda table: table, ["--label", "diagnosis"], "no column"),
        (lambda table: table, ["--workers", 0], "--workers"),
        (lambda table: table.take(np.arange(9)), [], "ND (4)"),
        (
            lambda table: replace(table, labels=np.r_[table.labels[:-1], ["ask Jo"]]),
            [],
            "fewer: the class on line 61 (1).",
        ),
        (lambda table: table, ["--target", "mmse"], "--target"),
        (lambda table: table, ["--caption", "dementia"], "--caption ND="),
        (lambda table: table, ["--caption", "AD=dementia"], "Choose from HC, ND"),
        (lambda table: table.take(table.labels == "HC"), [], "one class"),
        (lambda table: replace(table, values=np.ones((60, 12))), [], "No feature"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(trainer, table, saved, tmp_path, change, options, message):
    status, said, error = trainer("fit", saved(change(table)), *options, "--out", tmp_path / "out")
    assert (status, said, error.count("\n")) == (2, "", 1)
    assert message in error
    assert not (tmp_path / "out").exists()


def test_an_unusable_folder_is_refused_before_training(trainer, table, saved, tmp_path):
    assert trainer("fit", saved(table), "--out", saved(table) / "below")[0] == 2
    (tmp_path / "model.onnx").write_bytes(b"kept")
    assert "holds a model" in trainer("evaluate", saved(table), "--out", tmp_path)[2]


def test_earlier_results_are_set_aside(tmp_path):
    for content in (b"first", b"second", b"second"):
        outputs.write_outputs(tmp_path, {"model.onnx": content})
    assert (tmp_path / "model.onnx").read_bytes() == b"second"
    assert [path.read_bytes() for path in tmp_path.glob("earlier/*/*")] == [b"first"]


def test_a_studys_options_reach_it_and_leave_nothing_hidden(trainer, table, saved, tmp_path):
    path, out = saved(table), tmp_path / "out"
    quick = ("evaluate", path, "--methods", "logistic", "--repeats", 1, "--workers", 1, "--out", out)
    status, said, _ = trainer(*quick, "--positive", "nd", "--features", "f0*,f10", "--ignore", "f09", "--ignore", "f?8")
    assert status == 0 and "Screening for ND" in said
    assert json.loads((out / "results.json").read_text())["features"] == 9
    assert trainer(*quick)[0] == 0
    assert (
        not (out / "report-files" / "roc.svg").exists() and len(list(out.glob("earlier/*/report-files/roc.svg"))) == 1
    )
    assert [each.name for each in out.rglob(".*")] == [".lock"] and list(places()) == [out]


def test_a_run_that_dies_while_writing_leaves_codes_only_where_they_are_looked_for(tmp_path, monkeypatch):
    def killed(source, target):
        left.extend(path.relative_to(tmp_path / "out").parts[0] for path in (tmp_path / "out").rglob("*.csv"))
        raise KeyboardInterrupt

    left = []
    monkeypatch.setattr(outputs, "move", killed)
    with pytest.raises(KeyboardInterrupt):
        outputs.write_outputs(tmp_path / "out", {"predictions.csv": "subject\nP01\n"})
    assert left == [".unfinished"] and list(places()) == [tmp_path / "out"]
