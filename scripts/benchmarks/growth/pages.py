"""A nurse at the page, in Chromium: from each press to what it shows, and the slowest HTTP call in between."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Page, Request

from edge.capture.demo import DEMO_MODEL
from scripts.benchmarks.growth.timing import Times
from scripts.simulator.virtual_room import Room
from scripts.simulator.visit import PASSCODE, choose_passcode, listening

LISTENING_S = 8  # between opening a visit and the first mend, in which a nurse plays a line or two
SAID = "text => document.querySelector('#done').textContent.includes(text) && !document.querySelector('#mend').inert"
ROWS = "text => document.querySelector('#visits-status').textContent.includes(text)"


@dataclass
class Nurse:
    page: Page
    times: Times
    requests: list[Request] = field(default_factory=list)

    @contextmanager
    def timed(self, what: str) -> Iterator[None]:
        self.requests.clear()
        with self.times.of(what):
            yield
        slowest_ms = max((request.timing["responseEnd"] for request in self.requests), default=0)
        self.times.cells[what][self.times.column] += f" ({slowest_ms / 1000:.3f})"

    def press(self, selector: str) -> None:
        """Playwright's own click and `expect` wait in steps of up to a second."""
        self.page.evaluate("selector => document.querySelector(selector).click()", selector)

    def until(self, condition: str, text: str = "") -> None:
        self.page.wait_for_function(condition, arg=text)

    def until_shown(self, selector: str) -> None:
        self.until("selector => document.querySelector(selector)?.checkVisibility()", selector)

    def does(self, what: str, selector: str, said: str) -> None:
        with self.timed(what):
            self.press(selector)
            self.until(SAID, said)


def time_pages(page: Page, room: Room, out: Path, times: Times) -> None:
    nurse = Nurse(page, times)
    page.context.on("requestfinished", lambda request: nurse.requests.append(request))
    with ExitStack() as running:
        with nurse.timed("`edge listen`, to its first page"):
            page.goto(running.enter_context(listening(room, "--out", out, "--model", DEMO_MODEL))[1])
            nurse.until_shown("#passcode")
        choose_passcode(page)
        _visits(nurse)
        _mending(nurse)
        _laptop(nurse)


def _visits(nurse: Nurse) -> None:
    page = nurse.page
    page.get_by_role("button", name="Visits", exact=True).click()
    page.get_by_label("Passcode", exact=True).fill(PASSCODE)
    with nurse.timed("the passcode, to the list"):
        page.keyboard.press("Enter")
        nurse.until(ROWS, "visits")
    nurse.does("Score again, while the models load", "#visits [data-do=rescore]", "Done.")
    with nurse.timed("the list's next page"):
        nurse.press("#older")
        nurse.until(ROWS, "Page 2")
    with nurse.timed("finding a code"):
        page.locator("#search [name=find]").fill("P0")
        nurse.until(ROWS, "2 visits.")
    tab = page.context.new_page()
    with nurse.timed("Open report"):
        tab.goto(page.locator("#visits a").first.evaluate("link => link.href"))
    tab.close()
    nurse.does("Score again", "#visits [data-do=rescore]", "Done.")


def _mending(nurse: Nurse) -> None:
    page = nurse.page
    with nurse.timed("Mend, to its lines"):
        nurse.press("#visits [data-do=mend]")
        nurse.until_shown("#lines form")
    page.locator("#mend-details [name=education]").fill("9")
    nurse.does("a detail, at once", "#mend-details button", "Saved.")
    time.sleep(LISTENING_S)
    page.locator("#mend-roles select").select_option("patient companion")
    nurse.does(f"swapping roles, {LISTENING_S} s later", "#mend-roles button:not([type])", "Saved.")
    nurse.does("Undo", "#undo", "Took back")
    page.locator("#lines textarea").nth(3).fill("I am not sure.")
    nurse.does("a line's words", "#lines [name=save]:enabled", "Saved.")


def _laptop(nurse: Nurse) -> None:
    page = nurse.page
    page.get_by_role("button", name="This laptop").click()
    nurse.until_shown("#site")
    nurse.does("Hide scores", "#hide-scores", "now hidden")
    page.locator("#withdraw input").fill("P0")
    with nurse.timed("Find what is held"):
        nurse.press("#withdraw button")
        nurse.until_shown("#ask")
    nurse.does("Withdraw", "#ask [value=yes]", "withdrawn")
    with nurse.timed("Score all again, the first 20"):
        nurse.press("#score-all")
        nurse.until(r"() => document.querySelector('#scoring-all').textContent.match(/\d+/)?.[0] >= 20")
