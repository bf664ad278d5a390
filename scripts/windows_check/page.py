"""The shortcut: a visit with sound, and a start that fails. Linux's Chromium stands in for the laptop's browser."""

import shutil
import subprocess

from playwright.sync_api import expect

from scripts.simulator.visit import await_question, browser_page, lines, prepare
from scripts.windows_check.laptop import Laptop, until
from scripts.windows_check.wine import PATIENCE_S
from shared.interview import SAMPLE_RATE, read_interview


def click_shortcut(laptop: Laptop) -> "subprocess.Popen[str]":
    shutil.copy(laptop.shortcut, laptop.wine.drive)  # Wine's shell can't find it in this user's profile
    return laptop.wine.start("start", "/wait", rf"C:\{laptop.shortcut.name}")


def visit(laptop: Laptop) -> str:
    wine, link, browser = laptop.wine, laptop.work / "link", laptop.work / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{link}"\n')
    link.touch()
    browser.chmod(0o700)
    wine.run("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", str(browser), "/f")
    running = click_shortcut(laptop)
    with browser_page() as page:
        page.goto(until(lambda: link.read_text().strip()))
        prepare(page, wine.room, "W01")
        wine.run(laptop.installer, "/S", status=2)  # no upgrade under a running visit
        page.locator("#begin").click()
        await_question(page, 1)
        wine.room.say(lines().answers["weekend"][: 6 * SAMPLE_RATE])
        page.locator("#stop").click()
        page.locator("#finish").click()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
        report = until(lambda: next(laptop.home.glob("interviews/*/report.html"), None))
        page.locator("#word").fill("nurse")
        page.keyboard.press("Enter")
        page.locator("#quit").click()
        running.communicate(timeout=PATIENCE_S)
    interview = read_interview(report.with_name("interview.json"))
    assert interview.words
    return f"{interview.duration_s:.0f} s recorded, {interview.quality.lost_s:.2f} s lost, {len(interview.words)} words"


def failed_start(laptop: Laptop) -> str:
    site = laptop.home / "site.json"
    site.write_text("{")
    try:
        running = click_shortcut(laptop)
        dialog = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^memvoice$", "windowfocus", "--sync"]
        subprocess.run([*dialog, "key", "Return"], env=laptop.wine.environment, check=True, timeout=PATIENCE_S / 3)
        running.communicate(timeout=PATIENCE_S)
    finally:
        site.unlink()
    return "a damaged site file is shown in a dialog"
