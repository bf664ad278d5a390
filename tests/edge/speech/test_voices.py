"""Whole recordings, with both voice models."""

import csv
from dataclasses import replace

import numpy as np
import pytest
import soxr

from edge.scoring.speaker_faults import findings, speaker_faults
from edge.site.settings import for_recipe
from edge.speech.audio.files import read_blocks
from edge.speech.voices.voice_check import same_voice
from shared.interview import Event


@pytest.fixture(scope="module", params=["builtin", "campplus.onnx"])
def either(request):
    if request.param == "builtin":
        return for_recipe(None, whisper="base.en", voice_model="builtin")
    file = request.getfixturevalue("public_data") / "voice_model" / request.param
    return for_recipe(None, whisper="base.en", voice_model=str(file))


def lower(speech):
    return soxr.resample(speech, 11500, 16000)


def words_of(interview, role):
    return " ".join(word.text for word in interview.words if word.role == role).lower()


@pytest.mark.parametrize("case", ["one_word", "talkative_wife", "encouraged_animals", "slow"])
def test_every_line_goes_to_its_speaker_with_no_doubt(run, either, public_data, case):
    interview = run(read_blocks(public_data / "cases" / f"{case}.flac"), either).interview
    for line in csv.DictReader((public_data / "cases" / f"{case}.tsv").read_text().splitlines(), delimiter="\t"):
        start_s, end_s = float(line["start"]), float(line["end"])
        assert {word.role for word in interview.words if start_s < word.end_s < end_s + 0.1} == {line["speaker"]}
    assert speaker_faults(interview) == [] and interview.quality.role_sureness > 0.8
    assert bool(findings(interview)) == (case in ("one_word", "talkative_wife"))


def test_a_television_withholds_the_score_and_is_named(run, settings, public_data):
    outcome = run(read_blocks(public_data / "cases" / "slow-television.flac"))
    assert "talk in the background" in outcome.result.withheld[0]


def test_a_quiet_voice_that_takes_turns_is_no_background(run, settings, said, spliced):
    parts = [(said(name), 0.3, lower(said("weekend")) / 5, 0.05) for name in ("reason", "memory", "news", "school")]
    interview = run([spliced(1, *(sound for part in parts for sound in part), 1)]).interview
    assert interview.quality.background_talk_s == 0
    assert len({word.role for word in interview.words}) == 2


def test_a_companion_who_comes_late_with_no_sample_is_not_the_patient(run, either, said, spliced):
    sample = said("money")
    over_s = 1.5 + len(sample) / 16000
    log = [Event("voice_start", 0.5, role="patient"), Event("voice_stop", over_s)]
    log += [Event("agent_start", over_s), Event("agent_stop", over_s + 0.3)]
    audio = spliced(1, sample, 2, said("news"), 0.05, lower(said("school")), 1, lower(said("jobs")), 1)
    interview = run([*log, audio], either).interview
    assert words_of(interview, "patient") == "what have you seen or heard in the news lately?"
    assert "school" in words_of(interview, "other") and not interview.quality.role_doubt


@pytest.mark.parametrize("speakers", [1, 2])
def test_a_given_number_of_voices_is_kept(run, settings, said, spliced, speakers):
    audio = spliced(1, said("news"), 1, lower(said("school")), 1, said("memory"), 1, lower(said("weekend")), 1)
    assert (
        len({part.role for part in run([audio], replace(settings, speakers=speakers)).interview.segments}) == speakers
    )


def test_a_lone_voice_that_asks_is_in_doubt_unless_the_user_says_that_one_person_speaks(run, settings, said, spliced):
    audio = spliced(0.5, said("weekend"), 0.5)
    assert run([audio]).interview.quality.role_doubt
    assert not run([audio], replace(settings, speakers=1)).interview.quality.role_doubt


def test_two_samples_are_told_to_be_one_voice_or_two(either, said, spliced):
    first, second, model = spliced(0.5, said("reason")), said("school"), either.recipe.voice_model
    assert same_voice(first, spliced(0.5, second), model)
    assert not same_voice(first, spliced(0.5, lower(second)), model)
    assert not same_voice(first, np.zeros(96000, np.float32), model)
