from dataclasses import replace

import numpy as np
import pytest

from shared.runtime.errors import InputError
from trainer import evaluate
from trainer.data.dataset import Dataset
from trainer.methods.registry import METHODS
from trainer.report import page, words
from trainer.study import plan, trial
from trainer.study.runner import Runner


def test_on_noise_every_method_is_at_chance_though_each_persons_visits_are_alike(made_up_table):
    rng = np.random.default_rng(0)
    table = made_up_table(signal=0, visits=3, age=np.repeat(rng.normal(70, 5, 60), 3))
    result = evaluate(replace(table, features=(*table.features[:-1], "mfcc_1")), repeats=1)
    assert list(result.summary.methods) == [
        name for name, method in METHODS.items() if method.for_classes and name not in ("site", "default-one-room")
    ]
    for name, score in result.summary.methods.items():
        assert score.interval[0] < 0.5, name
    assert np.mean([score.macro_f1 for score in result.summary.methods.values()]) == pytest.approx(0.5, abs=0.1)
    assert "not shown to work" in page.files(result.summary, result.scatter)["report.html"]


def test_a_methods_score_does_not_depend_on_its_company(table):
    alone, together = (
        evaluate(table, methods=names, repeats=1).summary for names in (["dnn"], ["smote", "svm", "dnn"])
    )
    assert alone.methods["dnn"] == together.methods["dnn"]


def test_permutations_sites_and_confounds(made_up_table):
    table = made_up_table(signal=3, site=np.repeat(["north", "south", "west"], 20), age=60 + 15.0 * (np.arange(60) % 2))
    result = evaluate(table, methods=["logistic", "age-sex"], repeats=2, people=40, permutations=19)
    summary = result.summary
    assert summary.tested == 40
    assert summary.permutation.p == 0.05
    assert np.mean(summary.permutation.shuffled) == pytest.approx(0.5, abs=0.07)
    assert {site: group.people for site, group in summary.sites.by_site.items()} == dict.fromkeys(table.site, 20)
    assert summary.differences[0].difference == pytest.approx(summary.macro_f1 - 1)
    assert "age and sex alone scored 100.0" in words.for_terminal(summary)
    assert "At a new site" in page.files(summary, result.scatter)["report.html"]


def test_someone_seen_at_two_sites_is_never_on_both_sides(made_up_table):
    site = np.repeat(["north", "south"], 60)
    site[0] = "south"
    dataset = Dataset.of(made_up_table(visits=2, site=site))
    splits, skipped = plan.leave_sites_out(dataset, 0)
    assert len(splits) == 2 and not skipped
    for split in splits:
        assert not set(dataset.rows.people[split.train]) & set(dataset.rows.people[split.test])


def test_a_site_that_holds_a_whole_class_is_not_tested(made_up_table):
    table = made_up_table()
    summary = evaluate(replace(table, site=table.labels), methods=["logistic"], repeats=1).summary
    assert summary.sites.skipped == ["HC", "ND"]


def test_an_interrupted_run_resumes_with_the_same_result(table, tmp_path, monkeypatch):
    real, calls = trial.run_trial, []

    def interrupted_once(job, *how):
        calls.append(job.seed)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return real(job, *how)

    options = {"methods": ["noise", "logistic"], "repeats": 1}
    expected = evaluate(table, **options).summary
    monkeypatch.setattr(trial, "run_trial", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        evaluate(table, **options, run=Runner(folder=tmp_path / "kept"))
    damaged = next((tmp_path / "kept").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert evaluate(table, **options, run=Runner(folder=tmp_path / "kept")).summary == expected
    assert len(calls) == 4 + 3
    evaluate(replace(table, values=table.values + 1), **options, run=Runner(folder=tmp_path / "kept"))
    assert len(calls) == 4 + 3 + 5


def test_a_table_past_the_limit_is_refused(made_up_table):
    with pytest.raises(InputError, match="up to 50,000 rows"):
        evaluate(made_up_table(people=50_002))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeats": 0}, "`repeats=`"),
        ({"people": 4}, "10 or more"),
        ({"people": 80}, "which has 30"),
        ({"permutations": -1}, "`permutations=`"),
        ({"methods": ["magic"]}, "no method 'magic'"),
        ({"methods": ["default-no-mfcc"]}, "nothing for"),
        ({"seed": -1}, "`seed=`"),
    ],
)
def test_wrong_options_are_refused(table, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(table, **options)
