"""The second hearing, with a recogniser whose chances are given."""

import numpy as np
import pytest

from edge.speech.frames import FRAME
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.animal_lists import with_misheard_animals
from edge.speech.words.packing import Spoken, within
from edge.speech.words.recogniser import Recognised, Transcript
from shared.interview import UNINTELLIGIBLE
from shared.language import word_lists
from shared.language.fluency import animal_sounds

ASKED = "Please name as many different animals as you can."


class Leaning:
    """Gives each text its log chance in `chances`, and any other a poor one."""

    readers = 1

    def __init__(self, chances):
        self.chances, self.hearings = chances, 0

    def take_in(self, audio):
        self.hearings += 1
        return self

    def transcribe(self, style):
        return Transcript([Recognised(max(self.chances, key=self.chances.get), 20, 60, 0.1)], 1.0)

    def log_chances(self, texts, style):
        return np.array([self.chances.get(text, -30.0) for text in texts])

    def log_chances_of_start(self, texts, style):
        return np.zeros(len(texts))


def reheard(texts, recogniser, chance=0.5, task="animals"):
    pieces = [Piece(200 * at, 200 * at + 60, (0, 0)) for at in range(len(texts))]
    words = [
        Spoken(word, piece.start + n, piece.start + n + 1, chance)
        for text, piece in zip(texts, pieces, strict=True)
        for n, word in enumerate(text.split())
    ]

    def read(start, end):
        return np.random.default_rng(0).normal(0, 0.1, (end - start) * FRAME).astype(np.float32)

    words = with_misheard_animals(recogniser, words, pieces, read, task)
    return [" ".join(word.text for word in within(words, [piece])) for piece in pieces]


@pytest.mark.parametrize(
    ("written", "animal", "worse_by"),
    [
        ("Lever it.", "Leveret.", 8),
        ("Munchack.", "Muntjac.", 8),
        ("Mohan.", "Moorhen.", 3),
        ("Heffa.", "Heifer.", 8),
        ("Seal iron.", "Sea lion.", 1),
        ("Doc.", "Dog.", 3),
    ],
)
def test_an_animal_is_found_by_its_sound_however_rare(written, animal, worse_by):
    assert reheard([written], Leaning({written: -1, animal: -1 - worse_by})) == [animal]


@pytest.mark.parametrize(
    ("written", "animal"),
    [("Table.", "Sable."), ("Coat.", "Goat."), ("Carrot.", "Parrot."), ("Well.", "Whale."), (UNINTELLIGIBLE, "Mule.")],
)
def test_a_noun_small_talk_or_a_murmur_stands_though_an_animal_fits_nearly_as_well(written, animal):
    reading = "Mool." if written == UNINTELLIGIBLE else written
    assert reheard([written], Leaning({reading: -1, animal: -3})) == [written]


def test_what_is_clear_is_not_heard_again():
    texts, recogniser = ["Dog.", "Table.", "Siberian tiger.", "I said dog.", "Oh dear.", "Um.", "Okay."], Leaning({})
    assert (reheard(texts, recogniser, chance=0.9), recogniser.hearings) == (texts, 0)


def test_an_animal_with_a_stray_sound_after_it_does_not_become_another():
    assert reheard(["Cat, oo."], Leaning({"Cat, oo.": -2, "Cattle.": -3, "Cat.": -4})) == ["Cat."]


@pytest.mark.parametrize(("tiger", "heard"), [(-6, "Saburin tiger."), (-1, "Tiger.")])
def test_a_misspelt_variety_becomes_a_repeat_only_if_it_sounds_like_one(tiger, heard):
    assert reheard(["Tiger.", "Saburin tiger."], Leaning({"Saburin tiger.": -3, "Tiger.": tiger}))[-1] == heard


def test_whoever_repeats_an_animal_is_likelier_to_have_said_it_again():
    recogniser = Leaning({"Talk.": -1, "Dog.": -1})
    assert [reheard(["Dog."] * times + ["Talk."], recogniser)[-1] for times in (1, 8)] == ["Talk.", "Dog."]


@pytest.mark.parametrize(
    ("before", "is_list"),
    [
        (["Dog.", "Cat.", "Horse."], True),
        ([ASKED, "Dog."], True),
        (["Dog."], False),
        (["Pig.", "Parrot.", "Panda."], False),
        (["Dog.", "Cat.", "Horse.", "Now tell me words that begin with the letter R."], False),
        ([ASKED, "Dog.", "No.", "Home.", "Yes."], False),
    ],
)
def test_without_a_task_a_list_is_known_by_its_instruction_and_its_animals(before, is_list):
    texts = reheard([*before, "Rabid."], Leaning({"Rabid.": -1, "Rabbit.": -1}), task=None)
    assert (texts[-1] == "Rabbit.") == is_list


def test_talk_without_animals_costs_no_hearing_and_loads_no_sounds(monkeypatch):
    for owner, name in ((word_lists, "animal_names"), (animal_sounds, "_sounds"), (animal_sounds, "_familiar")):
        monkeypatch.delattr(owner, name)
    texts, recogniser = ["Leeds.", "Farmin.", "My wife.", "Nothing."], Leaning({})
    assert (reheard(texts, recogniser, task=None), recogniser.hearings) == (texts, 0)
