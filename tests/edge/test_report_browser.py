"""The report in a real Chromium, opened from its folder and printed."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

from edge.site.preferences import change_site
from shared.features.catalogue import NAMES
from shared.interview import Interview, Quality, Visit
from shared.model_file import Results
from tests.edge.made_up_visit import FEATURES, RECIPE, linear_model, made_up_interview, store_visit

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not (CHROMIUM and shutil.which("pdftotext")), reason="needs chromium and pdftotext")

MARKUP = '"><img/src=x><b/id=own>{{7*7}}</script>'
LISTS = {"animals": "hippopotamus, " * 140, "letter": "particularly, " * 140}
CROWDED = {"subject": "W" * 200, "first_language": "W" * 50, "hearing_problem": True, "speech_problem": True}
EVERYTHING = dict.fromkeys(NAMES, 0.05)


def many_classes(count, name="class {}"):
    return linear_model([name.format(number) for number in range(count)], weights=EVERYTHING, simulated=True)


CASES = {
    "four classes": lambda: (made_up_interview(), linear_model()),
    "two classes": lambda: (made_up_interview(), linear_model(("H", "P"))),
    "thirteen classes": lambda: (made_up_interview(), many_classes(13)),
    "crowded": lambda: (made_up_interview(LISTS, **CROWDED), many_classes(40, "{} with a very long name " + "W" * 40)),
    "every reason": lambda: (
        replace(made_up_interview({}, "Yes.", age=19, **CROWDED), quality=Quality(0.2, 1, 99, 0.1, "two people " * 9)),
        linear_model(recipe=replace(RECIPE, script="x", transcript="corrected"), results=Results(0.3, (0, 1), 0.3, 9)),
    ),
    "silence": lambda: (Interview(Visit("a"), RECIPE, 0.5), None),
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser):
    tab, errors = browser.new_page(), []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield tab
    tab.close()
    assert errors == []


def printed(tab, report):
    """The text of each printed page."""
    tab.goto(report.as_uri())
    pdf = report.with_suffix(".pdf")
    tab.pdf(path=pdf, prefer_css_page_size=True)
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], text=True)
    return subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split("\f")[:-1]


@pytest.mark.parametrize("case", CASES)
def test_two_sheets_and_then_the_transcript(tab, tmp_path, case):
    interview, model = CASES[case]()
    for day in range(1, 5) if case == "crowded" else ():
        store_visit(
            tmp_path / str(day), replace(interview, visit=replace(interview.visit, date=f"2026-01-0{day}")), None
        )
    pages = printed(tab, store_visit(tmp_path / "visit", interview, model, FEATURES | {"patient_um": 19}))
    assert "Sheet 1 of 2" in pages[0] and "Who spoke" in pages[1] and "Sheet 2 of 2" in pages[1]
    assert "Transcript" in pages[2]
    assert all("Research use only" in page for page in pages)
    assert {"SIMULATED" in page for page in pages} == {bool(model and model.info.simulated)}
    assert tab.evaluate("[...document.querySelectorAll('.content')].every(c => c.scrollWidth <= c.clientWidth + 1)")


def test_a_hidden_score_prints_on_two_sheets_too(tab, tmp_path):
    change_site(hide_scores=True)
    pages = printed(tab, store_visit(tmp_path / "visit", made_up_interview(), linear_model()))
    assert "Score hidden" in pages[0] and "Sheet 2 of 2" in pages[1] and "Transcript" in pages[2]


def test_a_click_plays_that_line_and_stops_at_its_end(tab, tmp_path):
    interview, requests = made_up_interview(), []
    report = store_visit(tmp_path / "a visit #1", interview, linear_model())
    tone = 0.1 * np.sin(np.arange(int(interview.duration_s * 16000)) / 10)
    soundfile.write(report.parent / "audio.flac", tone, 16000)
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(report.as_uri())
    audio = tab.locator("audio")
    line = tab.locator(".line", has_text="Then it rained.").nth(3)
    start_s, end_s = (float(line.get_attribute(name)) for name in ("data-start", "data-end"))

    audio.evaluate("a => { a.onplaying = () => (a.dataset.playingAt = a.currentTime); }")
    audio.evaluate("a => { a.onpause = () => (a.dataset.pausedAt = a.currentTime); }")
    line.click()
    expect(audio).to_have_attribute("data-paused-at", re.compile("."), timeout=20_000)
    assert start_s - 0.3 < float(audio.get_attribute("data-playing-at")) < end_s
    assert end_s <= float(audio.get_attribute("data-paused-at")) < end_s + 3

    tab.locator(".line button").first.press("Enter")
    expect(tab.locator(".line").first).to_contain_class("playing")
    tab.keyboard.press("Escape")
    expect(audio).to_have_js_property("paused", True)
    assert {url.rpartition("/")[2] for url in requests} == {"report.html", "audio.flac"}


def test_missing_audio_is_explained(tab, tmp_path):
    tab.goto(store_visit(tmp_path / "visit", made_up_interview(), None).as_uri())
    tab.locator("button.word").first.click()
    expect(tab.get_by_role("alert")).to_contain_text("Keep audio.flac in the same folder")


def test_users_text_stays_text(tab, tmp_path):
    interview = made_up_interview({"animals": MARKUP}, MARKUP + " and so on" * 3, subject=MARKUP, first_language=MARKUP)
    interview = replace(interview, questions=tuple(replace(question, text=MARKUP) for question in interview.questions))
    doubted = replace(interview, quality=Quality(role_doubt=f"`{MARKUP}` {MARKUP}"))
    model = replace(linear_model((MARKUP, "b"), method=MARKUP), name=MARKUP)
    for name, record in (("scored", interview), ("withheld", doubted)):
        tab.goto(store_visit(tmp_path / name, record, model).as_uri())
        assert tab.locator("img, #own").count() == 0
        assert tab.locator("h1").inner_text() == MARKUP and MARKUP in tab.locator(".line").first.inner_text()
