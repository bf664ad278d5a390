import pytest

from edge.speech.questions import locate, with_answer
from shared.interview import Question, Segment, Word
from shared.interview.script import read_script

SCRIPT = read_script()


def talk(*turns):
    """The interviewer and the patient in turn, a word a second."""
    words = [(text, ("agent", "patient")[turn % 2]) for turn, line in enumerate(turns) for text in line.split()]
    return [Word(text, at, at + 1, role) for at, (text, role) in enumerate(words)]


def test_questions_in_the_interviewers_own_words_are_found():
    words = talk(
        *("Come in and take a seat, it is cold out.", "Thank you."),
        *("So who would you say is most concerned about your memory?", "My wife."),
        *("And what did you get up to at the weekend?", "We had the animals in, as many as we could."),
        *("Who deals with the bills and the finances in your house?", "I do."),
        *("Now I want you to list all the animals you can think of.", "Cat dog " * 40),
        *("Next, give me words starting with P.", "Pen."),
    )
    found = locate(words, (), 400, SCRIPT)
    assert [question.id for question in found] == ["worried", "weekend", "money", "animals", "p_words"]
    assert found[3].end_s - found[3].answer_s == 60
    assert found[0].end_s == found[1].start_s


def test_a_task_that_a_key_marks_runs_for_a_minute_from_the_end_of_the_instructions():
    words = talk("Name some animals,", "Okay.", "as many as you can.", "Cat dog " * 40)
    segments = [Segment(0, 3, "agent"), Segment(4, 9, "agent")]
    timed = with_answer(Question("animals", "animals", 0, 0, 100), words, segments, SCRIPT)
    assert (timed.answer_s, timed.end_s) == (9, 69)


def test_other_talk_holds_no_questions():
    words = talk("How can I help you today?", "A bill.", "Would you like to pay the bill from your account?", "Yes.")
    assert locate(words, (), 60, SCRIPT) == ()


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("Process-rec-001__SFT.wav", "animals"),
        ("p7 PFT.m4a", "letter"),
        ("x_picture.wav", "picture"),
        ("lettered.wav", None),
    ],
)
def test_a_files_name_gives_its_task(name, task):
    assert [question.task for question in locate((), (), 50, SCRIPT, file_name=name)] == ([task] if task else [])
