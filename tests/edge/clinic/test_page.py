"""The server's guards, and faults that strike while the agent interviews."""

import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from edge.agent.server import Server
from edge.store import plan
from scripts.simulator.requests import do, get, request
from scripts.simulator.visit import PASSCODE, await_question, browser_page, lines, listening, skip_introduction
from shared.interview import SAMPLE_RATE, read_interview


@pytest.fixture(scope="module")
def server():
    def fail() -> None:
        raise KeyError("what the patient said")

    def count(number: int) -> None:
        counted.append(number)

    counted = []
    server = Server(SimpleNamespace(state=lambda: counted, actions=lambda: {"fail": fail, "count": count}))
    assert request(server.link, "do/count", {"number": 1}).status == 200
    return server


@pytest.mark.parametrize(
    ("path", "body", "headers"),
    [
        ("/", None, {}),
        ("/wrong/state", None, {}),
        ("/%C3%A9/state", None, {}),
        ("state", None, {"Host": "clinic.example"}),
        ("state", None, {"Origin": "http://clinic.example"}),
        ("do/count", {"number": 2}, {"Origin": "null"}),
        ("do/count", {"number": 2}, {"Origin": None}),
    ],
)
def test_only_our_own_page_is_answered(server, path, body, headers):
    assert request(server.link, path, body, **headers).status == 403
    assert request(server.link, "state").text == "[1]"


def test_the_browsers_link_works_once(server):
    link = server.one_time_link()
    assert request(link).headers["Location"] == server.link
    assert request(link).status == 403


def test_it_listens_on_loopback_and_nothing_is_cached(server):
    assert server._server.socket.getsockname() == ("127.0.0.1", urlsplit(server.link).port)
    assert request(server.link).headers["Cache-Control"] == "no-store"
    assert request(server.link, "page/..%2Fserver.py").status == 404


def test_errors_quote_nothing(server, capfd):
    assert request(server.link, "do/count", {"number": "what the patient said"}).status == 400
    failed = request(server.link, "do/fail", {"any": 1})
    assert failed.status == 500
    assert "patient said" not in failed.text + "".join(capfd.readouterr())


def begin(link, room, subject):
    form = {"subject": subject, "present": ["patient"], "consented": []}
    now = {"revision": do(link, "form", form=form, revision=get(link, "state")["revision"])["revision"]}
    assert "has not agreed" in request(link, "do/voice", {"role": "patient", **now}).text
    now = {"revision": do(link, "form", form=form | {"consented": ["patient"]}, **now)["revision"]}
    assert "voice first" in request(link, "do/begin", now).text
    voice = lines().voices["patient"]
    with ThreadPoolExecutor() as beside:
        sampling = beside.submit(request, link, "do/voice", {"role": "patient", **now})
        room.say(voice)
    assert sampling.result().status == 200, sampling.result().text
    do(link, "begin", **now)


def test_one_visit_is_deleted_and_the_next_outlasts_four_faults(room, chromium, tmp_path):
    resource = pytest.importorskip("resource")
    out = tmp_path / "out"
    with listening(room, "--whisper", "base.en", "--out", out) as (process, link), browser_page() as page:
        do(link, "choose_passcode", passcode=PASSCODE)
        begin(link, room, "withdrawn")
        page.goto(link)  # the page was closed until now
        page.get_by_role("button", name="Stop", exact=True).click()
        page.get_by_role("button", name="Stop and delete").click()
        page.get_by_role("button", name="Yes, delete it").click()
        expect(page.get_by_text("The recording has been deleted.")).to_be_visible()
        assert list(out.glob("[!.]*")) == []
        do(link, "unlock", passcode=PASSCODE)
        do(link, "new_visit")

        begin(link, room, "stays")
        skip_introduction(page)
        await_question(page, 1)
        room.unplug()
        expect(page.locator("#problem")).to_contain_text("The microphone has stopped")
        page.get_by_role("button", name="Carry on").click()
        expect(page.locator("#notice")).to_contain_text("is missing. Plug it in again")
        room.plug_in()
        page.get_by_role("button", name="Carry on").click()
        await_question(page, 1)

        with room.humming(np.random.default_rng(0).normal(0, 0.001, 60 * SAMPLE_RATE)):
            page.wait_for_timeout(4500)  # long enough to be known as the room's own noise
            room.mute(True)
            expect(page.locator("#problem")).to_contain_text("Is it muted?")
        room.mute(False)
        page.get_by_role("button", name="Carry on").click()
        await_question(page, 1)

        (folder,) = plan.unfinished(out)
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, ((folder / plan.STREAM).stat().st_size + 5000, unlimited))
        expect(page.locator("#problem")).to_contain_text("The disk takes no more")
        for child in psutil.Process(process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        page.get_by_role("button", name="Carry on").click()
        await_question(page, 1)
        room.say(lines().answers["weekend"][: 4 * SAMPLE_RATE])

        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    interview = read_interview(folder / "interview.json")
    assert interview.visit.subject == "stays"
    assert [event.kind for event in interview.log].count("pause") == 3
    assert len([word for word in interview.words if word.role == "patient"]) >= 3
