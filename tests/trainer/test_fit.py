import json
from dataclasses import replace

import msgspec
import numpy as np
import onnx
import onnxruntime
import pytest

from shared.model_file.decision import is_novel
from shared.runtime.jobs import Compute
from trainer import fit
from trainer.data.dataset import Dataset
from trainer.report import page
from trainer.study.plan import cross_validation
from trainer.study.runner import Runner


def graph(result):
    return onnx.load_from_string(result.model.content).graph.SerializeToString()


def tested_in_fold_5(table):
    dataset = Dataset.of(table)
    people = dataset.rows.people[cross_validation(dataset, 0)[4].test]
    return np.isin(table.subjects, np.unique(table.subjects)[people])


tested_in_fold_5.__test__ = False


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_test_peoples_values_change_neither_graph_nor_weights(table, fold_fit, method):
    before = fold_fit if method == "default" else fit(table, method=method, fold=5)
    values, tested = table.values.copy(), tested_in_fold_5(table)
    values[tested] = 1000 * np.random.default_rng(0).normal(size=(12, 12))
    after = fit(replace(table, values=values, age=table.age + 20 * tested), method=method, fold=5)
    assert graph(after) == graph(before)
    unscored = replace(after.model.info, results=before.model.info.results, data_digest=table.digest)
    assert unscored == before.model.info
    assert after.summary.methods[method].brier != before.summary.methods[method].brier
    assert after.summary.false_alarms == 1


def test_the_score_is_the_exported_models_own(table, fold_fit):
    from sklearn.metrics import f1_score

    tested = table.take(tested_in_fold_5(table))
    predicted = np.array(fold_fit.model.info.classes)[fold_fit.model.predict(tested.values).argmax(axis=1)]
    assert fold_fit.summary.macro_f1 == pytest.approx(f1_score(tested.labels, predicted, average="macro"))
    assert fold_fit.model.info.results.paper.macro_f1 == fold_fit.summary.methods["paper"].macro_f1


def test_the_order_of_rows_and_columns_changes_nothing_but_the_seed_does(table, fold_fit):
    shuffled = replace(table, features=table.features[::-1], values=table.values[:, ::-1]).take(np.arange(60)[::-1])
    expected = fold_fit.model.predict(table.values)
    assert np.array_equal(fit(shuffled, fold=5).model.predict(table.values[:, ::-1]), expected)
    assert not np.allclose(fit(table, fold=5, seed=1).model.predict(table.values), expected)


def test_plain_onnxruntime_takes_raw_rows_however_wild(fold_fit):
    session = onnxruntime.InferenceSession(fold_fit.model.content)
    rows = np.repeat(np.float32([[np.nan], [np.inf], [-np.inf], [3e38], [0]]), 12, axis=1)
    (probabilities,) = session.run(None, {session.get_inputs()[0].name: rows})
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(5), abs=1e-5)
    assert is_novel(fold_fit.model.info, rows).tolist() == [True, True, True, True, False]


def test_without_a_fold_everyone_is_tested_and_then_learnt_from(table, made_up_table):
    result = fit(table)
    assert result.summary.tested == 60
    assert result.model.info.cohort.people == {"HC": 30, "ND": 30}
    assert result.model.info.results.beats_chance
    assert set(list(result.summary.importance)[:2]) == {"f00", "f01"}
    fresh = made_up_table(people=1000, seed=9)
    assert np.mean(result.model.predict(fresh.values).argmax(axis=1) == (fresh.labels == "ND")) > 0.78  # best: 0.86


def test_huge_tiny_constant_empty_and_rare_columns(made_up_table):
    table = made_up_table(visits=2)
    values = table.values.copy()
    values[:, 0] *= 1e30
    values[:, 1] *= 1e-20
    values[:, 2], values[:, 3], values[8:, 4], values[:, 5] = 7, np.nan, np.nan, 0
    values[:2, 5] = 123.456
    result = fit(replace(table, values=values), fold=1)
    assert result.summary.methods["default"].auc > 0.75
    assert result.model.info.importance[2:6] == (0, 0, 0, 0)
    assert result.model.info.cohort.overall[3:5] == (None, None)


def test_the_smallest_table_that_the_folds_allow(made_up_table):
    result = fit(made_up_table(people=10, signal=6), fold=1)
    assert result.model.info.thresholds == (0, 0)
    assert result.model.info.results.sensitivity == {"HC": None, "ND": None}
    assert not result.model.info.results.beats_chance
    assert "not shown to work" in page.files(result.summary, result.scatter)["report.html"]


def test_no_file_holds_a_subject_code_or_anyones_value(table, fold_fit):
    files = page.files(fold_fit.summary, fold_fit.scatter)
    assert b"code-" not in fold_fit.model.content + files["results.json"] + files["report.html"].encode()
    stored = [
        onnx.numpy_helper.to_array(each) for each in onnx.load_from_string(fold_fit.model.content).graph.initializer
    ]
    by_feature = np.concatenate([each.ravel() for each in stored if each.size == 12])
    assert len(by_feature) >= 24
    assert not np.isin(by_feature, table.values.astype(np.float32)).any()
    assert json.loads(files["results.json"])["macro_f1"] == fold_fit.model.info.results.macro_f1


def test_the_report_is_whole_marks_simulation_and_keeps_names_as_text(fold_fit):
    hostile = "<script>$x_{</script>"
    summary = replace(fold_fit.summary, simulated=True, importance={hostile: 1.0}, people={hostile: 30, "ND": 30})
    html = page.files(summary, fold_fit.scatter)["report.html"]
    assert "<script" not in html and "http" not in html.replace("http-equiv", "")
    assert html.count("data:image/svg+xml") == 4
    for words in ("SIMULATED", "Augmentation", "Age and sex alone", "Women", summary.data_digest, "fold 5"):
        assert words in html
    assert msgspec.to_builtins(summary)["format_version"] == 2


def test_threads_change_nothing(table, fold_fit):
    threaded = fit(table, fold=5, run=Runner(Compute(workers=2)))
    assert (threaded.model.content, threaded.summary) == (fold_fit.model.content, fold_fit.summary)
