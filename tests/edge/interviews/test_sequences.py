"""Random sequences of edits, kills and withdrawals, through the commands and the nurse's page alike."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from edge import open_interview
from edge.store.folder import finished, store
from edge.store.journal import settle_all
from scripts.simulator.requests import do, get, open_office
from shared.runtime.errors import InputError
from tests.edge.interviews.site import assert_files_agree, corrected_tsv, edge, killed_at, traces

ACTIONS = ("age", "swap", "confirm", "correct", "code", "undo", "analyse", "forget")
STEP = st.tuples(st.sampled_from(ACTIONS), st.sampled_from(["command", "page"]) | st.integers(0, 24))


@dataclass(frozen=True)
class Seen:
    """What a user can see of the edits."""

    age: int | None = None
    opener: str = "patient"
    word: str = "weekend?"


def seen(folder):
    interview = open_interview(folder).interview
    return Seen(interview.visit.age, interview.words[0].role, interview.words[5].text)


class Site:
    """Does each step, and keeps what should follow from it: the code, and the states that undo goes back through."""

    def __init__(self, link, saved, scratch):
        self.link, self.saved, self.scratch = link, saved, scratch
        self.code, self.old_codes, self.states = None, [], []

    @property
    def folder(self):
        settle_all(store())
        return next(iter(finished(store())), None)

    def step(self, number, action, way):
        if self.code is None:
            edge("analyse", self.saved, "--out", store())
            self.code, self.states = "Ada-Quill", [Seen()]
        now, code = self.states[-1], f"Z{number}Z"
        after = {
            "age": replace(now, age=60 + number),
            "swap": replace(now, opener="companion" if now.opener == "patient" else "patient"),
            "correct": replace(now, word=f"week{number}?"),
        }.get(action, now)
        edits = self.edits()
        with killed_at(way if isinstance(way, int) else -1, store().parent) as struck, suppress(InputError):
            (self.by_page if way == "page" else self.by_command)(action, after, code)
        if action == "forget":
            self.forgotten(struck)
            return
        if action == "code" and open_interview(self.folder).result.subject == code:
            self.old_codes.append(self.code)
            self.code = code
        happened = self.edits() != edits
        assert happened or struck or action in ("confirm", "analyse") or (action == "undo" and len(self.states) == 1)
        if happened:
            self.states = self.states[:-1] if action == "undo" else [*self.states, after]
        if struck:  # all or nothing, and the next command tidies up
            assert seen(self.folder) == self.states[-1]
            edge("analyse", self.folder)

    def edits(self):
        path = self.folder / "corrections.json"
        return path.read_bytes() if path.exists() else b""

    def forgotten(self, struck):
        if struck:
            with suppress(InputError):
                edge("forget", self.code, "--yes")
        assert traces(store().parent, self.code) == [] and list(store().iterdir()) == []
        self.code = None

    def by_command(self, action, after, code):
        folder, mends = self.folder, {"age": after.age, "swap": "patient,companion"}
        if action == "correct":
            edge("analyse", folder, "--transcript", corrected_tsv(folder, self.scratch, seen(folder).word, after.word))
        elif action in mends:
            edge("mend", folder, f"--{action}", mends[action])
        else:
            edge(
                *{
                    "confirm": ("mend", folder, "--confirm-roles"),
                    "code": ("mend", folder, "--subject", code),
                    "undo": ("mend", folder, "--undo"),
                    "analyse": ("analyse", folder),
                    "forget": ("forget", self.code, "--yes"),
                }[action]
            )

    def by_page(self, action, after, code):
        name = self.folder.name
        if action == "correct":
            line = get(self.link, f"visits/{name}/details")["sections"][0]["lines"][0]
            text = line["text"].replace(self.states[-1].word, after.word, 1)
            do(self.link, "mend_line", name=name, line=line, role=line["role"], text=text)
        elif action == "forget":
            do(self.link, "withdraw", subject=self.code)
        else:
            verb, arguments = {
                "age": ("mend", {"age": str(after.age)}),
                "swap": ("swap", {"roles": ["patient", "companion"]}),
                "confirm": ("confirm_roles", {}),
                "code": ("mend", {"subject": code}),
                "undo": ("undo", {}),
                "analyse": ("rescore", {}),
            }[action]
            do(self.link, verb, name=name, **arguments)

    def check(self):
        if self.code:
            stored = assert_files_agree(self.folder)
            assert finished(store()) == [self.folder] and seen(self.folder) == self.states[-1]
            assert (stored.result.subject, stored.result.model.name) == (self.code, "own")
            assert bool(stored.result.probabilities) == (stored.interview.recipe.transcript == "whisper")
        assert [code for code in self.old_codes if code != self.code and traces(store().parent, code)] == []


@pytest.fixture
def link(home):
    with open_office(store(), whisper="base.en") as link:
        yield link


@settings(
    max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture], phases=[Phase.explicit, Phase.generate]
)
@given(steps=st.lists(STEP, min_size=6, max_size=8))
@example([(action, "page") for action in ACTIONS])
@example([(action, 12) for action in ACTIONS])
def test_no_edit_is_lost_and_the_files_agree(link, analysed, tmp_path, steps):
    for folder in store().glob("*"):
        shutil.rmtree(folder)
    site = Site(link, analysed, tmp_path / "t.tsv")
    for number, (action, way) in enumerate(steps):
        site.step(number, action, way)
        site.check()
