"""The CPU time of the features, on the demo's interview laid end to end: python -m scripts.benchmarks.features"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import process_time
from typing import TypeVar

import numpy as np

from edge.capture.demo import SAMPLE_AUDIO, run_demo
from edge.site.settings import settings_for
from scripts.whole_audio import read_whole
from shared.features.meter import Meter, preload
from shared.interview import MEASURED_ROLES, SAMPLE_RATE, Interview, Pause, Question, Segment, Word
from shared.language.text import ends_sentence

Part = TypeVar("Part", Word, Segment, Pause, Question)


def repeated(one: Interview, copies: int) -> Interview:
    def shifted(parts: Sequence[Part]) -> tuple[Part, ...]:
        return tuple(replace(p, start_s=p.start_s + by_s, end_s=p.end_s + by_s) for by_s in starts_s for p in parts)

    starts_s = [copy * one.duration_s for copy in range(copies)]
    # A number in each sentence keeps the copies from sharing their sentence vectors.
    words = [replace(w, text=f"{at} {w.text}") if ends_sentence(w) else w for at, w in enumerate(shifted(one.words))]
    return replace(
        one,
        duration_s=copies * one.duration_s,
        words=tuple(words),
        segments=shifted(one.segments),
        pauses=shifted(one.pauses),
        questions=tuple(
            replace(q, answer_s=q.answer_s + starts_s[at // len(one.questions)])
            for at, q in enumerate(shifted(one.questions))
        ),
        log=tuple(replace(event, at_s=event.at_s + by_s) for by_s in starts_s for event in one.log),
    )


def timed(interview: Interview, audio: np.ndarray) -> str:
    def read(start_s: float, end_s: float) -> np.ndarray:
        return audio.take(np.arange(round(start_s * SAMPLE_RATE), round(end_s * SAMPLE_RATE)) % len(audio))

    meter, measured = Meter(read), [part for part in interview.segments if part.role in MEASURED_ROLES]
    began = process_time()
    for part in measured:
        meter.warm(part.start_s, part.end_s)
    meter.warm_words(interview.words)
    warmed = process_time()
    meter.measure(interview)
    ended, speech_s = process_time(), sum(part.end_s - part.start_s for part in measured)
    return (
        f"| {interview.duration_s / 60:.0f} min | {speech_s:.0f} s | {warmed - began:.2f} s | {ended - warmed:.2f} s "
        f"| {(ended - began) / speech_s:.4f} |"
    )


def main() -> None:
    began = process_time()
    preload()
    print(f"Loading: {process_time() - began:.2f} s")
    with tempfile.TemporaryDirectory() as out:
        one = run_demo(settings_for(whisper="base.en"), Path(out)).interview
    audio = read_whole(SAMPLE_AUDIO)
    print("| interview | measured speech | as it goes | left at the end | CPU seconds per second of speech |")
    for minutes in (15, 150):
        print(timed(repeated(one, round(minutes * 60 / one.duration_s)), audio), flush=True)


if __name__ == "__main__":
    main()
