"""`edge listen` in a virtual room, with a nurse at the page and the demo interview's patient answering."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from edge.capture.demo import SAMPLE_AUDIO, read_sample
from edge.speech.audio import log
from scripts.simulator.virtual_room import Room
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, Role
from shared.interview.events import spans
from shared.interview.script import read_script

EDGE = Path(sys.executable).parent / "edge"
PATIENCE_MS = 120_000  # long, so that a busy machine fails nothing
PASSCODE = "2468"
expect.set_options(timeout=PATIENCE_MS)


@dataclass(frozen=True)
class Lines:
    """What the people in the demo interview say."""

    voices: dict[Role | None, np.ndarray]
    answers: dict[str, np.ndarray]


@cache
def lines() -> Lines:
    audio, events = read_whole(SAMPLE_AUDIO), read_sample().log
    end_s = len(audio) / SAMPLE_RATE

    def cut(start_s: float, stop_s: float) -> np.ndarray:
        return audio[round(start_s * SAMPLE_RATE) : round(stop_s * SAMPLE_RATE)]

    return Lines(
        {start.role: cut(start.at_s, stop_s) for start, stop_s in spans(events, "voice_start", "voice_stop", end_s)},
        {asked.id: cut(asked.answer_s, asked.end_s) for asked in log.questions(events, read_script(), end_s)},
    )


@contextmanager
def listening(
    room: Room, *options: object, prefix: Sequence[str] = ()
) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """The running command, and its page's link."""
    with subprocess.Popen(
        [*prefix, EDGE, "listen", "--no-browser", *map(str, options)],
        env=os.environ | room.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            assert process.stderr
            said = ""
            while not (link := re.search(r"http://\S+", said)):
                line = process.stderr.readline()
                if not line:
                    raise RuntimeError(f"edge listen did not start: {said}")
                said += line
            yield process, link[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def browser_page(program: Path | None = None) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program or shutil.which("chromium"))
        page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


def give_voice(page: Page, room: Room, role: Role, speaker: Role | None = None) -> str:
    """Return what the page says of the sample."""
    row, voice = page.locator(f"[data-role={role}]"), lines().voices[speaker or role][: 5 * SAMPLE_RATE]
    row.get_by_role("button").click()
    expect(row.get_by_role("status")).to_have_text("Speak now.")
    room.say(voice)
    expect(row.get_by_role("status")).not_to_have_text(re.compile("Speak now|Checking|^$"))
    return row.get_by_role("status").inner_text()


def choose_passcode(page: Page) -> str:
    """Return the reset code."""
    page.locator("#passcode").get_by_label("New passcode").fill(PASSCODE)
    page.locator("#passcode").get_by_label("The same again").fill(PASSCODE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The passcode is set")
    reset_code = page.locator("#ask p").inner_text().splitlines()[-1]
    page.get_by_role("button", name="I have written it down").click()
    return reset_code


def unlock(page: Page, button: str = "Visits", passcode: str = PASSCODE) -> None:
    page.get_by_role("button", name=button, exact=True).click()
    page.get_by_label("Passcode", exact=True).fill(passcode)
    page.keyboard.press("Enter")


def prepare(page: Page, room: Room, subject: str, *, slip: bool = False) -> None:
    """The nurse's part, for a patient who came alone. With `slip`, the patient first speaks in the nurse's turn."""
    expect(page.locator("#sentence")).not_to_be_empty()
    page.locator("#form").get_by_label("Subject code").fill(subject)
    page.get_by_label("Age", exact=True).fill("75")
    page.get_by_label("The patient agrees").check()
    page.get_by_label("The nurse agrees").check()
    verdict = give_voice(page, room, "patient")
    assert verdict == "Recorded.", verdict
    verdict = give_voice(page, room, "other", "patient" if slip else None)
    assert not slip or "sounded like the patient" in verdict
    if verdict != "Recorded.":
        page.locator("#vouched").check()
        assert give_voice(page, room, "other") == "Recorded."


def await_question(page: Page, number: int) -> None:
    """Until the agent has finished asking it."""
    expect(page.locator("#progress")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text(f"Question {number} of")
    expect(page.locator("#activity")).to_have_text("I am listening")


def skip_introduction(page: Page) -> None:
    expect(page.locator("#progress")).to_have_text("Before we begin")
    page.get_by_role("button", name="Skip").click()
