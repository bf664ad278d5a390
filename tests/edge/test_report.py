import html
import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.interviews.visits import bring_in_step
from edge.report import page
from edge.report.fluency import fluency_lists
from edge.report.timeline import timeline
from edge.report.transcript import sections
from edge.report.visits import other_visits
from edge.report.wording import cautions, evidence, number
from edge.scoring.result import Driver
from edge.scoring.score import score
from edge.scoring.stored import StoredInterview
from edge.site.preferences import change_site
from shared.interview import Event, Interview, Question, Segment, Visit, Word
from shared.model_file import Score
from tests.edge.made_up_visit import FEATURES, RECIPE, SCRIPT, linear_model, made_up_interview, store_visit

MODEL = linear_model()
TODAY = made_up_interview()


def text_of(report):
    body = re.sub(r"(?s)<(style|script)>.*?</\1>", "", report.read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def visit_on(date, **visit):
    return made_up_interview(date=date, **visit)


def test_the_report_holds_the_result_and_its_grounds(tmp_path):
    text = text_of(store_visit(tmp_path / "a", made_up_interview(first_language="Urdu", hearing_problem=True), MODEL))
    for expected in (
        "Plausible classes ND or MCI",
        "ND neurodegenerative disorder 55% 25%",
        "This model 74% (61% to 83%) Age and sex alone 41% (30% to 52%)",
        "Naming animals +22 for Chiefly number of correct animals: 6 words, below the cohort's 10.",
        "Animals named 6 words FMD 12 HC 10.7 MCI 9.3 ND 8",
        "Research use only",
        "first language, which can slow speech",
        "A hearing problem",
        "What did you do last weekend?",
    ):
        assert expected in text
    assert "imulated" not in text


@pytest.mark.parametrize("model", [None, linear_model(recipe=replace(RECIPE, transcript="corrected"))])
def test_without_a_score_the_measurements_are_still_shown(tmp_path, model):
    text = text_of(store_visit(tmp_path / "a", TODAY, model))
    assert "No score" in text and "Animals named 6 words" in text and "What drove" not in text


def test_a_hidden_score_leaves_no_trace(tmp_path):
    change_site(hide_scores=True)
    other = linear_model(weights={"animals_correct": 0.7, "patient_speech_rate": 1})
    other = replace(other, content=MODEL.content)  # the page names a model by its hash
    first, second = (store_visit(tmp_path / name / "a", TODAY, model) for name, model in (("x", MODEL), ("y", other)))
    assert first.read_bytes() == second.read_bytes()
    assert "Score hidden" in text_of(first)


def test_a_report_is_drawn_again_from_its_folder_alone(tmp_path):
    report = store_visit(tmp_path / "a", TODAY, MODEL)
    assert page(tmp_path / "a") == report.read_text(encoding="utf-8")


def test_cautions_leave_the_score_standing():
    def cautions_of(interview=TODAY, model=MODEL):
        result = score(interview, FEATURES, model)
        assert result.probabilities
        return " ".join(cautions(interview, result))

    short = [replace(prompt, timer_s=30) if prompt.task == "letter" else prompt for prompt in SCRIPT.prompts]
    matched = replace(MODEL.info.results, age_and_sex=Score(0.8, (0.7, 0.9)))
    assert cautions_of(made_up_interview(first_language="english (UK)")) == ""
    assert "less than the usual minute" in cautions_of(made_up_interview(prompts=short))
    assert "1 question was skipped" in cautions_of(replace(TODAY, log=(Event("skip", 3, "gone"),)))
    assert "No age" in cautions_of(made_up_interview(age=None))
    assert "age and sex alone did as well" in cautions_of(model=linear_model(results=matched))
    assert "how its training data was measured" in cautions_of(model=linear_model(recipe=None))
    change_site(case_mix={"a": 0.5, "b": 0.5})
    assert "case mix was not used" in cautions_of()


def test_fluency_marks():
    animals, letter = fluency_lists(TODAY)
    assert [(entry.text, entry.verdict) for entry in animals.rows[0] if entry.verdict != "correct"] == [
        ("dog", "repeat"),
        ("table", "intrusion"),
    ]
    assert (animals.counts["correct"], list(animals.rows)) == (6, [0, 15, 30, 45])
    assert letter.counts == {"correct": 4, "repeat": 1, "intrusion": 1}


def test_the_transcript_marks_fillers_and_pauses():
    assert sections(TODAY)[0].lines[0].parts[:4] == (
        ("words", "Well,"),
        ("filler", "um,"),
        ("pause", "1.5 s"),
        ("words", "we"),
    )


times = st.lists(st.floats(0, 600), max_size=120).map(sorted)


@given(times, times, st.randoms(use_true_random=False))
def test_every_word_is_in_the_transcript_once_and_every_shape_on_the_timeline(starts, asked, random):
    words = [
        Word(f"{n}{random.choice(['', '', '.'])}", at, at + 0.3, random.choice(["patient"] * 20 + ["agent"]))
        for n, at in enumerate(starts)
    ]
    questions = tuple(Question("q", "conversation", at, at, at) for at in asked[:5])
    segments = tuple(Segment(word.start_s, word.end_s, word.role) for word in words)
    interview = Interview(Visit("a"), RECIPE, 601, tuple(words), segments, questions=questions)
    told = [(text, line.role) for section in sections(interview) for line in section.lines for _, text in line.parts]
    assert told == [(word.text, word.role) for word in words]
    drawn = timeline(interview)
    assert sum(lane.spoken_s for lane in drawn.lanes) == pytest.approx(0.3 * len(words))
    assert all(0 <= float(x) <= drawn.width for lane in drawn.lanes for x in re.findall(r"[MH]([^ MH]+)", lane.path))


def test_numbers_and_evidence_in_words():
    assert [number(x) for x in (1234.5, 17.0, 12.34, 1.234, 0.01234, float("nan"))] == (
        ["1,234", "17", "12.3", "1.23", "0.012", "\N{EN DASH}"]
    )
    assert evidence(Driver("", 0.1, "patient_long_pauses", 0.25, 0.1)).endswith(": 25%, above the cohort's 10%.")
    assert evidence(Driver("", 0.1, "letter_correct", None, 9)).endswith("could not be measured.")
    assert evidence(Driver("", 0.1, "companion_turns", None, 2)).count("no companion spoke") == 1


def test_earlier_visits_are_this_person_s_with_this_recipe(tmp_path):
    others = {
        "first": visit_on("2024-03-01", age=70, subject="p007"),
        "second": visit_on("2025-03-01T09:00:00+01:00", age=71, sex="female"),
        "later": visit_on("2027-01-01"),
        "undated": visit_on(None),
        "longer code": visit_on("2025-01-01", subject="P0070"),
        "other recipe": replace(visit_on("2025-06-01"), recipe=replace(RECIPE, whisper="small")),
        "other sex": visit_on("2025-07-01", sex="M"),
        "other age": visit_on("2025-08-01", age=55),
        "simulated": visit_on("2025-09-01", simulated=True),
        "damaged": visit_on("2025-10-01"),
        ".scratch": visit_on("2025-11-01"),
    }
    for name, interview in others.items():
        store_visit(tmp_path / name, interview, None)
    (tmp_path / "damaged" / "interview.json").write_text("{")
    (tmp_path / "notes.txt").write_text("not a folder")
    earlier = other_visits(StoredInterview(tmp_path / "today", TODAY, FEATURES, score(TODAY, FEATURES, None)))
    assert [stored.interview for stored in earlier.visits] == [others["undated"], others["first"], others["second"]]
    assert (earlier.other_recipe, earlier.other_person) == (1, 3)


def test_only_the_latest_four_are_shown(tmp_path):
    for day in range(1, 7):
        store_visit(tmp_path / str(9 - day), visit_on(f"2026-01-0{day}"), None, FEATURES | {"animals_correct": day})
    text = text_of(store_visit(tmp_path / "today", TODAY, MODEL))
    assert "Animals named words 3 4 5 6 6" in text and "Not shown: 2 older" in text


@pytest.mark.parametrize("change", ["mend", "delete"])
def test_a_wrongly_coded_visit_leaves_the_other_person_s_report(tmp_path, change):
    wrong = FEATURES | {"animals_correct": 31337}
    store_visit(tmp_path / "wrong", visit_on("2026-01-01"), None, wrong)
    first = store_visit(tmp_path / "first", TODAY, MODEL)
    second = store_visit(tmp_path / "second", made_up_interview(subject="P008"), MODEL)
    assert "31,337" in text_of(first)
    if change == "mend":
        store_visit(tmp_path / "wrong", visit_on("2026-01-01", subject="P008"), None, wrong)
    else:
        shutil.rmtree(tmp_path / "wrong")
    bring_in_step(tmp_path, {"P007", "P008"})
    assert ("31,337" in text_of(first), "31,337" in text_of(second)) == (False, change == "mend")


def test_drawing_the_whole_store_again_gives_each_report_its_own_visits(tmp_path):
    visits = [visit_on(f"2026-01-0{day}", subject=subject) for day in (1, 2) for subject in ("a", "b")]
    reports = [store_visit(tmp_path / str(number), visit, None) for number, visit in enumerate(visits)]
    before = [report.read_bytes() for report in reports]
    assert bring_in_step(tmp_path) == 4
    assert [report.read_bytes() for report in reports] == before and "This visit" in text_of(reports[3])


def test_a_stale_report_that_cannot_be_drawn_again_is_removed(tmp_path, caplog):
    report = store_visit(tmp_path / "a", TODAY, MODEL)
    (tmp_path / "a" / "features.csv").write_text("damaged")
    assert bring_in_step(tmp_path) == 0
    assert not report.exists() and "was removed" in caplog.text
