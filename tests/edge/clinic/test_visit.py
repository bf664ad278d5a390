"""One whole visit: Chromium, a sound server and a simulated patient, with no network but loopback if allowed."""

import json
import re
import shutil
import stat
from types import SimpleNamespace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy import signal
from typer.testing import CliRunner

from edge.agent.sounds import load_cues
from edge.capture import echo
from edge.cli import app
from edge.speech.audio.files import read_blocks
from edge.store.folder import read_features
from scripts.simulator.visit import (
    await_question,
    browser_page,
    choose_passcode,
    lines,
    listening,
    prepare,
    skip_introduction,
    unlock,
)
from shared.interview import SAMPLE_RATE, read_interview
from shared.interview.events import spans
from shared.interview.measured import measured_part
from shared.interview.script import read_script

SUBJECT = '<b>007</b> & "=1"'
PROMPTS = {prompt.id: prompt for prompt in read_script().prompts}
SCRIPT = f"""
name = "short"
[[prompts]]
id = "jobs"
text = "{PROMPTS["jobs"].text}"
[[prompts]]
id = "news"
text = "{PROMPTS["news"].text}"
[[prompts]]
id = "animals"
task = "animals"
timer_s = 6
text = "Animals?"
[[prompts]]
id = "picture"
task = "picture"
text = "{PROMPTS["picture"].text}"
"""
EVERYONE = ("patient", "other", "companion")
RUSTLE_BEFORE_PAUSE, RUSTLE_IN_PAUSE = np.random.default_rng(0).normal(0, 0.003, (2, SAMPLE_RATE // 2))
OFFLINE = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec env -u CI -u HF_HUB_OFFLINE "$@"', "-"]
TRACED = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg,bind", "-s0", "-o"]


def interview_patient(page, room, look):
    answers = lines().answers
    skip_introduction(page)
    await_question(page, 1)
    look("question")
    expect(page.locator("#repeat")).to_be_enabled()
    page.keyboard.press("Space")
    expect(page.locator("#activity")).to_have_text("I am speaking")
    await_question(page, 1)
    room.say(np.concatenate([answers["weekend"][: 6 * SAMPLE_RATE], RUSTLE_BEFORE_PAUSE, np.zeros(8000)]))
    page.reload()
    await_question(page, 1)

    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_text("Nothing is being recorded.", exact=True)).to_be_visible()
    room.say(RUSTLE_IN_PAUSE)
    look("paused")
    page.get_by_role("button", name="A companion has come").click()
    page.locator("#late-consent").check()
    page.locator("#late-vouched").check()
    page.locator("#late-voice").click()
    expect(page.locator("#companion [role=status]")).to_have_text("Speak now.")
    room.say(lines().voices["companion"][: 5 * SAMPLE_RATE])
    page.get_by_role("button", name="Carry on").click()
    expect(page.locator("#question")).to_be_focused()
    expect(page.locator("#next")).to_be_enabled()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")  # a doubled press must not pass over a question

    expect(page.locator("#progress")).to_have_text("Question 2 of 4")
    page.get_by_role("button", name="Skip").click()
    await_question(page, 3)
    room.say(answers["animals"][: 5 * SAMPLE_RATE])
    expect(page.locator("#question")).to_have_text("Time is up. Thank you.")

    await_question(page, 4)
    look("picture")
    assert page.locator("#picture").evaluate("image => image.naturalWidth") > 0
    room.say(answers["picture"][: 5 * SAMPLE_RATE])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    look("thanks")


@pytest.fixture(scope="module")
def visit(rooms, chromium, namespaces, settings, tmp_path_factory):
    from edge.interviews.hearing import preload

    preload(settings)  # downloads, if need be, while there is a network
    base = tmp_path_factory.mktemp("visit")
    seen = SimpleNamespace(out=base / "out", script=base / "script.toml", violations={}, requests=[], errors=[])
    seen.script.write_text(SCRIPT)
    seen.trace = base / "trace" if namespaces and shutil.which("strace") and shutil.which("ip") else None
    options = ["--whisper", "base.en", "--script", seen.script, "--out", seen.out]
    with pytest.MonkeyPatch.context() as patch, rooms() as room:
        patch.setenv("MEMVOICE_HOME", str(base / "home"))
        with listening(room, *options, prefix=[*OFFLINE, *TRACED, seen.trace] if seen.trace else []) as (process, link):
            program = base / "chromium"
            enter = f"nsenter -t {process.pid} -U -n --preserve-credentials" if seen.trace else ""
            program.write_text(f'#!/bin/sh\nexec {enter} {chromium} "$@"\n')
            program.chmod(stat.S_IRWXU)
            with browser_page(program) as page:
                page.context.on("request", lambda request: seen.requests.append(request.url))
                page.on("pageerror", lambda error: seen.errors.append(error))
                seen.link = link
                take_visit(page, room, process, seen)
            seen.status, seen.printed, seen.said = process.wait(120), process.stdout.read(), process.stderr.read()
    seen.interview = read_interview(seen.folder / "interview.json")
    seen.audio = np.concatenate(list(read_blocks(seen.folder / "audio.flac")))
    return seen


def take_visit(page, room, process, seen):
    def look(name):
        seen.violations[name] = [found["id"] for found in Axe().run(page).response["violations"]]

    page.goto(seen.link)
    choose_passcode(page)
    prepare(page, room, "wrong code", slip=True)
    page.reload()
    expect(page.get_by_label("Age", exact=True)).to_have_value("75")
    look("setup")
    page.get_by_role("button", name="Start the interview").click()
    interview_patient(page, room, look)

    assert process.stdout.readline()
    (seen.folder,) = seen.out.glob("[!.]*")
    seen.live_features = read_features(seen.folder)
    paths = ["visits", f"visits/{seen.folder.name}/report.html", f"visits/{seen.folder.name}/audio.flac"]
    seen.offered_to_patient = [page.evaluate("async path => (await fetch(path)).ok", path) for path in paths]
    unlock(page, "For the nurse")

    page.get_by_role("button", name="Mend").click()
    page.locator("#mend").get_by_label("Subject code").fill(SUBJECT)
    page.get_by_role("button", name="Save and score again").click()
    expect(page.locator("#done")).to_contain_text("Saved.")
    page.get_by_role("button", name="Back to the list").click()
    expect(page.get_by_role("rowheader")).to_have_text(SUBJECT)
    look("visits")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open report").click()
    expect(opened.value.locator("body")).to_contain_text(SUBJECT)
    ranged = "async path => (await fetch(path, {headers: {Range: 'bytes=0-3'}})).text()"
    seen.audio_start = page.evaluate(ranged, paths[2])
    page.get_by_role("button", name="Close memvoice").click()
    expect(page.get_by_role("heading", name="memvoice is not running")).to_be_visible()


def test_the_visit_ends_cleanly_and_the_terminal_shows_no_words(visit):
    assert (visit.status, visit.errors, visit.printed) == (0, [], "")
    assert [line.split()[0] for line in visit.said.splitlines()] == ["Keep", "Recording.", "Recording"]
    assert not any(path.stat().st_mode & 0o077 or path.name == "spool" for path in visit.out.rglob("*"))


def test_the_record_holds_the_form_and_every_key(visit):
    record = visit.interview
    assert (record.visit.subject, record.visit.age, record.visit.consented) == (SUBJECT, 75, EVERYONE)
    assert json.loads((visit.folder / "result.json").read_text())["subject"] == SUBJECT
    keys = [
        (event.kind, event.question) for event in record.log if event.kind in ("question", "repeat", "skip", "pause")
    ]
    assert keys == [
        *(("question", "jobs"), ("repeat", "jobs"), ("pause", None), ("question", "news"), ("skip", "news")),
        *(("question", "animals"), ("question", "picture")),
    ]
    assert [question.id for question in record.questions] == ["jobs", "animals", "picture"]
    assert record.questions[1].end_s - record.questions[1].answer_s == pytest.approx(6, abs=0.002)


def test_the_prompts_are_logged_where_the_microphone_heard_them(visit):
    sounds = {cue.prompt.id: cue.sound for cue in load_cues(read_script(visit.script), visit.script.parent)}
    played = spans(measured_part(visit.interview).log, "agent_start", "agent_stop", visit.interview.duration_s)
    spoken = [(start, stop_s) for start, stop_s in played if start.question in ("jobs", "picture")]
    assert len(spoken) == 3
    for start, stop_s in spoken:
        first = round((start.at_s - 1) * SAMPLE_RATE)
        found = echo.locate(sounds[start.question], visit.audio[first : round((stop_s + 1) * SAMPLE_RATE)])
        assert (np.array(found) + first) / SAMPLE_RATE == pytest.approx([start.at_s, stop_s], abs=0.02)


def test_the_patient_is_measured_and_the_agents_echo_is_not(visit):
    said = [word.text.lower() for word in visit.interview.words if word.role == "patient"]
    assert len(said) >= 15
    assert not re.search("kinds of work|look at this picture", " ".join(word.text for word in visit.interview.words))
    assert visit.interview.questions[0].answer_s <= min(word.start_s for word in visit.interview.words)


def test_nothing_is_recorded_during_a_pause(visit):
    def best_match(rustle):
        audio = visit.audio.astype(float)
        powers = signal.oaconvolve(audio**2, np.ones(len(rustle)), "valid").clip(min=1e-6) * (rustle @ rustle)
        return (signal.correlate(audio, rustle, "valid") / np.sqrt(powers)).max()

    assert best_match(RUSTLE_BEFORE_PAUSE) > 0.3
    assert best_match(RUSTLE_IN_PAUSE) < 0.1


def test_analysing_the_saved_interview_gives_the_same_features(visit, tmp_path):
    # Without a new hint such as --speakers, `edge analyse` would find the interview up to date and only copy it.
    options = ["--speakers", 2, "--whisper", "base.en", "--script", visit.script, "--out", tmp_path / "again"]
    done = CliRunner().invoke(app, ["analyse", *map(str, [visit.folder, *options])])
    assert done.exit_code == 0, done.output
    assert "patient: " in done.output
    (again,) = (tmp_path / "again").glob("*/features.csv")
    assert np.isfinite(list(visit.live_features.values())).sum() > 150
    np.testing.assert_equal(read_features(again.parent), visit.live_features)


def test_reports_are_for_the_nurse_alone(visit):
    assert visit.offered_to_patient == [False, False, False]
    assert visit.audio_start == "fLaC"


def test_every_screen_passes_the_accessibility_checks(visit):
    assert visit.violations == {name: [] for name in ("setup", "question", "paused", "picture", "thanks", "visits")}


def test_the_page_loads_nothing_from_outside(visit):
    assert {url for url in visit.requests if not url.startswith((visit.link, "data:"))} == set()


def test_memvoice_makes_no_attempt_to_connect_out(visit):
    if not visit.trace:
        pytest.skip("needs network namespaces, ip and strace")
    calls = [line for line in visit.trace.read_text().splitlines() if "AF_INET" in line]
    assert any("bind(" in line and "127.0.0.1" in line for line in calls)
    assert [line for line in calls if "bind(" not in line or not re.search(r'"127\.0\.0\.1"|"::1"', line)] == []
