"""Made-up interviews in Piper's voices, for the roles."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from edge.speech.setup import VoiceTurn
from scripts.benchmarks.voices import cast
from scripts.benchmarks.voices.scene import Line, Talk, staged
from scripts.simulator.voices import Voice
from shared.interview import Event

KINDS = (
    *("plain", "one word", "quick turns", "talkative companion", "companion first"),
    *("encouraged list", "picture", "television", "samples", "late companion", "lone list"),
)
_LOGGED = ("samples", "late companion")  # the laptop asks, and the patient has given a sample
_SAMPLE = ("It's a garden on a windy day.", "The girl is watering a flower pot,", "A boy is climbing a ladder,")

Said = tuple[str, str]  # the role and the text


@cache
def _texts() -> tuple[dict[str, Any], dict[str, Any]]:
    here = Path(__file__).parent
    ours, stories = here / "lines.toml", here.parents[1] / "simulator" / "phrases.toml"
    return tomllib.loads(ours.read_text(encoding="utf-8")), tomllib.loads(stories.read_text(encoding="utf-8"))


def _one(choices: str, rng: np.random.Generator) -> str:
    return str(rng.choice(choices.split("|")))


def _story(topic: str, phrases: int, rng: np.random.Generator) -> list[Said]:
    return [("patient", text) for text in str(rng.choice(_texts()[1][topic]["stories"])).split("|")[:phrases]]


def _list(rng: np.random.Generator) -> Iterator[Said]:
    lines = _texts()[0]
    yield "agent", _one(lines["set_animals"], rng)
    for at, animal in enumerate(rng.permutation(lines["animals"].split("|"))[: rng.integers(7, 13)].tolist()):
        yield "patient", animal
        if at % 4 == 3:
            yield "agent", _one(lines["encourage"], rng)
    yield "agent", lines["stop"]


def _conversation(kind: str, rng: np.random.Generator) -> Iterator[Said]:
    lines, stories = _texts()
    topics = [topic for topic in lines if isinstance(lines[topic], dict)]
    manner, terse = _one("for_them|about_them", rng), kind == "one word" or (kind == "samples" and rng.random() < 0.5)
    for at, topic in enumerate(topics if terse else sorted(rng.permutation(topics)[:5], key=topics.index)):
        yield "agent", _one(lines[topic]["ask"], rng)
        own = _story(topic, int(rng.integers(1, 4)), rng)
        theirs = [("companion", lines[topic][manner])]
        if terse:
            own = [("patient", _one(lines[topic]["short"], rng))]
        elif kind in ("talkative companion", "companion first"):
            own = [("patient", _one(f"{lines[topic]['short']}|{stories['any']['dont_know']}|{own[0][1]}", rng))]
        if kind == "companion first" and rng.random() < 0.6:
            yield from theirs + own
        elif kind in ("talkative companion", "companion first") or (kind in _LOGGED and at > 2):
            yield from own + theirs
        else:
            yield from own
        if kind not in _LOGGED and rng.random() < 0.25:
            yield "agent", _one(lines["thanks"], rng)


def _said(kind: str, rng: np.random.Generator) -> list[Said]:
    if kind == "encouraged list":
        return list(_list(rng))
    if kind == "lone list":
        return [said for said in (*_list(rng), *_story("news", int(rng.integers(3)), rng)) if said[0] == "patient"]
    if kind == "picture":
        told, probe = _story("picture", 12, rng), [("agent", _one(_texts()[0]["probe"], rng))]
        return [("agent", _texts()[0]["set_picture"]), *told[:8], *probe, *told[8:]] if rng.random() < 0.6 else told
    sampled = {"samples": ("patient", "companion"), "late companion": ("patient",)}.get(kind, ())
    return [*((role, text) for role in sampled for text in _SAMPLE), *_conversation(kind, rng)]


def _voices(part: cast.Part, rng: np.random.Generator) -> dict[str, Voice]:
    """Two of the three people share a Piper voice, played 12% to 20% apart in pitch and size."""
    one, other = rng.permutation(cast.PIPER[part]).tolist()
    apart = rng.uniform(1.06, 1.095)
    voices = [Voice(one, 1 / apart), Voice(one, apart), Voice(other, rng.uniform(0.92, 1.08))]
    return dict(zip(rng.permutation(["patient", "agent", "companion"]).tolist(), voices, strict=True))


def _log(truth: list[VoiceTurn]) -> Iterator[Event]:
    first = next(at for at, turn in enumerate(truth) if turn.voice == "agent")
    for at in range(0, first, len(_SAMPLE)):
        yield Event("voice_start", truth[at].start_s - 0.1, role="companion" if at else "patient")
        yield Event("voice_stop", truth[at + len(_SAMPLE) - 1].end_s + 0.1)
    for turn in truth:
        if turn.voice == "agent":
            yield from (Event("agent_start", turn.start_s), Event("agent_stop", turn.end_s + 0.2))


def interview(data: Path, part: cast.Part, kind: str, rng: np.random.Generator) -> Talk:
    voices = _voices(part, rng)
    lines: list[Line] = []
    for role, text in _said(kind, rng):
        wait_s = rng.uniform(0.5, 3.0 if kind in ("encouraged list", "television") else 1.8)
        if kind == "quick turns" and lines and lines[-1].voice != role:
            wait_s = rng.uniform(-0.1, 0.15)
        lines.append(Line(role, voices[role].say(text), wait_s, text))
    television = None
    if kind == "television":
        clips = rng.permutation(np.array(cast.readers(data, part)))[: int(rng.integers(1, 4))]
        television = np.concatenate([soundfile.read(clip)[0] for clip in clips])
    audio, truth = staged(lines, rng, television)
    return Talk(kind, audio, truth, tuple(_log(truth)) if kind in _LOGGED else ())
