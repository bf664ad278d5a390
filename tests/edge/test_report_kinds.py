"""What the report says for each kind of model, and of a person's course."""

from dataclasses import replace

from edge.report.timeline import timeline
from edge.report.transcript import sections
from edge.scoring.drivers import theme_of
from edge.scoring.score import score
from edge.scoring.summary import headline, summary
from edge.site.preferences import change_site
from shared.features.catalogue import NAMES
from shared.interview import Event
from shared.model_file import Retest
from tests.edge.made_up_visit import FEATURES, RECIPE, linear_model, made_up_interview, store_visit
from tests.edge.test_report import MODEL, TODAY, text_of, visit_on
from tests.shared.made_up import made_up_score_model, made_up_screening_model

TAKEN = {"features": ("patient_speech_rate", "patient_pauses", "animals_correct"), "recipe": RECIPE, "novelty": None}
RETESTED = linear_model(retest=Retest(14, (2.0,) * len(NAMES), (0.12,) * 4))


def test_captions_come_from_the_model(tmp_path):
    own = linear_model(("D", "ND"), captions={"D": "dementia"})
    text = text_of(store_visit(tmp_path / "a", TODAY, own))
    assert "D dementia" in text and "neurodegenerative" not in text


def test_long_names_are_never_cut(tmp_path):
    names = [f"Probable Alzheimer's disease, amnestic presentation, {stage}" for stage in ("mild", "moderate")]
    text = text_of(store_visit(tmp_path / "a", TODAY, linear_model(names)))
    assert "…" not in text and all(text.count(name) >= 7 for name in names)


def test_the_marks_agree_with_the_bars_under_any_case_mix():
    for heavy in MODEL.info.classes:
        change_site(case_mix={name: 0.7 if name == heavy else 0.1 for name in MODEL.info.classes})
        result = score(TODAY, FEATURES, MODEL)
        assert result.plausible == tuple(result.ranked)[: len(result.plausible)]


def test_a_screen_is_called_at_the_model_s_threshold_whatever_the_case_mix(tmp_path):
    model = made_up_screening_model(**TAKEN)
    before = score(TODAY, FEATURES, model)
    change_site(case_mix={"HC": 0.99, "ND": 0.01})
    after = score(TODAY, FEATURES, model)
    assert before.screen.positive == after.screen.positive == (before.probabilities["ND"] >= 0.25)
    assert round(after.screen.positive_predictive_value, 4) == round(0.009 / (0.009 + 0.99 * 0.4), 4)
    assert "a sensitivity of 90% (70% to 98%)" in text_of(store_visit(tmp_path / "a", TODAY, model))
    assert "Screen for ND" in summary(after)


def test_an_estimate_has_its_interval(tmp_path):
    model = made_up_score_model(**TAKEN)
    result = score(TODAY, FEATURES | {"patient_speech_rate": 1}, model)
    assert result.probabilities is None and not result.withheld
    assert headline(result) == "Estimated MMSE: 21.7 (90% interval 18.2 to 25.2)" and "RMSE 2.1" in summary(result)
    assert "Estimated MMSE 21 90% interval 17.5 to 24.5" in text_of(store_visit(tmp_path / "a", TODAY, model)).replace(
        "21.0", "21"
    )
    change_site(hide_scores=True)
    assert "17.5" not in text_of(store_visit(tmp_path / "b", TODAY, model)) and "17.5" not in summary(result)


def test_undated_and_corrected_visits_are_shown(tmp_path):
    store_visit(tmp_path / "a", visit_on(None), None)
    store_visit(tmp_path / "b", replace(visit_on("2026-01-05"), recipe=replace(RECIPE, transcript="corrected")), None)
    assert "Date not known 5 Jan 2026 corrected This visit" in text_of(store_visit(tmp_path / "c", TODAY, MODEL))
    assert "9 Mar 2026 This visit" in text_of(store_visit(tmp_path / "a", visit_on(None), None))


def test_the_course_has_one_model_s_scores_and_the_reach_of_chance(tmp_path):
    store_visit(tmp_path / "a", visit_on("2025-03-01", age=71), MODEL)
    store_visit(tmp_path / "b", visit_on("2025-09-01"), RETESTED, FEATURES | {"animals_correct": 10})
    report = store_visit(tmp_path / "c", TODAY, RETESTED)
    assert "ND probability \N{EN DASH} 33% 55%" in text_of(report) and "95% of 14 training people" in text_of(report)
    assert report.read_text("utf-8").count('<rect y="') == 10
    change_site(hide_scores=True)
    assert "probability" not in text_of(store_visit(tmp_path / "c", TODAY, RETESTED))


def test_a_skipped_question_keeps_its_words_and_everyone_s_number():
    log = tuple(Event("question", question.start_s, question.id) for question in TODAY.questions)
    second = TODAY.questions[1]
    skipped = replace(
        TODAY,
        log=(*log, Event("skip", second.end_s, second.id)),
        questions=tuple(question for question in TODAY.questions if question != second),
    )
    assert [(each.number, each.lines) for each in sections(skipped)] == [
        (each.number, each.lines) for each in sections(made_up_interview())
    ]
    assert sections(skipped)[1].skipped and [number for number, *_ in timeline(skipped).questions[:2]] == [1, 3]


def test_the_sound_of_the_voice_and_the_picture_are_not_put_down_to_grammar():
    themes = [theme_of(name) for name in ("patient_cpp", "patient_loudness_variation", "picture_units_rate")]
    assert themes == ["Pitch and voice quality", "Pitch and voice quality", "Describing the picture"]
