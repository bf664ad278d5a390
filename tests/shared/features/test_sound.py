"""The acoustic measures, against signals whose values are known and against Praat run with its own settings."""

from math import isnan
from pathlib import Path

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call
from pytest import approx

import edge
from edge.speech.audio.files import read_blocks
from scripts.benchmarks.speech import phonation
from shared.features.sound import analyse
from shared.interview import SAMPLE_RATE
from tests.shared.features.talk import measure_sound, voice

PROMPTS = Path(edge.__file__).parent / "agent" / "prompts"


def measured(audio, name):
    return measure_sound(audio)[f"patient_{name}_mean"]


def pulses(periods_s, heights):
    """A damped resonance for each glottal cycle."""
    times_s = np.arange(round(sum(periods_s) * SAMPLE_RATE)) / SAMPLE_RATE
    starts_s = np.cumsum([0, *periods_s])
    cycle = np.searchsorted(starts_s, times_s, side="right") - 1
    since_s = times_s - starts_s[cycle]
    return heights[cycle] * (since_s * 1000) ** 2 * np.exp(-since_s * 1500) * np.sin(2 * np.pi * 600 * since_s)


@pytest.mark.parametrize("pitch_hz", [85, 120, 220, 330])
def test_a_steady_voice(pitch_hz):
    features = measure_sound(voice(1, pitch_hz))
    assert features["patient_pitch_mean"] == approx(pitch_hz, rel=0.001)
    assert all(features[f"patient_{name}_mean"] < 0.1 for name in ("intonation", "jitter", "shimmer", "nhr"))


def test_intonation_is_the_spread_of_pitch_in_semitones():
    glide = 110 * 2 ** (np.linspace(0, 6, 3 * SAMPLE_RATE) / 12)
    assert measured(voice(3, glide), "intonation") == approx(6 / 12**0.5, rel=0.02)


def test_a_slip_of_an_octave_is_not_intonation():
    features = measure_sound(np.concatenate([voice(1.6, 200), voice(0.4, 100)]))
    assert features["patient_pitch_mean"] == approx(200, abs=1)
    assert features["patient_intonation_mean"] < 0.2


@pytest.mark.parametrize("spread", [0.005, 0.02])
def test_jitter(spread):
    periods_s = 0.008 * (1 + np.random.default_rng(0).normal(0, spread, 260))
    truth = 100 * np.abs(np.diff(periods_s)).mean() / periods_s.mean()
    assert measured(pulses(periods_s, np.ones(260)), "jitter") == approx(truth, rel=0.1)


@pytest.mark.parametrize("spread", [0.02, 0.08])
def test_shimmer(spread):
    heights = 1 + np.random.default_rng(0).normal(0, spread, 260)
    truth = 100 * np.abs(np.diff(heights)).mean() / heights.mean()
    assert measured(pulses([0.008] * 260, heights), "shimmer") == approx(truth, rel=0.1)


@pytest.mark.parametrize("ratio_db", [5, 10, 20])
def test_harmonics_against_noise(ratio_db):
    clean = voice(2)
    features = measure_sound(
        clean + np.random.default_rng(0).normal(0, clean.std() / 10 ** (ratio_db / 20), len(clean))
    )
    assert features["patient_hnr_mean"] == approx(ratio_db, abs=0.7)
    assert features["patient_nhr_mean"] == approx(10 ** (-ratio_db / 10), rel=0.15)


def test_spectral_tilt_of_a_vowel():
    harmonics_hz = 100 * np.arange(1, 55)
    delay = np.exp(-2j * np.pi * harmonics_hz / 11000)
    poles = np.exp((-np.pi * 80 + 2j * np.pi * np.array([[500], [1500], [2500], [3500], [4500]])) / 11000)
    levels_db = -20 * np.log10(np.abs((1 - poles * delay) * (1 - poles.conj() * delay)).prod(axis=0) * harmonics_hz)
    features = measure_sound(voice(1, 100, levels_db))
    for name, harmonic in {"h2": 2, "a1": 5, "a2": 15, "a3": 25}.items():
        assert features[f"patient_h1_{name}_mean"] == approx(levels_db[0] - levels_db[harmonic - 1], abs=0.5)


def test_noise_has_a_spectrum_but_no_voice():
    features = measure_sound(np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE))
    assert all(isnan(features[f"patient_{name}_mean"]) for name in ("pitch", "jitter", "hnr", "h1_a1"))
    assert not isnan(features["patient_mfcc1_mean"])


def assert_agrees_with_praat(audio):
    audio = audio[: min(len(audio) // 8000, 40) * 8000].astype(float)
    sound = parselmouth.Sound(audio, SAMPLE_RATE)
    pitch = sound.to_pitch(pitch_floor=75, pitch_ceiling=500)
    points = call([sound, pitch], "To PointProcess (cc)")
    report = call([sound, pitch, points], "Voice report", 0, 0, 75, 500, 1.3, 1.6, 0.03, 0.45)
    praat = dict(line.strip().split(": ") for line in report.splitlines()[1:] if ": " in line)
    features = measure_sound(audio)
    track_hz, median_hz = pitch.selected_array["frequency"], float(praat["Median pitch"].split()[0])
    melody_hz = track_hz[(track_hz > median_hz / 1.78) & (track_hz < median_hz * 1.78)]  # within ten semitones
    assert features["patient_pitch_mean"] == approx(melody_hz.mean(), rel=0.02)
    for name, (label, tolerance) in {
        "jitter": ("Jitter (local)", 0.15),
        "shimmer": ("Shimmer (local)", 0.06),
        "hnr": ("Mean harmonics-to-noise ratio", 0.03),
        "nhr": ("Mean noise-to-harmonics ratio", 0.1),
    }.items():
        assert features[f"patient_{name}_mean"] == approx(float(praat[label].split()[0].rstrip("%")), rel=tolerance), (
            name
        )


def test_synthetic_speech_agrees_with_praats_voice_report():
    assert_agrees_with_praat(np.concatenate(list(read_blocks(PROMPTS / "p_words.opus"))))


def test_real_speech_agrees_with_praats_voice_report(public_data):
    for speaker in sorted(public_data.glob("read/*/")):
        assert_agrees_with_praat(
            np.concatenate([b for path in sorted(speaker.glob("*.flac")) for b in read_blocks(path)])
        )


def kaldi_mfcc(samples):
    """Kaldi's `compute-mfcc-feats` at its defaults, but with no dither and a step of 20 ms."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, 400)[::320]
    frames = frames - frames.mean(axis=1, keepdims=True)
    emphasised = frames - 0.97 * np.hstack([frames[:, :1], frames[:, :-1]])
    power = np.abs(np.fft.rfft(emphasised * np.hanning(400) ** 0.85, 512)[:, :256]) ** 2
    mels = 1127 * np.log1p(np.array([20, 8000, *np.arange(256) * 16000 / 512]) / 700)
    edges = np.linspace(mels[0], mels[1], 23 + 2)
    bank = np.array([np.interp(mels[2:], edges[band : band + 3], [0, 1, 0]) for band in range(23)])
    order = np.arange(13)
    cosines = np.sqrt(2 / 23) * np.cos(np.pi / 23 * np.outer(np.arange(23) + 0.5, order))
    cepstra = np.log(power @ bank.T) @ cosines * (1 + 11 * np.sin(np.pi * order / 22))
    cepstra[:, 0] = np.log((frames**2).sum(axis=1))
    return cepstra


def test_mfccs_follow_kaldis_definition():
    audio = voice(1, np.linspace(100, 200, SAMPLE_RATE)) * np.linspace(0.2, 1, SAMPLE_RATE)
    audio += np.random.default_rng(0).normal(0, 0.003, SAMPLE_RATE)
    truth = kaldi_mfcc(audio)
    assert analyse(audio).mfcc == approx(truth, abs=0.005)

    truth[:, 0] -= np.log(np.exp(truth[:, 0]).mean())
    features = measure_sound(audio)
    statistics = {"mean": truth.mean(0), "min": truth.min(0), "max": truth.max(0), "sd": truth.std(0, ddof=1)}
    for name, values in statistics.items():
        assert [features[f"patient_mfcc{index}_{name}"] for index in range(13)] == approx(values, abs=0.005)


@pytest.fixture(scope="module", params=["weekend", "money"])
def sentence(request):
    return np.concatenate(list(read_blocks(PROMPTS / f"{request.param}.opus")))[: 3 * SAMPLE_RATE].astype(float)


@pytest.mark.parametrize("hum", [0, 0.2])
def test_a_whisper_has_no_pitch(sentence, hum):
    audio = phonation.whispered(sentence, np.random.default_rng(0))
    features = measure_sound(audio + hum * audio.std() * np.sin(2 * np.pi * 120 * np.arange(len(audio)) / SAMPLE_RATE))
    names = ("pitch_mean", "intonation_mean", "jitter_mean", "shimmer_mean", "hnr_mean", "h1_h2_mean", "cpp")
    assert all(isnan(features[f"patient_{name}"]) for name in names)
    assert not isnan(features["patient_mfcc1_mean"])


@pytest.mark.parametrize(("pitch_hz", "jitter", "noise_db"), [(120, 0.03, -3), (200, 0.03, -3), (82, 0.08, -15)])
def test_a_hoarse_or_creaky_voice_keeps_its_pitch(sentence, pitch_hz, jitter, noise_db):
    audio = phonation.rough(sentence, pitch_hz, jitter, noise_db, np.random.default_rng(0))
    assert measured(audio, "pitch") == approx(pitch_hz, rel=0.1)


def test_cepstral_peak_prominence_is_praats_and_falls_with_breath(sentence):
    ours = []
    for noise_db in (-30, -12, -5):
        audio = phonation.rough(sentence, 150, 0.002, noise_db, np.random.default_rng(0))
        ours.append(measure_sound(audio)["patient_cpp"])
    assert ours[0] > ours[1] > ours[2]

    vowel = voice(1, 150) + np.random.default_rng(0).normal(0, 0.01, SAMPLE_RATE)
    theirs = []
    for start in range(0, SAMPLE_RATE - 800, 400):
        spectrum = parselmouth.Sound(vowel[start : start + 800] * np.hanning(800), SAMPLE_RATE).to_spectrum()
        cepstrum = call(spectrum, "To PowerCepstrum")
        theirs.append(call(cepstrum, "Get peak prominence", 75, 500, "None", 0.001, 0.025, "Straight", "Least squares"))
    assert measure_sound(vowel)["patient_cpp"] == approx(np.mean(theirs), abs=1)


def test_loudness_variation_is_the_spread_of_the_level():
    swell = voice(3) * 10 ** (np.linspace(0, 12, 3 * SAMPLE_RATE) / 20)
    assert measure_sound(swell)["patient_loudness_variation"] == approx(12 / 12**0.5, rel=0.03)
    assert measure_sound(voice(3))["patient_loudness_variation"] < 0.1
