"""When a score would mislead, and so is withheld. Each reason says what to do. docs/report.md explains the limits."""

from collections.abc import Iterator, Mapping

from edge.scoring.limits import BEYOND_ROOMS, MOST_RELIANCE_MISSING, missing_reliance, recipe_differences, usual_ages
from edge.scoring.sound_faults import TASK_NAMES, short_task_faults, sound_faults
from edge.scoring.speaker_faults import speaker_faults, too_little_to_score
from shared.features.catalogue import BY_NAME
from shared.interview import Interview
from shared.interview.recipe import Recipe
from shared.model_file import VISIT_FEATURES, Model, ModelInfo
from shared.model_file.decision import is_novel, novelty_cause
from shared.model_file.standing import why_no_score

RECIPE_PARTS = {
    "features": "feature versions",
    "whisper": "Whisper model",
    "decoding": "decoding settings",
    "diariser": "diariser",
    "script": "question script",
    "language": "language",
    "voice_model": "voice model",
    "answer_ending": "way of ending answers",
}
NO_MODEL = (
    "No model is installed, so the interview was measured but not scored. "
    "Install one with `edge models import`, then score it again with `edge analyse` or from the list of visits."
)
MODEL_GONE = (
    "The model that scored this interview is no longer installed, and its score is kept as an earlier result. "
    "Install a model with `edge models import`, then score it again with `edge analyse`."
)


def reasons(interview: Interview, values: Mapping[str, float], model: Model | None) -> list[str]:
    """Every reason not to score. `values` are the measurements, with age, sex and education."""
    found = [*recording_faults(interview), *too_little_to_score(interview)]
    if model is None:
        return [*found, NO_MODEL]
    info = model.info
    found += mismatches(interview.recipe, info)
    found += _missing_tasks(interview, info)
    if not found:  # any fault above makes the measurements odd, and is the better explanation
        found += _odd_measurements(values, info)
    found += _odd_age(interview.visit.age, info)
    return found + [why for why in [why_no_score(info)] if why]


def recording_faults(interview: Interview) -> list[str]:
    """The reasons that hold whichever model is used."""
    return [*speaker_faults(interview), *sound_faults(interview)]


def mismatches(recipe: Recipe, info: ModelInfo) -> list[str]:
    """Why measurements made with `recipe` are not the ones that the model learnt from."""
    found = []
    if unknown := [name for name in info.features if name not in BY_NAME and name.lower() not in VISIT_FEATURES]:
        found.append(
            f"The model needs features that this release does not measure, such as {unknown[0]}. "
            "Measure its cohort again with `edge cohort`, and retrain it with `trainer fit`."
        )
    sexes = [spread for name, spread in zip(info.features, info.cohort.overall, strict=True) if name.lower() == "sex"]
    if any(spread and 1 < spread.mean <= 2 for spread in sexes):
        found.append(
            "The model learnt sex as a site's own numbers, so it is not known which is F. "
            "Write F and M in its table, and train it again with `trainer fit`."
        )
    differences = recipe_differences(info, recipe)
    if parts := [RECIPE_PARTS[part] for part in differences if part in RECIPE_PARTS]:
        found.append(
            f"The interview was not measured as the model's training data was: it differs in its {', '.join(parts)}. "
            "Measure it again with `edge analyse`, naming this model, or use a model trained with its recipe."
        )
    if "transcript" in differences:
        found.append(
            "This transcript was corrected, but the model learnt from Whisper's own. "
            "Take the correction back with Undo in Mend or `edge mend`, or use a model trained on corrected ones."
            if recipe.transcript == "corrected"
            else "The model learnt from corrected transcripts, but this one is Whisper's own. "
            "Export it with `edge transcript`, correct it, and bring it back with `edge analyse`."
        )
    return found


def _missing_tasks(interview: Interview, info: ModelInfo) -> Iterator[str]:
    used = [name for name, share in zip(info.features, info.importance, strict=True) if share and name in BY_NAME]
    needed = {task for name in used for task in BY_NAME[name].tasks}
    lacking = needed - {question.task for question in interview.questions}
    if names := ", ".join(TASK_NAMES[task] for task in sorted(lacking)):
        yield (
            f"The model relies on tasks that this interview lacks: {names}. "
            "Record the whole interview or, if they were done, give their times to `edge analyse` in a task file."
        )
    yield from short_task_faults(interview, needed)


def _odd_measurements(values: Mapping[str, float], info: ModelInfo) -> Iterator[str]:
    row = [values[name] for name in info.features]
    absent = {name: share for name, share in zip(info.features, missing_reliance(info, row), strict=True) if share}
    if unstated := " and ".join(name for name in absent if name not in BY_NAME):
        yield f"The model relies on the patient's {unstated}, which was not given. Give it with Mend or `edge mend`."
    elif (share := sum(absent.values())) > MOST_RELIANCE_MISSING:
        yield (
            f"Measurements that carry {share:.0%} of the model's weight could not be made. "
            "If the roles are wrong, swap them with Mend or `edge mend`. If not, go by the measurements."
        )
    elif why := BEYOND_ROOMS.get(str(novelty_cause(info, row))):
        yield why
    elif is_novel(info, row):
        yield (
            "The measurements are unlike the model's training data. Check the roles, the microphone and the room. "
            "If this happens often, fit the model to this site with `trainer adapt`."
        )


def _odd_age(age: int | None, info: ModelInfo) -> Iterator[str]:
    if age is not None and (ages := usual_ages(info)) and not ages[0] <= age <= ages[1]:
        yield (
            f"The patient's age, {age}, is unlike the training data (about {ages[0]} to {ages[1]}). "
            "Check the age, and put it right with Mend or `edge mend`. "
            "If it is right, use a model trained on people of that age."
        )
