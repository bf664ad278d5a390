from dataclasses import replace
from math import isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from shared.features.marking import mark_task
from shared.language.fluency.likeness import Sounds, sound_of
from shared.language.word_lists import animal_names, animals, roots, zipf
from tests.shared.features.talk import TASKS, interview, measure, meter

COMMON = """cow horse pig sheep donkey dog cat rabbit hamster mouse lion tiger bear elephant giraffe zebra monkey panda
    kangaroo fox badger beaver mole hedgehog porcupine bat whale dolphin seal shark cod tuna crab turtle frog toad robin
    parrot penguin chicken turkey spider fly moose elk jaguar panther labrador""".split()  # noqa: SIM905


def marks(question, text):
    """A letter for each response that is no aside: correct, repeat or intrusion."""
    responses = mark_task(interview(f"?{question}", f"patient: {text}"), TASKS[question])
    return "".join(response.verdict[0] for response in responses if response.verdict != "aside")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cats, dogs, a cat.", "ccr"),
        ("Mouse, geese, wolves, mice, goose, wolf.", "cccrrr"),
        ("Hippo, hippopotamus, seahorse, sea horse, jelly fish.", "crcrc"),
        ("Polar bear, guinea pigs, bear, pig, great white shark.", "ccccc"),
        ("Polar (2) bear.", "c"),
        ("Tiger shark.", "c"),
        ("Tiger, shark.", "cc"),
        ("tiger (1) shark", "cc"),
        ("lion tiger cat dog", "cccc"),
        ("cat fish", "cc"),
        ("Bird, robin, sheep, lamb.", "cccc"),
        ("Um, let me think, a cow, oh dear, what else, I can't think of any more animals.", "c"),
        ("Dog, cat, I said dog, horse.", "ccc"),
        ("Dog, cat, dog, I've said that.", "cc"),
        ("Bear with me. Things that fly. Bear in mind I'm tired.", ""),
        ("Ele- elephant.", "c"),
        ("A big brown dog.", "c"),
        ("Cow, table, carrot, horse.", "ciic"),
        ("Fox, dear, hair, deer.", "cccr"),
        ("Sebra, gerbel, zebra, London, plonkle.", "ccrii"),
        ("T-Rex, unicorn.", "cc"),
        ("Human, chihuahua, koi, Yorkie, steer, sugar glider, dodo bird, tiger, Siberian tiger, orca whale.", "c" * 10),
        ("Dodo, dodo bird, bird. Orca whale, killer whale, whale.", "crccrc"),
        ("Poodle dog, cobra snake, tuna fish, panda bear, kitty cat, cat.", "cccccr"),
        ("salmon fish dog", "ccc"),
        ("Fox, desert fox, arctic fox, big fox, Jersey cow, cow.", "cccrcc"),
        ("Cat, black cat, pet cat, bear, black bear.", "crrcc"),
        ("Seal, seal pup, elephant, baby elephant, kid.", "ccccc"),
        ("Yorkshire terrier, Yorkie, budgie, budgerigar, ladybird, ladybug.", "crcrcr"),
        ("Labradoodle, pit bull, bull, moggy, cat.", "ccccr"),
        ("Coy, yorki, see lion, lion, arma dillo, mere cat, tangaroo.", "ccccccc"),
        ("Ant eater, ant, anteater, guerrilla, cheater.", "ccrcc"),
        ("Place, signet, petrol, crate.", "ccii"),
        ("A hot place. That's the place. Brown hair.", "ic"),
        ("cow table sheep", "cc"),
        ("My mind's gone blank. Farm animals. My kid had one. It might be.", ""),
        ("Dog, [unintelligible] cat.", "cc"),
    ],
)
def test_animals_are_marked_as_a_clinician_would(text, expected):
    assert marks("animals", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pen, pens, pencil.", "crc"),
        ("Pay, paid, paying.", "crr"),
        ("Paint, painter, painting.", "ccr"),
        ("Pin, pined, pinned.", "ccr"),
        ("Peter, Paris, Poland, Paul.", "iiii"),
        ("Parrot. Panda. Penny. Per.", "cccc"),
        ("Phone, psychology, pneumonia.", "ccc"),
        ("Pot, ball, fish.", "cii"),
        ("P, p, um, pig, that's probably all, I can't think.", "c"),
        ("People, please, probably.", "ccc"),
        ("Ping-pong, polar bear.", "cc"),
        ("Pota- potato.", "c"),
        ("Pot, [unintelligible] pan.", "cc"),
        ("pot, plonkle, podcast", "cic"),
    ],
)
def test_words_for_a_letter_are_marked_as_a_clinician_would(text, expected):
    assert marks("p_words", text) == expected


def test_the_letter_is_the_scripts():
    assert marks("f_words", "Fish, pot, pan, pen, fog.") == "ciiic"


def test_only_the_patients_words_within_the_time_count():
    whole = interview("?animals", "patient: Cat.", "companion: Dog.", "patient: Cow. (60) Horse.")
    timed = replace(whole, questions=(replace(whole.questions[0], end_s=62),))
    assert [response.entry for response in mark_task(timed, "animals")] == ["cat", "cow"]


def test_the_course_of_a_list():
    features = measure("?animals", "patient: Cow, sheep, pig, (14) shark, whale, table, (30) spider, cow. (12) Um.")
    frequencies = [zipf(word) for word in ("cow", "sheep", "pig", "shark", "whale", "spider")]
    expected = {"correct": 6, "repeats": 1, "intrusions": 1, "clusters": 2, "switches": 3, "cluster_size": 3 / 4}
    expected |= {"0_15s": 3, "15_30s": 2, "30_45s": 0, "45_60s": 1}
    expected |= {"frequency_mean": np.mean(frequencies), "frequency_sd": np.std(frequencies, ddof=1)}
    assert {name: features[f"animals_{name}"] for name in expected} == approx(expected)


def test_clusters_of_sound():
    features = measure("?p_words", "patient: Plan, plot, pat, pet, pudding.")
    assert (features["letter_clusters"], features["letter_switches"]) == (2, 2)


def test_naming_nothing_scores_zero_but_what_was_not_asked_is_missing():
    features = meter(()).measure(interview("?news", "patient: No idea.", "?animals"))
    assert features["animals_correct"] == 0
    assert all(isnan(features[name]) for name in ("animals_frequency_mean", "animals_45_60s", "letter_correct"))


@given(st.lists(st.sampled_from(COMMON), min_size=1), st.sampled_from([", ", ". ", " (1) ", ", um, ", " and a "]))
def test_the_count_is_the_number_of_different_animals(names, between):
    found = marks("animals", between.join(names))
    assert (found.count("c"), len(found)) == (len(set(names)), len(names))


def test_the_word_lists():
    assert len({animals()[name].name for name in COMMON}) == len(COMMON)
    assert not {"man", "felis catus", "animal", "baby", "queen", "blue"} & set(animals())
    assert all(animal.name in animals() for animal in animals().values())
    assert all(root in roots() for root in roots().values())
    assert {animal.name for animal in animals().values()} <= {name.text for name in animal_names()} <= set(animals())
    assert all(sound_of(name.text) in name.sounds for name in animal_names())


@given(st.text("abdegiklmnoprstu", min_size=1, max_size=12), st.text("abdegiklmnoprstu", min_size=1, max_size=12))
def test_likeness_is_mutual_and_whole_only_for_the_same_sound(one, other):
    (forth,), (back,) = Sounds([other]).likenesses(one), Sounds([one]).likenesses(other)
    assert forth == approx(back, abs=1e-5) and (forth > 0.9999) == (one == other)


def test_like_phones_count_as_less_of_a_difference():
    voicing, place, manner = Sounds(["got", "pot", "mot"]).likenesses("kot")
    assert voicing > place > manner


def test_a_variety_has_the_cluster_of_its_animal():
    features = measure("?animals", "patient: Siberian tiger, lion, seal pup, humpback whale.")
    assert (features["animals_clusters"], features["animals_switches"]) == (2, 1)
