"""Numbers, dates and findings in the words that the report uses."""

import math

from edge.scoring.result import Driver, Result
from edge.scoring.sound_faults import has_short_fluency
from edge.site.preferences import read_site
from shared.features.catalogue import BY_NAME
from shared.interview import MIN_PAUSE_S, Interview, Visit
from shared.model_file.results import Figure
from shared.table.describing import tidy_sex

ROLES = {"patient": "Patient", "companion": "Companion", "agent": "Interviewer", "other": "Other"}
SEXES = {"F": "Female", "M": "Male", "": "\N{EN DASH}"}
UNITS = {"s": "seconds"}
MOST_DRIVERS = 5
SMALLEST_EFFECT = 0.01
WITHOUT_READING = {
    "mfcc": "tone of the recording",
    "word_vector": "subject matter of the patient's words",
    "word_embedding": "meaning of the patient's words",
    "sound_embedding": "sound of the patient's speech",
}


def number(value: float | None) -> str:
    """As many digits as a speech measurement deserves."""
    if value is None or not math.isfinite(value):
        return "\N{EN DASH}"
    if abs(value) >= 100 or value == round(value):
        return f"{round(value):,}"
    return f"{value:.1f}" if abs(value) >= 2 else f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.2g}"


def clock(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes}:{seconds:02}"


def day(visit: Visit) -> str:
    time = visit.time
    return f"{time.day} {time:%b %Y}" if time else "Date not known"


def sex(visit: Visit) -> str:
    return SEXES.get(tidy_sex(visit.sex or ""), visit.sex or "")


def share(figure: Figure) -> str:
    return f"{figure.value:.0%} ({figure.interval[0]:.0%} to {figure.interval[1]:.0%})"


def notable(result: Result) -> list[Driver]:
    scale = result.estimate.high - result.estimate.low if result.estimate else 1
    return [driver for driver in result.drivers[:MOST_DRIVERS] if abs(driver.effect) > SMALLEST_EFFECT * scale]


def evidence(driver: Driver) -> str:
    """The feature that did most within a theme, with the patient's value and the cohort's."""
    feature, value, usual = BY_NAME.get(driver.feature), driver.value, driver.usual
    if feature and feature.speaker == "companion" and value is None:
        return "Chiefly what could not be measured, because no companion spoke, or said too little."
    if feature and feature.family in WITHOUT_READING and value is not None:
        return f"Chiefly the overall {WITHOUT_READING[feature.family]}, which has no direct clinical reading."
    meaning, unit = (feature.meaning, feature.unit) if feature else (driver.feature, "")
    chiefly = f"Chiefly {meaning[0].lower()}{meaning[1:].replace(': ', ', ')}"
    if value is None or usual is None:
        return f"{chiefly}: {'could not be measured' if value is None else number(value)}."
    if unit == "0 or 1":
        return f"{meaning}: {'yes' if value else 'no'} (yes for {usual:.0%} of the cohort)."
    side = "above" if value > usual else "below"
    if unit == "share":
        return f"{chiefly}: {value:.0%}, {side} the cohort's {usual:.0%}."
    unit = "" if unit in ("", "count", "ratio", "cosine") or unit.startswith("0") else f" {unit}"
    return f"{chiefly}: {number(value)}{unit}, {side} the cohort's {number(usual)}."


def cautions(interview: Interview, result: Result) -> list[str]:
    """What a reader should weigh, although it is no reason to withhold the score."""
    visit, model, lost_s = interview.visit, result.model, interview.quality.lost_s
    language = (visit.first_language or "").strip()
    other_language = language and not language.casefold().startswith(("eng", "en-")) and language.casefold() != "en"
    skipped = {event.question for event in interview.log if event.kind == "skip"}
    skipped -= {question.id for question in interview.questions}
    found: dict[str, object] = {
        "English is not the patient's first language, which can slow speech and lower fluency.": other_language,
        "A hearing problem was noted, which can delay answers.": visit.hearing_problem,
        "A speech problem was noted, which can change pauses, pace and voice.": visit.speech_problem,
        f"{len(skipped)} question{' was' if len(skipped) == 1 else 's were'} skipped.": skipped,
        "A fluency task ran for less than the usual minute, which lowers its count.": has_short_fluency(interview),
        f"{lost_s:.1f} s of sound was lost, which is not counted as a pause.": lost_s >= MIN_PAUSE_S,
    }
    if result.score and model:
        results, errors = model.results, model.target and model.target.errors
        found |= {
            "No age was given, so it could not be checked against the training data.": visit.age is None and model.age,
            "The model does not say how its training data was measured.": not model.recipe_known,
            "In testing, age and sex alone did as well as this model.": (
                results and results.age_and_sex and results.age_and_sex.macro_f1 >= results.macro_f1
            ),
            "In testing, age alone did as well as this model.": (
                errors and errors.age_rmse and errors.age_rmse <= errors.rmse.value
            ),
            "This site's case mix was not used: it names other classes than this model's.": (
                result.case_mix_from == "model" and read_site().case_mix
            ),
        }
    return [caution for caution, applies in found.items() if applies]
