"""The patient's screens in a browser, served by the real server from states that the test sets."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from edge.agent.muting import MUTED
from edge.agent.screen import Screen
from edge.agent.server import Server
from edge.agent.sitting import PatientState
from edge.agent.sounds import PICTURE
from scripts.simulator.visit import browser_page
from shared.interview.script import read_script
from shared.language.agent_phrases import PHRASES
from tests.edge.clinic.looking import SIZES, look

TEXTS = {prompt.id: prompt.text for prompt in read_script().prompts}
QUESTION = Screen(2, 12, TEXTS["reason"], activity="listening", buttons=("next", "repeat", "skip", "back"))
TASK = replace(QUESTION, number=11, text=TEXTS["p_words"], timer_s=60, left_s=28, remark=PHRASES["keep_going"])
SCREENS = {
    "greeting": Screen(0, 12, PHRASES["commands"], buttons=("skip",)),
    "question": replace(QUESTION, remark=PHRASES["more"]),
    "task": TASK,
    "picture": replace(QUESTION, number=12, text=TEXTS["picture"], picture=True, remark=PHRASES["more"]),
}
ALL_OF_IT = ".patient :is(button, img), #words, #timer, .choice > div"


@pytest.fixture(scope="module")
def clinic(chromium):
    def command(command: str, number: int) -> None:
        clinic.asked.append(command)

    def pause() -> None:
        clinic.now = replace(clinic.now, paused=True)

    def resume() -> None:
        clinic.now = replace(clinic.now, paused=False)

    actions = {"command": command, "pause": pause, "resume": resume, "delete": lambda: clinic.asked.append("delete")}
    clinic = SimpleNamespace(state=lambda: clinic.now, actions=lambda: actions, picture=lambda number: PICTURE)

    def show(state):
        clinic.now, clinic.asked = state, []
        page.goto(link)
        expect(page.locator("main:visible")).to_have_count(1)
        return page

    link, clinic.show = Server(clinic).link, show
    with browser_page() as page:
        yield clinic


@pytest.mark.parametrize("name", SCREENS)
def test_the_question_and_every_button_stay_in_view(clinic, name):
    page = clinic.show(PatientState("interview", SCREENS[name]))
    expect(page.locator("#skip")).to_be_enabled()
    look(page, name, ALL_OF_IT)


def test_so_do_the_choices_of_a_pause_and_the_last_screen(clinic):
    page = clinic.show(PatientState("interview", QUESTION, paused=True, problem=MUTED))
    expect(page.locator("#late")).to_be_enabled()
    look(page, "paused", ALL_OF_IT)
    page.locator("#late").click()
    expect(page.locator("#companion")).to_be_visible()
    look(page, "companion")
    look(clinic.show(PatientState("thanks")), "thanks", ALL_OF_IT)


def tap_twice(page, name, gap_ms):
    """The second tap goes where the first did, whatever is there by then."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    box = button.bounding_box()
    button.click()
    page.wait_for_timeout(gap_ms)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(200)


@pytest.mark.parametrize(("size", "gap_ms"), list(zip(SIZES, (250, 2400, 1300), strict=True)))
def test_a_second_tap_neither_ends_nor_deletes_the_interview(clinic, size, gap_ms):
    page = clinic.show(PatientState("interview", QUESTION, paused=True))
    page.set_viewport_size({"width": size[0], "height": size[1]})
    tap_twice(page, "Stop and delete", gap_ms)
    tap_twice(page, "No, keep it", gap_ms)
    assert clinic.asked == []
    if gap_ms > 2000:
        tap_twice(clinic.show(PatientState("interview", QUESTION, paused=True)), "Finish now and keep it", gap_ms)
        assert clinic.asked == []
        look(page, "finish", ALL_OF_IT)


def test_a_running_task_is_left_only_after_a_question(clinic):
    page = clinic.show(PatientState("interview", TASK))
    page.set_viewport_size({"width": 1280, "height": 720})
    tap_twice(page, "Skip", 250)
    assert (clinic.now.paused, clinic.asked) == (True, [])
    expect(page.locator("#really-skip")).to_be_enabled()
    look(page, "leave", ALL_OF_IT)
    with page.expect_response("**/do/command"):
        page.get_by_role("button", name="Yes, leave it").click()
    assert (clinic.now.paused, clinic.asked) == (False, ["skip"])
