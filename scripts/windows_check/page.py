"""The shortcut: a visit with sound, and a start that fails. Linux's Chromium stands in for the laptop's browser."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect

from scripts.build_windows.runtime import FOLDER, LIBRARIES
from scripts.simulator.visit import (
    await_question,
    browser_page,
    choose_passcode,
    lines,
    prepare,
    skip_introduction,
    unlock,
)
from scripts.windows_check.laptop import Laptop, until
from scripts.windows_check.wine import PATIENCE_S
from shared.interview import SAMPLE_RATE, read_interview


@contextmanager
def click_shortcut(laptop: Laptop) -> Iterator[None]:
    """memvoice must have been closed by the end of the block."""
    shutil.copy(laptop.shortcut, laptop.wine.drive)  # Wine's shell can't find it in this user's profile
    laptop.wine.start("start", rf"C:\{laptop.shortcut.name}", stdout=subprocess.DEVNULL).wait()
    try:
        yield
        until(lambda: "pythonw.exe" not in laptop.wine.run("tasklist"))
    finally:
        laptop.wine.start("taskkill", "/f", "/im", "pythonw.exe").communicate()


def visit(laptop: Laptop) -> str:
    wine, link, browser = laptop.wine, laptop.work / "link", laptop.work / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{link}"\n')
    link.touch()
    browser.chmod(0o700)
    wine.run("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", str(browser), "/f")
    answer = lines().answers["weekend"][: 6 * SAMPLE_RATE]  # decoded before anyone is asked to speak
    hiss = np.random.default_rng(0).normal(0, 0.001, 600 * SAMPLE_RATE)  # pure zeros would count as lost sound
    with browser_page() as page, wine.room.humming(hiss), click_shortcut(laptop):
        page.goto(until(lambda: link.read_text().strip()))
        choose_passcode(page)
        prepare(page, wine.room, "W01")
        wine.run(laptop.installer, "/S", status=2)  # no upgrade under a running visit
        page.locator("#begin").click()
        skip_introduction(page)
        await_question(page, 1)
        wine.room.say(answer)
        page.locator("#stop").click()
        page.locator("#finish").click()
        page.locator("#really-finish").click()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
        report = until(lambda: next(laptop.home.glob("interviews/*/report.html"), None))
        unlock(page, "For the nurse")
        page.locator("#quit").click()
    interview = read_interview(report.with_name("interview.json"))
    assert interview.words
    return f"{interview.duration_s:.0f} s recorded, {interview.quality.lost_s:.2f} s lost, {len(interview.words)} words"


def failed_start(laptop: Laptop) -> str:
    library = laptop.program / FOLDER / LIBRARIES / "typer"
    quarantined = library.rename(laptop.work / library.name)
    dialog = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^memvoice$", "windowfocus", "--sync"]
    try:
        with click_shortcut(laptop):
            subprocess.run([*dialog, "key", "Return"], env=laptop.wine.environment, check=True, timeout=PATIENCE_S / 3)
    finally:
        quarantined.rename(library)
    return "a library that has gone missing is reported in a dialog"
