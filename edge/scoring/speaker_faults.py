"""Reasons to withhold a score that lie in the speech: whose it is, how much there is, and its language."""

from collections.abc import Iterator

from shared.features.turns import FLUENCY_TASKS, find_turns
from shared.interview import Interview
from shared.interview.measured import measured_part
from shared.language.text import is_word

FEWEST_WORDS = 20
FEWEST_WORDS_PER_QUESTION = 4
FEWEST_WORDS_IN_A_LIST = 3
SHORTEST_SPEECH_S_PER_WORD = 0.2
LOWEST_ENGLISH = 0.5


def patient_speech(interview: Interview) -> tuple[int, float]:
    """The words and the seconds of speech that were measured. Fillers and voice samples are not words."""
    turns = find_turns(measured_part(interview), "patient")
    words = sum(is_word(word) for turn in turns for word in turn.words)
    return words, sum(turn.duration_s - turn.paused_s for turn in turns)


def _too_little_speech(interview: Interview) -> Iterator[str]:
    words, spoken_s = patient_speech(interview)
    fewest = max(FEWEST_WORDS, FEWEST_WORDS_PER_QUESTION * len({question.id for question in interview.questions}))
    if interview.questions and all(question.task in FLUENCY_TASKS for question in interview.questions):
        fewest = FEWEST_WORDS_IN_A_LIST  # a short list is the finding, not a fault
    shortest_s = fewest * SHORTEST_SPEECH_S_PER_WORD
    if words < fewest or spoken_s < shortest_s:
        yield (
            f"There is too little speech from the patient: {words} word{'s' * (words != 1)} in {spoken_s:.1f} s "
            f"({fewest} words and {shortest_s:.1f} s are needed). Check the microphone and the roles, and record again."
        )


def speaker_faults(interview: Interview) -> list[str]:
    quality, found = interview.quality, list(_too_little_speech(interview))
    if doubt := (quality.role_doubt or "").strip().rstrip("."):
        found.append(
            f"It is not clear who the patient is. {doubt[0].upper()}{doubt[1:]}. "
            "Listen to the transcript, confirm or swap the roles, and score again."
        )
    if quality.english_probability is not None and quality.english_probability < LOWEST_ENGLISH:
        found.append(
            "The speech does not seem to be English, and the measurements hold only for English. "
            "Assess this patient another way, in their own language."
        )
    return found
