from dataclasses import replace
from math import isnan

import pytest
from pytest import approx

from shared.language.ideas import propositions
from tests.shared.features.talk import interview, measure, meter

COOKIE_THEFT = "The boy stole cookies from the jar. The stool is tipping over. Mother's drying dishes at the sink."


def described(text, units=None):
    told = interview("?picture", f"patient: {text}")
    return meter(()).measure(replace(told, questions=(replace(told.questions[0], units=units),)))


@pytest.mark.parametrize(
    ("text", "units", "count"),
    [
        ("A dog has pinched the sausages.", "garden", 3),
        ("A dog. A puppy. Two dogs.", "garden", 1),
        ("A cat is watching. There's a bird.", "garden", 2),
        ("A cat is watching the bird.", "garden", 3),
        ("The man's asleep.", "garden", 2),
        ("I don't know what that is.", "garden", 0),
        (COOKIE_THEFT, "cookie-theft", 10),
        (COOKIE_THEFT, None, 10),
        ("A boy up a ladder wants his kite.", None, 3),
        ("The Fire Brigade saved the cats.", ("fire brigade, fireman", "Cat", "save + cat", "ladder"), 3),
    ],
)
def test_information_units(text, units, count):
    assert described(text, units)["picture_units"] == count


def test_the_rate_is_over_the_whole_description():
    assert described("A dog, (4) a cat.", "garden")["picture_units_rate"] == approx(60 * 2 / 6)


@pytest.mark.parametrize(
    ("text", "units"), [("A man and a dog are having a picnic by a lake.", None), ("[unintelligible]", "garden")]
)
def test_units_are_missing_for_an_unknown_picture_or_unknown_words(text, units):
    assert isnan(described(text, units)["picture_units"])


def test_only_the_description_counts():
    features = measure("?weekend", "patient: A barbecue with sausages.", "?picture", "patient: A kite. A ladder.")
    assert features["picture_units"] == 2


@pytest.mark.parametrize(
    ("sentence", "count"),
    [
        ("the old grey mare has a very large nose", 5),
        ("she has been singing", 1),
        ("the dog is old", 1),
        ("he didn't want to go", 3),
        ("my my sister went to leeds", 3),
        ("the thing", 0),
    ],
)
def test_propositions(sentence, count):
    assert propositions(sentence.split()) == count


def test_idea_density():
    assert measure("patient: Um, the dog is old. The thing.")["patient_idea_density"] == approx(10 * 1 / 6)
