"""Who says what, in each kind of talk that a memory clinic records."""

import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from scripts.benchmarks.voices.cast import Part

Said = tuple[str, str]  # who speaks, and the text


class Writer:
    def __init__(self, part: Part, rng: np.random.Generator) -> None:
        wordings = sorted(Path(__file__).with_name("wordings").glob(f"{part}-*.toml"))
        self._lines = tomllib.loads(wordings[rng.integers(len(wordings))].read_text(encoding="utf-8"))
        self._rng = rng

    def _one(self, choices: str) -> str:
        return str(self._rng.choice(choices.split("|")))

    def _line(self, who: str, key: str, chance: float = 1.0) -> list[Said]:
        return [(who, self._one(self._lines[key]))] if self._rng.random() < chance else []

    def _topics(self, count: int) -> list[dict[str, str]]:
        topics = [topic for topic in self._lines.values() if isinstance(topic, dict)]
        return [topics[at] for at in sorted(self._rng.permutation(len(topics))[:count])]

    def _exchanges(self, exchanges: list[str], count: int, answerer: str) -> Iterator[Said]:
        for at in sorted(self._rng.permutation(len(exchanges))[:count]):
            yield from zip(("agent", answerer), exchanges[at].split("/"), strict=True)

    def _greeting(self) -> Iterator[Said]:
        return self._exchanges(self._lines["greeting"].split("|"), int(self._rng.random() < 0.4), "patient")

    def _answer(self, topic: dict[str, str], *, brief: bool) -> list[Said]:
        told = topic["told"].split("|")
        if brief:
            return [("patient", self._one(f"{topic['short']}|{self._one(self._lines['lost'])}|{told[0]}"))]
        return [("patient", text) for text in told[: self._rng.integers(1, 4)]]

    def plain(self, *, asks_back: float = 0, colleague: bool = False, interrupted: bool = False) -> Iterator[Said]:
        yield from self._greeting()
        for at, topic in enumerate(self._topics(5)):
            question = ("colleague" if colleague and at > 2 else "agent", self._one(topic["ask"]))
            if puzzled := self._line("patient", "asks_back", asks_back):
                yield from (question, *puzzled)
            yield from (question, *self._answer(topic, brief=bool(asks_back)), *self._line("agent", "thanks", 0.25))
            yield from self._line("colleague", "interruption", interrupted and at == 2)

    def one_word(self, answers: int = 7, *, echoed: bool = False, helped: bool = False) -> Iterator[Said]:
        for topic, place in zip(self._topics(7), self._rng.permutation(7), strict=True):
            word = self._one(topic["short"])
            yield "agent", self._one(topic["ask"])
            yield from [("patient", word)] * int(place < answers)
            if helped:
                yield "companion", topic["about_them"]
            elif place >= answers:
                yield from self._line("agent", "unanswered", 0.6)
            elif echoed:
                yield from [("agent", word), *self._line("agent", "thanks", 0.5)]

    def accompanied(self, *, arrives: int = 0, first: float = 0, brief: bool = True) -> Iterator[Said]:
        """The companion speaks from the question `arrives` on, and before the patient with the chance `first`."""
        manner = self._one("for_them|about_them|to_them")
        for at, topic in enumerate(self._topics(5)):
            own, theirs = self._answer(topic, brief=brief), [("companion", topic[manner])] * (at >= arrives)
            yield "agent", self._one(topic["ask"])
            yield from theirs + own if self._rng.random() < first else own + theirs

    def answered_for(self) -> Iterator[Said]:
        """The companion gives every answer, and speaks only of "I" and "we". The patient gets in a word or two."""
        places = self._rng.permutation(5)[: self._rng.integers(1, 3)]
        for at, topic in enumerate(self._topics(5)):
            yield "agent", self._one(topic["ask"])
            yield from [("patient", self._one(topic["short"]))] * (at in places)
            yield "companion", topic["for_them"]

    def history(self) -> Iterator[Said]:
        """The interviewer also turns to the companion."""
        own = [
            said
            for topic in self._topics(3)
            for said in (("agent", self._one(topic["ask"])), *self._answer(topic, brief=True))
        ]
        theirs = list(self._exchanges(self._lines["history"], 4, "companion"))
        yield from own + theirs if self._rng.random() < 0.6 else theirs + own

    def test(self) -> Iterator[Said]:
        yield from (*self._greeting(), *self._exchanges(self._lines["test"], 8, "patient"))

    def animals(self, *, alone: bool = False) -> Iterator[Said]:
        said = self._line("agent", "set_animals")
        for at, animal in enumerate(
            self._rng.permutation(self._lines["animals"].split("|"))[: self._rng.integers(3, 13)]
        ):
            said += [("patient", str(animal)), *self._line("agent", "encourage", at % 3 == 2)]
        yield from (each for each in said + self._line("agent", "stop") if not alone or each[0] == "patient")

    def picture(self) -> Iterator[Said]:
        told = [("patient", text) for text in self._lines["picture"].split("|")[: self._rng.integers(4, 9)]]
        yield from (*self._line("agent", "set_picture", 0.6), *told[:3], *self._line("agent", "probe", 0.6), *told[3:])
        yield from self._line("agent", "thanks", 0.4)


DIALOGUES: dict[str, Callable[[Writer], Iterator[Said]]] = {
    "plain": Writer.plain,
    "asks back": partial(Writer.plain, asks_back=0.7),
    "two interviewers": partial(Writer.plain, colleague=True),
    "interrupted": partial(Writer.plain, interrupted=True),
    "one word": Writer.one_word,
    "one word, echoed": partial(Writer.one_word, echoed=True),
    "two answers": partial(Writer.one_word, answers=2),
    "one answer": partial(Writer.one_word, answers=1),
    "answered for": Writer.answered_for,
    "spoken for": partial(Writer.one_word, answers=3, helped=True),
    "talkative companion": Writer.accompanied,
    "companion first": partial(Writer.accompanied, first=0.6),
    "late companion": partial(Writer.accompanied, arrives=3, brief=False),
    "history": Writer.history,
    "test": Writer.test,
    "encouraged list": Writer.animals,
    "lone list": partial(Writer.animals, alone=True),
    "picture": Writer.picture,
}
