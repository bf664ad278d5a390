"""Who is interviewed. The traits are made up, with classes that overlap; they are no clinical findings."""

from dataclasses import dataclass, replace

import numpy as np

from scripts.simulator.voices import SEX_OF, Voice
from shared.interview import Role, Visit

PER_CLASS = 15


@dataclass(frozen=True)
class Traits:
    pause_s: float  # the median silence between two phrases
    filler: float  # the chance of "um" or "er" before a phrase
    phrases: float  # in a typical answer
    vague: float  # the chance that a phrase has no detail
    dont_know: float  # the chance of having no answer
    words_a_minute: float  # in a fluency task
    slip: float  # the chance of a repeat or an intrusion
    complaint: float  # the chance of owning to trouble with memory
    companion: float  # the chance of bringing someone


TYPICAL = {
    "HC": Traits(0.45, 0.10, 3.1, 0.084, 0.03, 21, 0.04, 0.25, 0.20),
    "FMD": Traits(0.50, 0.22, 3.5, 0.084, 0.05, 18, 0.05, 0.90, 0.30),
    "MCI": Traits(0.68, 0.28, 2.8, 0.245, 0.13, 14, 0.12, 0.65, 0.55),
    "ND": Traits(0.95, 0.22, 2.3, 0.42, 0.30, 9, 0.22, 0.30, 0.80),
}


@dataclass(frozen=True)
class Person:
    seed: int
    label: str
    visit: Visit
    traits: Traits
    voices: dict[Role, Voice]


def _traits(label: str, rng: np.random.Generator) -> Traits:
    """Part of the way towards another class, and then scattered."""
    own, other = (np.log(list(vars(TYPICAL[name]).values())) for name in (label, rng.choice(list(TYPICAL))))
    drawn = own + rng.uniform(0, 0.35) * (other - own) + rng.normal(0, 0.16, len(own))
    return Traits(*np.exp(drawn).tolist())


def person(seed: int, subject: str, label: str, voice: str, *, accompanied: bool | None = None) -> Person:
    rng = np.random.default_rng([seed, 0])
    traits = _traits(label, rng)
    present: tuple[Role, ...] = ("patient", "other")
    if rng.random() < traits.companion if accompanied is None else accompanied:
        present = ("patient", "companion", "other")
    names = [voice, *rng.permutation([name for name in SEX_OF if name != voice]).tolist()]
    level_db = rng.uniform(-31, -24)
    voices = {
        role: Voice(name, rng.uniform(0.92, 1.06), level_db - (role != "patient") * rng.uniform(0, 4))
        for role, name in zip(present, names, strict=False)
    }
    visit = Visit(
        subject,
        age=int(np.clip(rng.normal(68, 7), 50, 88)),
        sex=SEX_OF[voice],
        education=float(rng.integers(10, 18)),
        present=present,
        consented=present,
        simulated=True,
    )
    return Person(seed, label, visit, traits, voices)


def cohort() -> list[Person]:
    """Every class has the same voices in the same numbers. Age and schooling are drawn alike for all."""
    labels, voices = list(TYPICAL), list(SEX_OF)
    return [
        person(index, f"sim{index + 1:02}", labels[index % len(labels)], voices[index // len(labels) % len(voices)])
        for index in range(PER_CLASS * len(labels))
    ]


def sample() -> Person:
    """One more, who is in no table, and has just the traits that are typical of a class."""
    return replace(person(101, "simulated-sample", "ND", "ljspeech", accompanied=True), traits=TYPICAL["ND"])
