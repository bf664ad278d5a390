"""Fluency lists, with the mark that a clinician would give each response."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shared.interview.script import Task

# Related words stand together, as people give them in runs. "mice=mouse" is a form and its entry.
RUNS = {
    "animals": (
        "dog, cat, rabbit, hamster, guinea pig, mice=mouse, goldfish",
        "cow, sheep, horse, pigs=pig, goat, chickens=chicken, donkey, geese=goose",
        "lion, tiger, elephant, giraffe, zebra, monkeys=monkey, leopard, hippopotamus, gorilla",
        "fox, badger, squirrel, hedgehog, wolves=wolf, polar bear, kangaroo, camel",
        "dolphin, shark, octopus, sea lion, penguins=penguin, salmon, killer whale",
        "eagle, parrot, sparrow, ostrich, crocodile, snakes=snake, lizard, frog, spider",
    ),
    "letter": (
        "potato, pepper, peaches=peach, pineapple, pudding, pasta, pancake",
        "pencil, paper, paint, picture, poem, pages=page, printer",
        "pillow, plate, pocket, purse, piano, parcel, puzzle",
        "purple, pink, polite, proud, perfect, popular, private",
        "push, pull, play, promise, protect, practice, pretend",
        "park, palace, pavement, planet, prison, pilot, police, plants=plant",
    ),
}
INTRUSIONS = {"animals": ("carrot", "tractor", "banana"), "letter": ("Peter", "Paris", "Portugal", "Patrick", "bottle")}
OTHER_FORMS = {
    "dog": "dogs",
    "cat": "cats",
    "mouse": "mouse",
    "horse": "horses",
    "pencil": "pencils",
    "plate": "plates",
}
ASIDES = ("Let me think.", "What else is there?", "Oh dear, this is hard.", "I can't think of any more.")
FILLERS = ("Um,", "Uh,")


@dataclass(frozen=True)
class Response:
    wait_s: float
    text: str
    correct: bool = False


def _fresh(task: Task, rng: np.random.Generator) -> Iterator[str]:
    runs = [rng.permutation(run.split(", ")).tolist() for run in RUNS[task]]
    while runs := [run for run in runs if run]:
        run = runs[rng.integers(len(runs))]
        for _ in range(min(len(run), int(rng.integers(1, 5)))):
            yield run.pop()


def responses(
    task: Task, words_a_minute: float, slip: float, filler: float, rng: np.random.Generator
) -> Iterator[Response]:
    """More than a minute's worth, ever slower. The caller stops when the time is up."""
    given: list[str] = []
    for word in _fresh(task, rng):
        form, _, entry = word.partition("=")
        mean_wait_s = max(60 / words_a_minute - 0.8, 0.6) * (0.4 + 1.1 * len(given) / words_a_minute)
        said = [rng.choice(FILLERS)] if rng.random() < filler else []
        if given and rng.random() < slip:
            again = rng.choice(given)
            said.append(f"{OTHER_FORMS.get(again, again).capitalize()}.")
        if rng.random() < slip / 2:
            said.append(f"{rng.choice(INTRUSIONS[task]).capitalize()}.")
        if len(given) > 2 and rng.random() < 0.12:
            said.append(f"I said {given[0]}." if rng.random() < 0.3 else rng.choice(ASIDES))
        waits_s = (0.3 + rng.gamma(3, mean_wait_s / 3 / (len(said) + 1), len(said) + 1)).tolist()
        yield from (Response(wait_s, str(text)) for wait_s, text in zip(waits_s, said, strict=False))
        yield Response(waits_s[-1], f"{form.capitalize()}.", correct=True)
        given.append(entry or form)
