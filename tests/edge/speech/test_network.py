"""Our graphs of Whisper, against CTranslate2 on the same weights."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import numpy as np
import pytest
from ctranslate2.specs import WhisperSpec
from faster_whisper.feature_extractor import FeatureExtractor
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from edge.speech.words import whisper
from edge.speech.words.network import graph, padding, timing
from edge.speech.words.network.decoder import Pass, Step
from edge.speech.words.network.search import greedy, widely
from edge.speech.words.network.stored import Stored
from edge.speech.words.packing import text_of
from edge.speech.words.whisper_source import weights
from shared.language.text import tokens_of
from shared.runtime.errors import InputError


def leave_nothing_out(monkeypatch):
    monkeypatch.setattr(padding, "sampled", lambda sounding, whole: np.ones(whole, int))


@pytest.mark.parametrize("name", ["base.en", "tiny"])
def test_words_times_and_chances_are_those_of_ctranslate2(said, name, monkeypatch):
    leave_nothing_out(monkeypatch)
    ours, theirs = whisper.load(name), ctranslate2.models.Whisper(str(weights(name)), compute_type="int8")
    audio, tokenizer = np.pad(said("school"), 8000).astype(np.float32), ours.tokenizer
    frames = len(audio) // 160
    mel = FeatureExtractor()(np.pad(audio, (0, 480_000)))[None, :, :3000]
    encoded = theirs.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(mel)))
    (result,) = theirs.generate(encoded, [[*tokenizer.sot_sequence, tokenizer.no_timestamps]], beam_size=2)
    tokens = result.sequences_ids[0]
    (aligned,) = theirs.align(encoded, tokenizer.sot_sequence, [tokens], frames)
    path = np.array(aligned.alignments)
    starts = 7 + 2 * path[np.searchsorted(path[:, 0], np.arange(len(tokens))), 1]

    clip = ours.take_in(audio)
    words, text = clip.transcribe("").words, tokenizer.decode(tokens).strip()
    assert " ".join(word.text for word in words) == text
    opens_word = [tokenizer.decode([token]).startswith(" ") for token in tokens]
    assert np.median(np.abs([word.start for word in words] - starts[opens_word])) <= 2
    assert clip.log_chances(["No.", text], "")[1] == pytest.approx(np.log(aligned.text_token_probs).sum(), abs=0.5)


@pytest.mark.parametrize("names", [["news"], ["school", "news", "animals"]])
def test_sampled_padding_gives_the_words_times_and_chances_of_the_whole_window(said, names, monkeypatch):
    network = whisper.load("base.en")
    audio = np.concatenate([np.pad(said(name), 4000) for name in names]).astype(np.float32)
    thin = network.take_in(audio)
    leave_nothing_out(monkeypatch)
    whole = network.take_in(audio)
    assert len(thin.memory.counts) < len(audio) // 320 + 60 and len(whole.memory.counts) == 1500
    ours, right = (clip.transcribe("").words for clip in (thin, whole))
    assert tokens_of(text_of(ours)) == tokens_of(text_of(right))
    assert np.median([abs(a.end - b.end) for a, b in zip(ours, right, strict=True)]) <= 2
    assert np.mean([abs(a.probability - b.probability) for a, b in zip(ours, right, strict=True)]) < 0.03


@given(st.integers(0, 1500))
def test_sampling_keeps_the_sound_the_length_and_the_last_step(sounding):
    counts = padding.sampled(sounding, 1500)
    assert counts.sum() == 1500 and (counts[:sounding] == 1).all() and padding.middles(counts)[-1] == 1499


def test_a_window_reads_the_same_in_any_company(said):
    sounds = [said(name).astype(np.float32)[cut:] for name in ("school", "news", "animals") for cut in (0, 8000)]

    def heard(audio):
        clip = whisper.load("base.en").take_in(audio)
        return clip.transcribe("Um, so."), clip.log_chances(["No.", "Tell me."], "").tolist()

    with ThreadPoolExecutor(len(sounds)) as together:
        assert list(together.map(heard, sounds)) == list(map(heard, sounds))


def test_rival_texts_do_not_see_each_other(said):
    clip, texts = whisper.load("base.en").take_in(said("news").astype(np.float32)), ["What have", "A", "What if I"]
    alone = [clip.log_chances([text], "Um.")[0] for text in texts]
    assert clip.log_chances(texts, "Um.") == pytest.approx(alone, abs=0.3)


def test_a_failed_step_reaches_its_reader_and_the_next_is_served(said):
    clip = whisper.load("tiny").take_in(said("news").astype(np.float32))
    with pytest.raises(IndexError):
        clip.log_chances(["far too long " * 200], "")
    assert clip.transcribe("").words


def test_python_can_exit_in_the_middle_of_a_decoding():
    program = """
import threading
from edge.speech.words.network.engine import Engine

def endless():
    while True:
        yield None
        going.set()

going, engine = threading.Event(), Engine(lambda passes: passes, 2)
threading.Thread(target=engine.decode, args=[endless()]).start()
going.wait()
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == 0


def test_a_right_or_wrong_draft_leaves_the_words_as_they_are(said, monkeypatch):
    network, audio = whisper.load("base.en"), said("news").astype(np.float32)
    monkeypatch.setattr(network, "beams", 1)
    right = text_of(network.take_in(audio).transcribe("").words)
    drafts = right, right.replace("seen", "been told"), "What have we here?"
    assert "news" in right and {text_of(network.take_in(audio, each).transcribe("").words) for each in drafts} == {
        right
    }


def test_nothing_depends_on_the_cores_or_on_the_kind_of_integer_sum(said, monkeypatch):
    def heard(threads):
        monkeypatch.setenv("MEMVOICE_THREADS", str(threads))
        return whisper.Whisper("tiny").take_in(said("news").astype(np.float32)).transcribe("Um, so.")

    alone = heard(1)
    assert alone.words and heard(2) == heard(8) == alone
    monkeypatch.setattr(graph, "signed_sums_overflow", lambda: True)
    assert heard(1) == alone


@pytest.mark.parametrize("kind", ["float32", "float16", "int16", "int8", "int8_float16"])
def test_weights_are_read_however_ctranslate2_stored_them(tmp_path, kind):
    spec, matrix = WhisperSpec(1, 2, 1, 2), np.random.default_rng(0).normal(size=(8, 8)).astype(np.float32)
    spec._visit(lambda layer, name, value: value is None and setattr(layer, name.split("/")[-1], matrix.copy()))
    spec.register_vocabulary(list("abcdefgh"))
    spec.validate()
    spec.optimize(kind)  # which also stores equal matrices once, under several names
    spec.save(str(tmp_path))
    stored = Stored(tmp_path / "model.bin")
    for name in ("decoder/embeddings/weight", "encoder/layer_0/ffn/linear_1/weight"):
        rounded, steps = stored.rounded(name)
        assert rounded.dtype == np.int8 and rounded * steps[:, None] == pytest.approx(matrix, abs=0.02)
        assert stored.floats(name) == pytest.approx(matrix, abs=0.02)


@pytest.mark.parametrize("size", [0, 9, 1_000_000])
def test_weights_that_are_cut_short_are_refused(tmp_path, size):
    (tmp_path / "model.bin").write_bytes((weights("tiny") / "model.bin").read_bytes()[:size])
    with pytest.raises(InputError, match="damaged"):
        Stored(tmp_path / "model.bin")


@given(arrays(float, st.tuples(st.integers(1, 4), st.integers(1, 5)), elements=st.integers(0, 9)))
def test_tokens_start_where_the_best_of_all_paths_has_them(fits):
    """With no negative fit, the best path never cuts a corner."""

    def worth(starts):
        return sum(
            row[a : b + 1].sum() for row, a, b in zip(fits, starts, [*starts[1:], len(fits[0]) - 1], strict=True)
        )

    fits = fits + 1
    every = itertools.combinations_with_replacement(range(fits.shape[1]), len(fits) - 1)
    assert worth(timing.starts(fits)) == max(worth([0, *starts]) for starts in every)


@given(arrays(float, (2, 9), elements=st.integers(-5, 5)))
def test_the_running_median_is_one(values):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, ((0, 0), (3, 3)), "reflect"), 7, axis=1)
    assert np.array_equal(timing._running_median(values), np.median(windows, axis=2))


def searched(search, following, *arguments):
    """The text, and the steps that it took, where `following(text)` gives the logits after a text."""
    read, steps = [], 0

    def step_after(given):
        read.extend(given.tokens)
        texts = [np.array(read)[sees][1:].tolist() for sees in given.sees]
        return Step(None, given.sees, np.array([following(text) for text in texts]), (), ())

    going = search(step_after(Pass.opening(None, [0], 1)), np.zeros((2, 4)), 3, *arguments)
    with pytest.raises(StopIteration) as stop:
        given = next(going)
        while steps := steps + 1:
            given = going.send(step_after(given))
    return stop.value.value, steps


def test_a_second_beam_finds_the_text_whose_first_token_is_not_the_likeliest():
    first, after = (
        np.log([0.5, 0.4, 0.09, 0.01]),
        np.log([[0.3, 0.3, 0.05, 0.35], [0.01, 0.01, 0.01, 0.97], [0.25] * 4]),
    )
    found = [searched(widely, lambda text: after[text[-1]] if text else first, 9, beams)[0] for beams in (1, 2)]
    assert found == [[0], [1]]
    assert searched(widely, lambda _: first, 5, 2)[0] == [0] * 5


TEXTS = st.lists(st.integers(0, 2), max_size=30)


@given(TEXTS, st.lists(TEXTS, max_size=2), st.integers(1, 40))
def test_no_draft_changes_a_text(right, drafts, most):
    def following(text):
        return np.eye(4)[[*right, 3][len(text)] if text == right[: len(text)] else 3]

    assert searched(greedy, following, most, drafts)[0] == right[:most]


def test_a_right_draft_takes_one_step():
    right = [0, 1, 2, 2, 0, 0, 2, 1]
    steps = [searched(greedy, lambda text: np.eye(4)[[*right, 3][len(text)]], 20, each)[1] for each in ([], [right])]
    assert steps == [len(right), 1]
