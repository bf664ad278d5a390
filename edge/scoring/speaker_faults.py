"""What the speech says about the score: whose it is, how much there is, and its language.

A fault means that the measurements are not the patient's, or don't hold. Saying little is no fault, but a finding.
"""

from collections.abc import Iterator

from shared.features.turns import FLUENCY_TASKS, find_turns
from shared.interview import Interview
from shared.interview.measured import measured_part
from shared.interview.record import ALIKE_VOICES, ASKS_AND_ANSWERS, MISCOUNTED, SPEAKS_FOR_ANOTHER
from shared.language.text import is_word

FEWEST_WORDS = 20  # with fewer, one word moves most measurements by more than people differ
FEW_WORDS_PER_QUESTION = 4
FEW_WORDS_IN_A_LIST = 3
LOWEST_ENGLISH = 0.5


def patient_speech(interview: Interview) -> tuple[int, float]:
    """The words and the seconds of speech that were measured. Fillers and voice samples are not words."""
    turns = find_turns(measured_part(interview), "patient")
    words = sum(is_word(word) for turn in turns for word in turn.words)
    return words, sum(turn.duration_s - turn.paused_s for turn in turns)


def _is_lists(interview: Interview) -> bool:
    return bool(interview.questions) and all(question.task in FLUENCY_TASKS for question in interview.questions)


def _patient_was_heard(interview: Interview) -> bool:
    """In an answer or, before they fell silent, in the greeting or the practice."""
    return any(word.role == "patient" for word in interview.words)


def _whose_speech(interview: Interview) -> Iterator[str]:
    quality = interview.quality
    if quality.background_talk_s:
        yield (
            f"There is talk in the background, such as a television, for {quality.background_talk_s:.0f} s or more. "
            "It fills the patient's pauses, so they can't be measured. Record again in a quiet room."
        )
    if doubt := (quality.role_doubt or "").strip().rstrip("."):
        advice = "Listen, then confirm or swap the roles with Mend or `edge mend`."
        if doubt in (ALIKE_VOICES, ASKS_AND_ANSWERS, MISCOUNTED, SPEAKS_FOR_ANOTHER):
            advice += (
                " If one speaker's words are shown as another's, analyse the recording again with the number of "
                "speakers, or with a corrected transcript."
            )
        yield f"It is not clear who the patient is. {doubt[0].upper()}{doubt[1:]}. {advice}"
    elif not _patient_was_heard(interview):
        yield (
            "No speech was heard from the patient. Listen to the recording. If they do speak, swap the roles with "
            "Mend or `edge mend`, or give a corrected transcript. If it is silent, check the microphone."
        )


def speaker_faults(interview: Interview) -> list[str]:
    found, english = list(_whose_speech(interview)), interview.quality.english_probability
    if english is not None and english < LOWEST_ENGLISH:
        found.append(
            "The speech does not seem to be English, and the measurements hold only for English. "
            "Assess this patient another way, in their own language."
        )
    return found


def findings(interview: Interview) -> list[str]:
    """What a clinician should know whatever the score. Nothing is said unless it is sure who the patient is."""
    words, spoken_s = patient_speech(interview)
    asked = len({question.id for question in interview.questions})
    few = FEW_WORDS_IN_A_LIST if _is_lists(interview) else max(FEWEST_WORDS, FEW_WORDS_PER_QUESTION * asked)
    if words >= few or any(_whose_speech(interview)):
        return []
    answering = f", in answer to {asked} question{'s' * (asked != 1)}" if asked else ""
    return [f"The patient said very little: {words} word{'s' * (words != 1)} in {spoken_s:.1f} s of speech{answering}."]


def too_little_to_score(interview: Interview) -> list[str]:
    """A reason to withhold the score that is no fault of the recording. A list is a count, however short."""
    words = patient_speech(interview)[0]
    if words >= (1 if _is_lists(interview) else FEWEST_WORDS) or not findings(interview):
        return []
    return [
        f"The patient said {words} word{'s' * (words != 1)}, too few for a score to mean anything. "
        "Saying so little is itself a finding, and no sign of health: pass it on to the clinician."
    ]
