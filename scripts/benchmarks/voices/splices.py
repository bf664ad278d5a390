"""Talks spliced from read speech. The voices are real; the words make no conversation, so there are no roles."""

from functools import cache
from pathlib import Path

import numpy as np
import parselmouth
import soundfile

from scripts.benchmarks.speech.splice import Clip, phrases
from scripts.benchmarks.voices import cast
from scripts.benchmarks.voices.scene import Line, Talk, staged
from shared.interview import SAMPLE_RATE

KINDS = ("like voices", "three like voices", "quick turns", "brief speaker", "one voice", "one halting voice")
_SCRAP = SAMPLE_RATE // 2


@cache
def pitch_and_phrases(source: Path) -> tuple[float, list[np.ndarray]]:
    """Of a clip, or of a folder of clips."""
    clips = [Clip(source.stem, soundfile.read(file)[0]) for file in sorted(source.glob("*.flac")) or [source]]
    pitch = parselmouth.Sound(clips[0].audio, SAMPLE_RATE).to_pitch().selected_array["frequency"]
    return float(np.median(pitch[pitch > 0])), [phrase.audio for phrase in phrases(clips)]


def _cut(source: Path, speech_s: float, longest_s: float) -> list[np.ndarray]:
    """A reader's first `speech_s`, with the longer phrases parted at their quietest. Nothing is said twice."""
    waiting, parts, margin = pitch_and_phrases(source)[1][::-1], list[np.ndarray](), SAMPLE_RATE // 2
    while waiting and sum(map(len, parts)) < speech_s * SAMPLE_RATE:
        phrase = waiting.pop()
        if len(phrase) <= longest_s * SAMPLE_RATE:
            parts.append(phrase)
        else:
            at = margin + int(np.convolve(phrase[margin:-margin] ** 2, np.ones(800), "same").argmin())
            waiting += [phrase[at:], phrase[:at]]
    return parts


def _nearest(source: Path, others: list[Path], rng: np.random.Generator, count: int) -> list[Path]:
    pitch = pitch_and_phrases(source)[0]
    by_pitch = sorted((o for o in others if o != source), key=lambda o: abs(np.log(pitch_and_phrases(o)[0] / pitch)))
    return [by_pitch[index] for index in rng.permutation(5)[:count]]


def splice(data: Path, part: cast.Part, kind: str, rng: np.random.Generator) -> Talk:
    brief, is_alone = cast.readers(data, part), kind.startswith("one")
    lengthy = cast.every_third([path for path in (data / "read").iterdir() if path.is_dir()], part)
    pool = lengthy if kind == "brief speaker" or (is_alone and rng.random() < 0.4) else brief
    first = pool[rng.integers(len(pool))]
    others = _nearest(first, brief, rng, 0 if is_alone else 1 + (kind == "three like voices"))
    longest_s = 2.0 if kind == "quick turns" else 4.0
    supplies = {first.stem: _cut(first, rng.uniform(20, 70), longest_s)}
    supplies |= {o.stem: _cut(o, *((5, 1.5) if kind == "brief speaker" else (99, longest_s))) for o in others}
    if kind == "one halting voice":  # half of it is scraps the length of a word
        own = supplies[first.stem]
        own[len(own) // 2 :] = [
            scrap for part in own[len(own) // 2 :] for scrap in np.array_split(part, len(part) // _SCRAP or 1)
        ][:20]
    lines: list[Line] = []
    for voice in rng.permutation([voice for voice, parts in supplies.items() for _ in parts]).tolist():
        quick = kind == "quick turns" and lines and lines[-1].voice != voice
        lines.append(Line(voice, supplies[voice].pop(0), rng.uniform(-0.1, 0.2) if quick else rng.uniform(0.25, 1.5)))
    return Talk(kind, *staged(lines, rng))
