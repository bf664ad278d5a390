import csv
import json
import math
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from threadpoolctl import threadpool_limits

from edge.capture.demo import SAMPLE_AUDIO
from edge.interviews.hearing import replay
from edge.speech.audio.files import read_blocks
from edge.speech.timeline import swap_roles
from edge.speech.words.network.whole import Network
from edge.speech.words.reading import Reading
from edge.store.folder import read_features
from scripts.benchmarks.speech import scores
from scripts.benchmarks.speech.references import read_references
from scripts.simulator import sounds
from shared.features.catalogue import PAPER
from shared.interview import Event, read_interview
from shared.interview.edits import Passage
from shared.interview.script import read_script
from shared.runtime.errors import InputError


def text_of(outcome, role="patient"):
    return scores.normalised(" ".join(word.text for word in outcome.interview.words if word.role == role))


@pytest.fixture(scope="module")
def audio(said, spliced):
    return spliced(1, said("weekend"), 2.0, said("news"), 6.5, said("memory"), 1)


@pytest.fixture(scope="module")
def whole(run, audio):
    return run([audio])


def test_a_lone_voice_is_the_patients_and_its_words_are_right(whole):
    assert text_of(whole) == (
        "what did you do last weekend tell me as much as you can what have you seen or heard in the news lately "
        "please tell me about the last time that your memory let you down"
    )
    assert whole.interview.quality.english_probability > 0.9


def test_pauses_have_their_true_length_and_no_word_lies_in_one(whole):
    long = [pause.end_s - pause.start_s for pause in whole.interview.pauses if pause.end_s - pause.start_s > 1.5]
    assert long == pytest.approx([2.0, 6.5], abs=0.12)
    for pause in whole.interview.pauses:
        assert not [w for w in whole.interview.words if w.start_s < pause.end_s and w.end_s > pause.start_s]


def test_the_folder_holds_the_fixed_files_and_says_why_there_is_no_score(whole, audio):
    names = {"audio.flac", "interview.json", "speakers.rttm", "features.csv", "result.json", "report.html"}
    assert {path.name for path in whole.folder.iterdir()} >= names
    assert np.abs(soundfile.read(whole.folder / "audio.flac")[0] - audio).max() <= 2**-16
    assert read_interview(whole.folder / "interview.json") == whole.interview
    np.testing.assert_equal(read_features(whole.folder), whole.features)
    header, _ = csv.reader((whole.folder / "features.csv").read_text().splitlines())
    assert len(PAPER) == 324 and set(PAPER) <= set(header)
    result = json.loads((whole.folder / "result.json").read_text())
    assert result["probabilities"] is None and "model" in " ".join(result["withheld"])


@pytest.mark.parametrize("seed", [0, 1])
def test_block_sizes_and_a_running_transcript_change_nothing(run, audio, whole, seed):
    cuts = np.sort(np.random.default_rng(seed).integers(0, len(audio), 300 if seed else 7))
    shown = []
    outcome = run(np.split(audio, cuts), live=bool(seed), on_words=shown.extend)
    assert outcome.interview == whole.interview
    np.testing.assert_equal(outcome.features, whole.features)
    assert scores.normalised(" ".join(word.text for word in shown)) == text_of(whole)


def test_the_number_of_numpys_threads_changes_nothing_that_whisper_sees(run, audio, monkeypatch):
    seen, encode = [], Network.encode

    def spy(*arguments):
        encoded = encode(*arguments)
        seen[-1].add(encoded[0].tobytes())
        return encoded

    monkeypatch.setattr(Network, "encode", spy)
    for count in (1, 2):
        seen.append(set())
        with threadpool_limits(count, "blas"):
            run([audio])
    assert seen[0] and seen[0] == seen[1]


def test_gain_moves_no_word_and_hardly_any_feature(run, audio, whole):
    quiet = run([audio / 4])
    assert text_of(quiet) == text_of(whole)
    moved = [n for n, value in whole.features.items() if quiet.features[n] != pytest.approx(value, 0.1, 0.3, True)]
    assert len(moved) <= 3, moved


def test_measuring_again_from_the_folder_gives_the_same(run, whole):
    assert run(replay(whole.folder, whole.interview)).interview == whole.interview


def test_swapping_roles_moves_the_pauses_too(whole):
    swapped = swap_roles(whole.interview, "patient", "companion")
    assert {item.role for item in (*swapped.words, *swapped.segments, *swapped.pauses)} == {"companion"}
    assert replace(swap_roles(swapped, "patient", "companion"), quality=whole.interview.quality) == whole.interview


def test_silence_fans_coughs_and_tones_give_no_words_and_no_features(run, spliced):
    rng = np.random.default_rng(5)
    noises = [sounds.at_level(make(rng), -24) for _ in range(6) for make in (sounds.cough, sounds.tone)]
    fan = sounds.at_level(sounds.fan(20 * 16000, rng), -35)
    outcome = run([np.zeros(12 * 16000, np.float32), spliced(5, fan, *(part for n in noises for part in (2, n)))])
    assert outcome.interview.words == ()
    assert all(map(math.isnan, outcome.features.values()))
    assert outcome.result.probabilities is None


def test_what_the_agent_plays_and_voice_samples_are_never_measured(run, said, spliced):
    sample, prompt = said("money"), said("news")
    asked_s = 2 + len(sample) / 16000
    answer_s = round(asked_s + len(prompt) / 16000, 3)
    log = [
        Event("voice_start", 0.5, role="patient"),
        Event("voice_stop", asked_s - 0.5),
        Event("question", asked_s, "news"),
        Event("agent_start", asked_s),
        Event("agent_stop", answer_s),
    ]
    outcome = run([*log[::-1], spliced(1, sample, 1, prompt, 1, said("memory"), 1)])
    assert text_of(outcome) == "please tell me about the last time that your memory let you down"
    assert min(part.start_s for part in outcome.interview.segments if part.role == "patient") > answer_s
    ((question_id, starts_s),) = [(question.id, question.answer_s) for question in outcome.interview.questions]
    assert (question_id, starts_s) == ("news", answer_s)


@pytest.mark.parametrize(("question", "is_read_early"), [("picture", True), ("news", False)])
def test_the_last_answer_is_read_while_the_agent_waits_for_more(
    run, said, spliced, monkeypatch, question, is_read_early
):
    sent, send = [], Reading._send
    monkeypatch.setattr(Reading, "_send", lambda self, *count: sent.append(bool(self._waiting)) or send(self, *count))

    def stream():
        yield Event("question", 0.1, question)
        yield spliced(1, said("memory"), 20)
        assert any(sent) == is_read_early

    assert text_of(run(stream())) == "please tell me about the last time that your memory let you down"


def test_a_task_whose_timer_was_forgotten_still_ends_after_its_minute(run, said, spliced):
    log = [Event("question", 0, "animals"), Event("timer_start", 0.2, "animals"), Event("timer_stop", 0.5, "animals")]
    outcome = run([*log, Event("question", 1, "p_words"), spliced(2, said("news"), 70)])
    assert [(question.answer_s, question.end_s) for question in outcome.interview.questions] == [(0.2, 0.5), (1, 61)]


def test_given_turns_stand_in_for_the_diariser_and_their_pauses_are_found(run, audio, whole):
    third_s = whole.interview.pauses[-1].end_s
    outcome = run(
        [audio], turns=(Passage("companion", 0, third_s - 3), Passage("patient", third_s - 3, len(audio) / 16000))
    )
    assert text_of(outcome) == "please tell me about the last time that your memory let you down"
    assert max(p.end_s - p.start_s for p in outcome.interview.pauses) == pytest.approx(2.0, abs=0.12)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_speech_in_another_language_is_not_scored(run, tmp_path):
    text = "Am Wochenende war ich mit meiner Tochter im Garten, und danach haben wir zusammen Kaffee getrunken."
    subprocess.run(["espeak-ng", "-v", "de", "-s", "150", "-w", tmp_path / "de.wav", text], check=True)
    assert "English" in " ".join(run(read_blocks(tmp_path / "de.wav")).result.withheld)


def test_a_recording_with_no_samples_is_refused(run):
    with pytest.raises(InputError, match="no sound"):
        run([])


@pytest.mark.parametrize("call", ["call1", "call5"])
def test_a_call_has_its_words_and_two_roles(run, public_data, call):
    (reference,) = [each for each in read_references(public_data / "calls") if each.audio.stem == call]
    outcome = run(read_blocks(reference.audio))
    assert "how can i help you today" in text_of(outcome, "agent")
    assert "hi my name is" in text_of(outcome, "patient")
    assert "roles right in 1/1" in scores.who_spoke([reference.speakers], [outcome.interview])
    assert outcome.interview.questions == ()


def test_the_user_can_overrule_the_roles(run, public_data, settings):
    blocks = list(read_blocks(public_data / "calls" / "call5.flac"))[:12]
    assert "how can i help you today" in text_of(run(blocks, roles=["patient", "agent"]))
    assert not text_of(run(blocks, replace(settings, speakers=1)), "agent")


def test_without_its_log_the_sample_still_has_its_questions_and_the_patient_keeps_the_lone_words(run):
    interview = run(read_blocks(SAMPLE_AUDIO)).interview
    assert [question.id for question in interview.questions] == [prompt.id for prompt in read_script().prompts]
    for task in interview.questions[9:11]:
        roles = [word.role for word in interview.words if task.answer_s <= word.start_s < task.end_s]
        assert len(roles) > 5 and set(roles) == {"patient"}
