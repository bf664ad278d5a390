"""Made-up interviews and voices, whose true measures are known."""

import re
from itertools import groupby

import numpy as np

from shared.features.catalogue import VERSIONS
from shared.features.meter import Meter
from shared.interview import SAMPLE_RATE, Event, Interview, Pause, Question, Segment, Visit, Word
from shared.interview.recipe import Recipe

WORD_S, GAP_S, PROMPT_S = 0.5, 1.0, 2.0
TASKS = {"animals": "animals", "p_words": "letter", "f_words": "letter", "picture": "picture"}


def interview(*lines, logged=True):
    """A line is "?id" (the agent asks) or "role: words", in which "(2)" is a silence of 2 s.

    Each word takes `WORD_S`, and a silence of `GAP_S` follows each line.
    """
    words, segments, pauses, asked, log, now = [], [], [], [], [], 0.0
    for line in lines:
        if line.startswith("?"):
            asked.append((line[1:], now))
            log += Event("question", now, line[1:]), Event("agent_start", now), Event("agent_stop", now + PROMPT_S)
            segments.append(Segment(now, now + PROMPT_S, "agent"))
            now += PROMPT_S + GAP_S
            continue
        role, text = line.split(": ", 1)
        for silent, run in groupby(text.split(), lambda part: bool(re.fullmatch(r"\([\d.]+\)", part))):
            start = now
            for part in run:
                end = now + (float(part[1:-1]) if silent else WORD_S)
                if not silent:
                    words.append(Word(part, now, end, role, part.strip(",.").lower() in ("um", "uh", "er", "erm")))
                now = end
            (pauses if silent else segments).append((Pause if silent else Segment)(start, now, role))
        now += GAP_S
    ends = [*(start for _, start in asked[1:]), now]
    questions = [
        Question(name, TASKS.get(name, "conversation"), start, start + PROMPT_S, end)
        for (name, start), end in zip(asked, ends, strict=False)
    ]
    recipe = Recipe(VERSIONS, "none", "none", "none", "none")
    parts = words, segments, pauses, questions, log if logged else ()
    return Interview(Visit("made-up"), recipe, now, *map(tuple, parts))


def voice(seconds, pitch_hz=120.0, levels_db=None):
    """A sum of harmonics. The pitch may be given for each sample; the levels fall by 6 dB an octave if not given."""
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(pitch_hz, round(seconds * SAMPLE_RATE))) / SAMPLE_RATE
    levels_db = -20 * np.log10(np.arange(1, 21)) if levels_db is None else levels_db
    return 0.1 * sum(10 ** (level / 20) * np.sin(n * phase) for n, level in enumerate(levels_db, 1))


def meter(audio):
    samples = np.asarray(audio, dtype=np.float32)
    return Meter(lambda start_s, end_s: samples[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)])


def measure(*lines, audio=(), logged=True):
    return meter(audio).measure(interview(*lines, logged=logged))


def measure_sound(audio):
    """The features of one turn of the patient that fills `audio`."""
    return measure("patient: " + "ah " * int(len(audio) / SAMPLE_RATE / WORD_S), audio=audio)
