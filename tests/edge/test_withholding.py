import math
from dataclasses import replace

import pytest

from edge.scoring.score import score
from edge.scoring.withholding import recording_faults
from shared.features.catalogue import BY_NAME, NAMES
from shared.interview import Interview, Visit
from shared.model_file import Results, Spread
from tests.edge.made_up_visit import FEATURES, RECIPE, SCRIPT, linear_model, made_up_interview

INTERVIEW = made_up_interview()
MODEL = linear_model()


def only_reason(interview=INTERVIEW, features=FEATURES, model=MODEL):
    result = score(interview, features, model)
    assert (result.probabilities, result.predicted, result.plausible, result.drivers) == (None, None, (), ())
    (reason,) = result.withheld
    assert "\n" not in reason and ". " in reason  # the cause, then what to do
    return reason


def is_scored(interview=INTERVIEW, features=FEATURES, model=MODEL):
    result = score(interview, features, model)
    return result.withheld == () and result.probabilities is not None


def with_quality(**quality):
    return replace(INTERVIEW, quality=replace(INTERVIEW.quality, **quality))


@pytest.mark.parametrize(
    ("name", "fine", "bad", "words"),
    [
        ("clipped_share", 0.01, 0.011, "clipped: 1.1%"),
        ("snr_db", 10.0, 9.9, "too noisy: the patient is 9 dB"),
        ("lost_s", 0.049 * INTERVIEW.duration_s, 0.051 * INTERVIEW.duration_s, "was lost"),
        ("english_probability", 0.5, 0.49, "not seem to be English"),
        ("role_doubt", None, "two people answer at similar length", "who the patient is. Two people answer"),
    ],
)
def test_each_quality_limit(name, fine, bad, words):
    assert is_scored(with_quality(**{name: fine}))
    assert words in only_reason(with_quality(**{name: bad}))


def test_what_could_not_be_checked_is_no_fault():
    assert is_scored(with_quality(snr_db=None, english_probability=None))


def test_no_model():
    assert "No model is installed" in only_reason(model=None)


def test_silence_has_no_score():
    result = score(Interview(Visit("a"), RECIPE, 60.0), dict.fromkeys(NAMES, math.nan), MODEL)
    assert result.probabilities is None
    assert "No speech was heard from the patient" in result.withheld[0]


def test_little_speech_is_a_finding_and_never_a_reason_to_record_again():
    few, fewer = made_up_interview(talk="Yes, um, fine."), made_up_interview({}, "Yes.")
    assert is_scored(few) and "35 words" in score(few, FEATURES, MODEL).findings[0]
    assert "record again" not in only_reason(fewer).lower() and score(fewer, FEATURES, MODEL).findings
    assert recording_faults(few) == recording_faults(fewer) == []


def test_the_companion_s_speech_does_not_count():
    swapped = replace(INTERVIEW, words=tuple(replace(word, role="companion") for word in INTERVIEW.words))
    assert "No speech was heard" in only_reason(swapped)


def test_a_short_fluency_list_on_its_own_is_a_finding():
    animals = [prompt for prompt in SCRIPT.prompts if prompt.task == "animals"]
    assert recording_faults(made_up_interview({"animals": "Dog, cat, cow."}, prompts=animals)) == []


def test_only_a_task_that_the_model_relies_on_is_missed():
    def without(task):
        return made_up_interview(prompts=[prompt for prompt in SCRIPT.prompts if prompt.task != task])

    assert "lacks: the animal naming task." in only_reason(without("animals"))
    assert is_scored(without("letter"))


def test_a_fluency_task_that_was_cut_short():
    def lasting(timer_s):
        made = made_up_interview(prompts=[replace(each, timer_s=each.timer_s and timer_s) for each in SCRIPT.prompts])
        planned = {"animals": 60, "letter": 60}
        return replace(made, questions=tuple(replace(q, timer_s=planned.get(q.task)) for q in made.questions))

    assert "the animal naming task, which was stopped after 40 s" in only_reason(lasting(40.5))
    assert is_scored(lasting(56))


def test_measurements_that_the_model_leans_on_are_missing():
    assert "33% of the model's weight" in only_reason(features=FEATURES | {"patient_pause_length": math.nan})


def test_coming_alone_is_no_fault_if_others_did():
    model = linear_model(weights={"companion_turns": 1.0})
    usual = replace(model.info.novelty, expected=tuple("companion" not in name for name in NAMES))
    alone = {name: math.nan if "companion" in name else value for name, value in FEATURES.items()}
    assert is_scored(features=alone, model=linear_model(weights={"companion_turns": 1.0}, novelty=usual))


def test_features_unlike_the_training_data():
    assert "unlike the model's training data" in only_reason(features=dict.fromkeys(NAMES, 30.0))


@pytest.mark.parametrize(("age", "scored"), [(47, False), (48, True), (88, True), (89, False), (None, True)])
def test_age_unlike_the_training_data(age, scored):
    interview = made_up_interview(age=age)
    assert is_scored(interview) if scored else f"age, {age}, is unlike" in only_reason(interview)


def test_a_young_class_widens_the_ages():
    cohort = replace(MODEL.info.cohort, age_by_class={"FMD": Spread(50, 4), "HC": None})
    assert is_scored(made_up_interview(age=41), model=linear_model(cohort=cohort))


def test_a_model_that_takes_age_needs_it():
    model = linear_model(features=(*NAMES, "Age"), weights={"Age": 0.01, "animals_correct": 1})
    assert "patient's Age, which was not given" in only_reason(made_up_interview(age=None), model=model)


def test_an_interval_that_includes_chance():
    assert "beat guessing" in only_reason(model=linear_model(results=Results(0.4, (0.25, 0.55), 0.25, 60)))


def test_a_transcript_of_the_other_kind():
    corrected = replace(RECIPE, transcript="corrected")
    assert "This transcript was corrected" in only_reason(replace(INTERVIEW, recipe=corrected))
    assert "learnt from corrected" in only_reason(model=linear_model(recipe=corrected))
    assert is_scored(replace(INTERVIEW, recipe=corrected), model=linear_model(recipe=corrected))


@pytest.mark.parametrize(
    "change", [{"whisper": "x"}, {"decoding": "x"}, {"diariser": "x"}, {"script": "x"}, {"features": {"mfcc": 99}}]
)
def test_another_recipe_is_neither_scored_nor_compared(change):
    model = linear_model(recipe=replace(RECIPE, **change))
    assert "not measured as the model's training data was" in only_reason(model=model)
    assert score(INTERVIEW, FEATURES, model).groups == {}


def test_a_family_added_since_training_does_no_harm():
    fewer = {family: version for family, version in RECIPE.features.items() if family != "language"}
    taken = [name for name in NAMES if BY_NAME[name].family != "language"]
    assert is_scored(model=linear_model(features=taken, recipe=replace(RECIPE, features=fewer)))
    assert is_scored(model=linear_model(features=taken, recipe=replace(RECIPE, features=fewer | {"language": 0})))


def test_a_feature_that_this_release_lacks():
    assert "such as pen_pressure" in only_reason(model=linear_model(features=(*NAMES, "pen_pressure")))


def test_every_reason_is_given_and_the_measurements_stay():
    result = score(with_quality(clipped_share=0.2, snr_db=2.0, lost_s=60.0), FEATURES, MODEL)
    assert len(result.withheld) == 3
    assert set(result.groups["animals_correct"]) == set(MODEL.info.classes)


def test_a_model_that_learnt_sex_as_1_and_2():
    def taking_sex(mean):
        model = linear_model(features=(*NAMES, "Sex"))
        cohort = replace(model.info.cohort, overall=(*model.info.cohort.overall[:-1], Spread(mean, 0.5)))
        return linear_model(features=(*NAMES, "Sex"), cohort=cohort)

    assert "not known which is F" in only_reason(model=taking_sex(1.4))
    assert is_scored(model=taking_sex(0.4))
