"""Words against the sound, with the real Whisper. Pieces are given, so that nothing here rests on the segmenter."""

import csv
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.audio.files import read_blocks
from edge.speech.frames import FRAME, to_frames
from edge.speech.words import whisper
from edge.speech.words.doubts import has_moved
from edge.speech.words.packing import Spoken, text_of, within
from edge.speech.words.recogniser import Recognised, Transcript
from edge.speech.words.repeats import without_loops
from edge.speech.words.transcriber import style_for, transcribe
from scripts.simulator import sounds
from shared.features.marking import mark
from shared.interview import UNINTELLIGIBLE, Question, Word
from shared.language.text import tokens_of

ANIMALS = Question("animals", "animals", 0, 0, 60, text="Please name as many different animals as you can.")


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    is_certain: bool = True

    @property
    def frames(self):
        return self.end - self.start


def heard(audio, pieces, task=None, recogniser=None):
    def read(start, end):
        return np.pad(audio, 50 * FRAME)[(start + 50) * FRAME : (end + 50) * FRAME].astype(np.float32)

    return transcribe(recogniser or whisper.load("base.en"), pieces, read, style_for(task))


def in_turn(parts, gap=120):
    """Sounds with silences between, and where each is."""
    audio, pieces = np.zeros(0), []
    for part in parts:
        start = len(audio) // FRAME + gap
        pieces.append(Piece(start, start + len(part) // FRAME))
        audio = np.r_[audio, np.zeros(gap * FRAME), part[: pieces[-1].frames * FRAME]]
    return audio + np.random.default_rng(0).normal(0, 3e-4, len(audio)), pieces


def case(public_data, name):
    path = public_data / "cases" / name
    rows = list(csv.DictReader(path.with_suffix(".tsv").read_text().splitlines(), delimiter="\t"))
    pieces = [Piece(to_frames(float(row["start"])), to_frames(float(row["end"]))) for row in rows]
    return np.concatenate(list(read_blocks(path.with_suffix(".flac")))), pieces


def animals(words):
    marked = mark([Word(word.text, word.start / 100, word.end / 100, "patient") for word in words])
    return [response.entry for response in marked if response.verdict == "correct"]


@pytest.mark.parametrize("times", [2, 3, 6])
def test_a_sentence_is_written_as_often_as_it_is_said(said, times):
    words = heard(*in_turn([said("news")] * times))
    assert tokens_of(text_of(words)) == tokens_of("What have you seen or heard in the news lately? " * times)


def test_coughs_and_beeps_between_sentences_get_nothing(said):
    rng = np.random.default_rng(1)
    cough, beep = (sounds.at_level(make(rng), -24) for make in (sounds.cough, sounds.tone))
    audio, pieces = in_turn([cough, said("news"), beep])
    words = heard(audio, pieces)
    assert len(words) == 10 and within(words, pieces[1:2]) == words


@pytest.mark.parametrize("noise", [sounds.cough, sounds.tone])
def test_a_window_of_noises_gets_nothing(noise):
    rng = np.random.default_rng(2)
    assert heard(*in_turn([sounds.at_level(noise(rng), -24) for _ in range(3)])) == []


@pytest.mark.parametrize("name", ["one_word", "encouraged_animals"])
def test_no_short_answer_vanishes(public_data, name):
    audio, pieces = case(public_data, name)
    pieces = pieces[-13:]
    words = heard(audio, pieces)
    assert all(within(words, [piece]) for piece in pieces)
    if name == "encouraged_animals":
        assert len(animals(words)) >= 8 and "think of any more" in text_of(words)


def test_unusual_animals_are_heard(public_data):
    named = animals(heard(*case(public_data, "unusual_animals"), ANIMALS))
    assert {"human", "chihuahua", "koi", "yorkshire terrier", "steer", "tiger", "orca"} <= set(named)
    assert any(name.endswith("iberian tiger") for name in named)


def test_a_sentence_that_ran_into_speech_which_is_read_again_is_read_again_too():
    spread = [Spoken("Go", 0, 50), Spoken("home.", 300, 400)]
    assert has_moved(spread, [Piece(300, 400)], [Spoken("Go on, go", 300, 350), Spoken("home.", 350, 400)])
    assert not has_moved(spread, [Piece(300, 400)], [Spoken("Home.", 300, 400)])


def test_a_faint_sound_that_whisper_is_unsure_of_is_marked_and_gets_no_word():
    class SureOfLoudSpeech(Erratic):
        def transcribe(self, style):
            is_first = self.step > 200
            self.probability = 0.9 if is_first else 0.4
            return Transcript([Recognised("Hello.", 20, 100, self.probability)], 1.0)

    rng = np.random.default_rng(0)
    sounds_of = [[rng.normal(0, level, 100 * FRAME) for level in (0.1, second)] for second in (0.1, 0.005)]
    texts = [text_of(heard(*in_turn(parts), recogniser=SureOfLoudSpeech([], 0))) for parts in sounds_of]
    assert texts == ["Hello. Hello.", f"Hello. {UNINTELLIGIBLE}"]


def test_sure_copies_of_an_unlikely_word_do_not_make_it_one():
    class Clapping(Erratic):
        def transcribe(self, style):
            return Transcript([Recognised("clap", 30 * n, 30 * n + 30, min(n, 1)) for n in range(3)], 0.6)

    bursts = np.tile(np.hanning(5000) * np.random.default_rng(0).normal(0, 0.1, 5000), 3)
    assert text_of(heard(*in_turn([bursts]), recogniser=Clapping([], 0))) == UNINTELLIGIBLE


def test_copies_that_the_sound_has_no_room_for_are_dropped():
    syllable = np.hanning(4000) * np.sin(np.arange(4000) * 0.3) * np.sin(np.arange(4000) * 0.05)
    loop = [Spoken("no,", at, at + 1) for at in range(9)]
    assert [len(without_loops(loop, np.tile(syllable, times))) for times in (1, 2, 9)] == [1, 3, 9]


class Erratic:
    """A recogniser that writes whatever it is told to, evenly over any sound."""

    readers = 1

    def __init__(self, texts, probability):
        self.texts, self.probability = texts, probability

    def take_in(self, audio, draft=""):
        self.step = len(audio) // FRAME // max(len(self.texts), 1)
        return self

    def transcribe(self, style):
        words = [Recognised(t, n * self.step, (n + 1) * self.step, self.probability) for n, t in enumerate(self.texts)]
        return Transcript(words, 1.0)

    def log_chances(self, texts, style):
        return np.full(len(texts), -1.0)


@given(
    st.lists(st.integers(20, 300), min_size=1, max_size=6),
    st.lists(st.sampled_from(["no", "No.", "well,", "home"]), max_size=12),
    st.sampled_from([0.01, 0.3, 0.9]),
)
def test_whatever_is_written_all_speech_gets_a_word_and_no_silence_does(lengths, texts, probability):
    rng = np.random.default_rng(0)
    audio, pieces = in_turn([rng.normal(0, 0.1, frames * FRAME) for frames in lengths])
    words = heard(audio, pieces, recogniser=Erratic(texts, probability))
    assert all(within(words, [piece]) for piece in pieces)
    assert all(any(piece.start <= word.start < word.end <= piece.end for piece in pieces) for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
    if probability < 0.1:
        assert {word.text for word in words} == {UNINTELLIGIBLE}
