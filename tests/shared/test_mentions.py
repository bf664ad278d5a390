import pytest

from shared.language.mentions import of_someone_present
from shared.language.role_cues import sentences_of


@pytest.mark.parametrize(
    ("talk", "marked"),
    [
        ("What did you do? He left the gas on.", [1]),
        ("My wife does that. She is good at it. He paid twice.", [2]),
        ("I went with Margaret. She drove.", []),
        ("My son came. Where does he live? He lives in Leeds.", []),
        ("My son came. Where did you go to school? He went to the college.", [2]),
        ("Does she still drive? Her doctor said no.", [0, 1]),
        ("You lost your keys. You get used to it, you know.", [0]),
        ("Peter gets lost. What do you think, Peter? Susan drives.", [0]),
        ("Mum has been getting lost. My mum has a flat. Dad kept a shop.", [0]),
        ("Describe this picture. He has a stool. Tell me about your job. He was a foreman.", [3]),
    ],
)
def test_a_pronoun_with_no_name_is_someone_in_the_room(talk, marked):
    sentences = sentences_of(talk)
    assert [at for at, found in enumerate(of_someone_present(sentences, [False] * len(sentences))) if found] == marked


def test_the_laptops_question_forgets_who_was_named():
    assert list(of_someone_present(["My son came.", "He was a foreman."], [False, True])) == [False, True]
