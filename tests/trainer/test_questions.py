"""A study's questions, put to logistic regression, which takes no time to train."""

import csv
import io
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from shared.features.catalogue import BY_NAME, NAMES
from shared.runtime.errors import InputError
from shared.runtime.storage import as_json
from shared.table import Table
from shared.table.flow import Step
from trainer import evaluate
from trainer.data.families import choose_features
from trainer.report import page, words
from trainer.study.summary import Summary

QUICK = {"methods": ["logistic"], "repeats": 1}


def column(study, name):
    return np.array([line[name] for line in study.predictions])


def described(table, **columns):
    return replace(table, descriptions={name: np.asarray(cells).astype(str) for name, cells in columns.items()})


def test_who_was_wrong_follows_the_tables_rows_and_adds_up_to_the_score(made_up_table):
    table = described(made_up_table(visits=2), visit=np.arange(120) % 2 + 1).take(np.arange(120)[::-1])
    table = replace(table, codes=np.char.upper(table.subjects))
    study = evaluate(table, methods=["logistic"], repeats=2)
    assert list(study.predictions[0])[:7] == ["subject", "visit", "date", "site", "repeat", "fold", "label"]
    assert column(study, "subject").tolist() == 2 * table.codes.tolist()
    assert column(study, "visit")[:120].tolist() == table.text("visit").tolist()
    assert len({(line["subject"], line["repeat"], line["fold"]) for line in study.predictions}) == 120
    assert f1_score(table.labels, column(study, "predicted")[:120], average="macro") == pytest.approx(
        study.summary.methods["logistic"].by_repeat[0]
    )


def test_a_screen_reaches_its_sensitivity_on_people_who_did_not_set_it(made_up_table):
    table = made_up_table(300, signal=1)
    study = evaluate(table, **QUICK, positive=["nd"], sensitivity=0.95, prevalence=0.1)
    screen, ill, called = study.summary.screening, table.labels == "ND", column(study, "screen") == "positive"
    hits, clears = called[ill].mean(), 1 - called[~ill].mean()
    assert (screen.sensitivity.value, screen.specificity.value) == pytest.approx((hits, clears))
    assert hits == pytest.approx(0.95, abs=0.03) and clears > 0.2
    assert screen.ppv.value == pytest.approx(0.1 * hits / (0.1 * hits + 0.9 * (1 - clears)))
    assert screen.auc.value == pytest.approx(roc_auc_score(ill, column(study, "p_ND")), abs=0.002)
    at = screen.decision_curve["risk_threshold"].index(0.11)
    referred = column(study, "p_ND") / 9 >= 0.11 / 0.89 * column(study, "p_HC")
    benefit = 0.1 * referred[ill].mean() - 0.9 * referred[~ill].mean() * 0.11 / 0.89
    assert screen.decision_curve["model"][at] == pytest.approx(benefit, abs=1e-4)
    assert study.summary.people_needed[1].in_a_new_test == 730  # Buderer: 1.96² x 0.95 x 0.05 / 0.05² / 0.1


@pytest.mark.parametrize(("signal", "verdict"), [(2, "Speech adds to moca"), (0, "not shown to add")])
def test_speech_beside_a_score_that_some_people_lack(made_up_table, signal, verdict):
    table = made_up_table(160, signal=signal)
    moca = (26 - 3 * (table.labels == "ND") + 3 * np.random.default_rng(1).normal(size=160)).round().astype(str)
    moca[:20] = ""
    summary = evaluate(described(table, MoCA=moca), **QUICK, compare="moca").summary
    assert {group.people for group in summary.comparison.methods.values()} == {140}
    assert summary.comparison.auc["score-alone"] == pytest.approx(0.76, abs=0.07)
    assert summary.comparison.auc["score-and-speech"] > summary.comparison.auc["score-alone"] - 0.05
    assert verdict in words.for_terminal(summary)


def test_a_compared_score_is_no_part_of_speech(table):
    assert evaluate(table, **QUICK, compare="F00").summary.features == 11


def test_a_breakdown_by_text_and_by_numbers_names_no_small_group(table):
    language = ["English"] * 30 + ["urdu", "Urdu", "Urdu"] * 8 + ["Manx"] + [""] * 5
    table = described(table, language=language, years=np.arange(60))
    groups = evaluate(table, **QUICK, by=["language", "years"]).summary.groups
    assert {name: group.people for name, group in groups.items() if ":" in name} == {
        "language: not given": 5,
        "language: English": 30,
        "language: Urdu": 24,
        "years: under 30": 30,
        "years: 30 and over": 30,
    }


def test_a_given_split_learns_from_its_train_people_alone(table):
    held_out = np.arange(60) >= 40
    given = replace(table, held_out=held_out)
    scored = evaluate(given, methods=["logistic"])
    assert (scored.summary.tested, set(column(scored, "fold"))) == (20, {"test"})
    blind = evaluate(replace(given, labels=np.where(held_out, "", table.labels)), **QUICK)
    assert blind.summary.tested == 40 and "of the train people" in blind.summary.design
    assert column(blind, "label")[40:].tolist() == [""] * 20
    assert column(blind, "p_ND")[40:] == pytest.approx(column(scored, "p_ND"))
    half = evaluate(replace(given, labels=np.where(np.arange(60) >= 50, "", table.labels)), methods=["logistic"])
    assert half.summary.tested == 10 and column(half, "p_ND") == pytest.approx(column(scored, "p_ND"))


def test_features_are_chosen_by_family_task_and_pattern():
    table = Table(np.array(["a"]), np.array(["x"]), NAMES, np.ones((1, len(NAMES))))
    kept = choose_features(table, ["MFCC", "animals-task", "patient_pause*"], ["companion_*"]).features
    assert "animals_correct" in kept and "patient_pauses" in kept
    assert not any(name.startswith(("companion", "letter")) for name in kept)
    assert "mfcc" not in {BY_NAME[name].family for name in choose_features(table, ignore=["mfcc"]).features}
    assert (
        choose_features(described(table, language=["Urdu"]), ignore=["language"]).features
        == choose_features(table).features
    )
    with pytest.raises(InputError, match=r"`features=mfccs`.*mfcc, "):
        choose_features(table, ["mfccs"])


def test_the_family_that_matters_is_the_one_that_is_missed(made_up_table):
    names = tuple(f"{family}_{number}" for family in ("pause", "pitch", "word") for number in range(4))
    summary = evaluate(replace(made_up_table(100, signal=2.5), features=names), **QUICK, leave_out=True).summary
    assert [name for name, each in summary.left_out.items() if each.change.interval[1] < 0] == ["pause"]
    assert [each.features for each in summary.left_out.values()] == [4, 4, 4]


def test_more_people_help_and_the_number_needed_gives_the_margin(made_up_table):
    summary = evaluate(made_up_table(100, signal=1.2), **QUICK, learning_curve=True, margin=4).summary
    assert list(summary.learning_curve) == [16, 32, 48, 64, 80]
    assert summary.learning_curve[16].macro_f1 < summary.learning_curve[80].macro_f1 == summary.macro_f1
    low, high = evaluate(made_up_table(summary.people_needed[0].cross_validated, signal=1.2), **QUICK).summary.interval
    assert (high - low) / 2 == pytest.approx(0.04, abs=0.006)


def test_every_table_and_plot_is_a_file_and_only_the_predictions_hold_codes(table):
    flow = Step("Recorded", 64, 66), Step("no diagnosis", 3, 5), Step("In the table", 61, 61)
    table = replace(described(table, MMSE=np.arange(60) % 10 + 20), flow=flow, simulated=True)
    study = evaluate(table, **QUICK, positive=["ND"], compare="MMSE", learning_curve=True)
    files = page.files(study.summary, study.scatter, study.predictions)
    assert [name for name, content in files.items() if "code-" in str(content)] == ["predictions.csv"]
    assert files["report.html"].count("<img") == sum(name.endswith(".svg") for name in files) == 6
    assert all("simulated" in str(content).lower() for content in files.values())
    lines = {line[0]: line[1:4] for line in csv.reader(io.StringIO(files["report-files/table1.csv"]))}
    assert lines["People"] == ["60", "30", "30"]
    assert lines["MMSE, mean (SD)"] == ["24.5 (2.9)", "24.0 (2.8)", "25.0 (2.8)"]
    assert [step[1] for step in study.summary.flow] == [64, 3, 1, 60, 60]
    assert as_json(msgspec.json.decode(files["results.json"], type=Summary)) == files["results.json"]
    assert len(words.for_terminal(study.summary).splitlines()) < 8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": ["AD"]}, "Choose from HC, ND"),
        ({"positive": ["HC", "ND"]}, "every class"),
        ({"positive": ["ND"], "sensitivity": 90}, "such as 0.9"),
        ({"positive": ["ND"], "prevalence": 0}, "between 0 and 1"),
        ({"sensitivity": 0.9}, "`positive=`"),
        ({"compare": "moca"}, "no column 'moca'"),
        ({"compare": "rare"}, "5 people of each class"),
        ({"by": ["note"]}, "No 5 people"),
        ({"leave_out": True}, "families"),
        ({"margin": 0.05}, "points"),
        ({"ignore": ["*"]}, "no feature"),
    ],
)
def test_a_wrong_question_is_refused_before_any_training(table, options, message):
    table = described(table, rare=["25"] * 6 + [""] * 54, note=[f"Mrs {number}" for number in range(60)])
    with pytest.raises(InputError, match=message) as refused:
        evaluate(table, **options, run=pytest.fail)
    assert "Mrs" not in str(refused.value)
