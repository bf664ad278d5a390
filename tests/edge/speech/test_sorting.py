from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.voices.evidence import Evidence
from edge.speech.voices.phrases import Phrase
from edge.speech.voices.sorting import Sorter, fitted_weights
from edge.speech.voices.voice_model import clarity

TEXTS = ("", "Um,", "Yes.", "and then we went", "What did you do?")
phrases = st.lists(
    st.tuples(st.integers(0, 9), st.integers(8, 400), st.sampled_from(TEXTS), st.integers(0, 200)),
    min_size=1,
    max_size=70,
)


def evidence_of(said):
    """From (speaker, frames, text, wait). Points scatter about each speaker's as real ones do."""
    rng, made, at = np.random.default_rng(0), [], 0
    centres = rng.normal(size=(10, 96))
    for number, (speaker, frames, text, wait) in enumerate(said):
        near = 0.92 * clarity(frames)
        point = near * centres[speaker] + (1 - near**2) ** 0.5 * rng.normal(size=96)
        made.append(Phrase(at + wait, at := at + wait + frames, (number, 0), text, point / np.linalg.norm(point), -26))
    return Evidence(made, 0.08)


def sort(said, samples=0, count=None):
    sampled = np.array([-1] * len(said) + list(range(samples)))
    evidence = evidence_of([*said, *((speaker, 300, "", 100) for speaker in range(samples))])
    return Sorter(evidence, fitted_weights(True), sampled, count).sort()


@given(phrases, st.integers(0, 3), st.none() | st.integers(1, 8))
def test_any_speech_is_sorted_and_samples_keep_their_numbers(said, samples, count):
    found = sort(said, samples, count)
    assert found.voices[len(said) :].tolist() == list(range(samples))
    assert 0 <= found.voices.min() <= found.voices.max() < max(count or 8, samples)
    assert all(0 <= chance <= 1 and len(voices) == len(found.voices) for chance, voices in found.rivals)


@pytest.mark.parametrize("at", [0, 500, 996])
def test_a_voice_with_five_seconds_in_an_hour_is_found(at):
    said = [(number // 3 % 2, 250, "and then we went.", 60) for number in range(1000)]
    said[at : at + 4] = [(2, 125, "That was on Tuesday.", 60)] * 4
    pairs = set(zip(sort(said).voices.tolist(), (speaker for speaker, *_ in said), strict=True))
    assert len(pairs) == len(dict(pairs)) == 3


def test_two_sounds_in_long_spells_are_likelier_one_person_than_if_they_take_turns():
    def odds(voices):
        evidence = evidence_of([(voice, 200, "That was on Tuesday.", 60) for voice in voices])
        return Sorter(evidence, fitted_weights(True), np.full(40, -1)).odds(voices)[0, 1]

    turns, spells = (odds(np.arange(40) // length % 2) for length in (2, 20))
    assert turns + 3 < spells < 0


def test_beside_a_sample_lone_words_make_no_stranger_but_sentences_do():
    told = [(0, 200, "and then we went.", 60)] * 30
    assert not sort([*told, *[(1, 60, "Tiger.", 200)] * 8], samples=1).voices.any()
    assert sort([*told, *[(1, 160, "That was on Tuesday.", 200)] * 3], samples=1).voices.sum() == 3


def test_a_list_is_one_persons_however_its_words_sound():
    listed = [(number % 3, 55 + 30 * (number % 3), "Tiger.", 200) for number in range(24)]
    assert not sort(listed).voices.any()


def test_one_persons_ums_make_no_voice():
    assert not sort([(0, 200, "and then we went.", 60), (1, 50, "Um,", 60)] * 10).voices.any()


def asked(*replies):
    return [said for reply in replies for said in ((0, 200, "What did you do?", 100), *reply)]


def test_someone_who_answers_twice_with_a_word_is_found():
    answer = [(1, 55, "Nothing.", 150)]
    voices = sort(asked([], answer, [], [], answer, [])).voices
    assert np.flatnonzero(voices != voices[0]).tolist() == [2, 6]


def test_an_interviewers_own_replies_to_silence_make_no_patient():
    own = [(0, 85, "We'll leave that one.", 150)]
    voices = sort(asked(own, [], own, [(1, 55, "Nothing.", 150)], own, [])).voices
    assert len(set(np.delete(voices, 6))) == 1


def test_a_word_or_two_before_a_companions_answers_is_a_voice_of_its_own():
    theirs, word = [(2, 220, "and then we went.", 100)] * 2, [(1, 55, "Nothing.", 150)]
    said = asked(theirs, word + theirs, theirs, word + theirs, theirs)
    pairs = set(zip(sort(said).voices.tolist(), (speaker for speaker, *_ in said), strict=True))
    assert len(pairs) == len(dict(pairs)) == 3


@pytest.mark.parametrize(("level_db", "is_doubted"), [(-50, True), (-36, False)])
def test_a_phrase_far_fainter_than_its_voice_may_be_nobodys(level_db, is_doubted):
    said = list(evidence_of(asked(*[[(1, 130, "Not a lot.", 150)]] * 4)).phrases)
    said[3] = replace(said[3], level_db=level_db)
    found = Sorter(Evidence(said, 0.08), fitted_weights(True), np.full(8, -1)).sort()
    assert (sum(chance for chance, voices in found.rivals if voices[3] != voices[1]) > 0.15) == is_doubted


def test_a_phrase_is_no_evidence_for_its_own_place():
    evidence = evidence_of(asked([(1, 55, "Nothing.", 150)], [(1, 70, "Yes.", 150)]))
    inside, outside = np.eye(2)[[0, 1, 0, 1]], np.eye(2)[[0, 0, 0, 1]]
    assert evidence.of_phrases(inside)[1] == pytest.approx(evidence.of_phrases(outside)[1])


@pytest.mark.parametrize("word", ["Okay.", "Good.", "All right."])
def test_a_word_that_could_be_the_interviewers_is_an_answer_after_a_question(word):
    voices = sort(asked(*[[(1, 40, word, 150)]] * 3)).voices
    assert len(set(voices[1::2])) == 1 and voices[0] != voices[1]


def test_words_to_be_repeated_are_no_answer():
    said = [(0, 150, "Repeat these words after me.", 100), (0, 150, "Apple, table, penny.", 50)]
    assert not evidence_of(said).manner.answers.any()


def test_an_interviewer_who_urges_once_is_found():
    told = [(0, 200, "and then we went.", 60)] * 3
    voices = sort([*told, (1, 100, "Anything else?", 200), *told]).voices
    assert np.flatnonzero(voices != voices[0]).tolist() == [3]


def test_brief_answers_are_one_persons_however_they_sound():
    voices = sort(asked(*([(1 + number % 2, 70, "Yes.", 150)] for number in range(8)))).voices
    assert len(set(voices[1::2])) == 1 and voices[0] != voices[1]


@pytest.mark.parametrize("count", [1, 3])
def test_a_wrong_count_is_kept_but_the_right_one_is_its_rival(count):
    found = sort(asked(*[[(1, 250, "and then we went.", 60)]] * 8), count=count)
    assert len(set(found.voices)) == count
    assert sum(chance for chance, voices in found.rivals if len(set(voices)) == 2) > 0.5


def test_where_several_gave_samples_a_like_stranger_is_less_feared_at_the_start_than_later():
    def chance_of_a_stranger(first):
        said = [(0, 200, "and then we went.", 60)] * 12
        said[first : first + 3] = [(2, 200, "and then we went.", 60)] * 3
        evidence = evidence_of([*said, (0, 300, "", 100), (1, 300, "", 100)])
        sorter = Sorter(evidence, fitted_weights(True), np.array([-1] * 12 + [0, 1]))
        stranger = np.isin(np.arange(14), range(first, first + 3))
        rivals = sorter._recounted(np.array([0] * 13 + [1]), [stranger])
        return sum(chance for chance, voices in rivals if voices.max() == 2)

    assert 0 < chance_of_a_stranger(0) < chance_of_a_stranger(8)
