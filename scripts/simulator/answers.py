"""What a person says to an open question, and how long they wait before each phrase."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scripts.simulator.people import Person
from shared.interview import Role
from shared.interview.script import Prompt

PHRASES = tomllib.loads((Path(__file__).parent / "phrases.toml").read_text(encoding="utf-8"))
LONGER = {"picture": 2.2, "weekend": 1.3, "worried": 0.6}  # than a typical answer


@dataclass(frozen=True)
class Phrase:
    wait_s: float
    text: str
    role: Role = "patient"


def _one_of(phrases: str, rng: np.random.Generator) -> str:
    return str(rng.choice(phrases.split("|")))


def _story(person: Person, prompt: Prompt, rng: np.random.Generator) -> list[str]:
    bank, traits = PHRASES[prompt.id], person.traits
    complains = "complaints" in bank and rng.random() < traits.complaint
    story = str(rng.choice(bank["complaints" if complains else "stories"])).split("|")
    length = max(1, round(traits.phrases * LONGER.get(prompt.id, 1) * rng.lognormal(0, 0.25)))
    told = [story[0], *(story[at] for at in sorted(rng.permutation(range(1, len(story)))[: length - 1]))]
    said = [_one_of(PHRASES["any"]["lead_in"], rng)] if rng.random() < 0.2 else []
    for phrase in told:
        said.append(_one_of(PHRASES["any"]["vague"], rng) if rng.random() < traits.vague else phrase)
    if len(told) > 1 and rng.random() < traits.slip:
        said.append(told[0])
    return said


def answer(person: Person, prompt: Prompt, rng: np.random.Generator) -> Iterator[Phrase]:
    traits, accompanied = person.traits, "companion" in person.voices
    at_a_loss = prompt.task != "picture" and rng.random() < traits.dont_know
    said = [_one_of(PHRASES["any"]["dont_know"], rng)] if at_a_loss else _story(person, prompt, rng)
    if at_a_loss:
        said.append(_one_of(PHRASES["any"]["appeal" if accompanied and rng.random() < 0.5 else "vague"], rng))
    for index, text in enumerate(said):
        wait_s = traits.pause_s * rng.lognormal(0, 0.45) + (0.4 if index == 0 else 0)
        if rng.random() < traits.filler:
            yield Phrase(wait_s, _one_of(PHRASES["any"]["fillers"], rng))
            wait_s = traits.pause_s * rng.uniform(0.2, 0.8)
        yield Phrase(wait_s, text)
    if accompanied and rng.random() < (0.9 if at_a_loss else 0.15 + traits.vague / 1.4):
        yield Phrase(rng.uniform(0.4, 1.0), _one_of(PHRASES[prompt.id]["companion"], rng), "companion")
