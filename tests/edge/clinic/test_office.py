"""The nurse's pages, with the real server and no sound device."""

import json
import queue
import shutil
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
from playwright.sync_api import expect

from edge import analyse, open_interview
from edge.agent.equipment import Equipment
from edge.agent.passcode import FREE_TRIES, Passcode, reset_passcode
from edge.agent.visits import PAGE_ROWS, Search, listing
from edge.capture.intake import Form
from edge.commands.serving import serve
from edge.interviews.recover import begin
from edge.site.settings import settings_for
from edge.store.folder import store
from scripts.simulator.requests import do, get, open_office, request
from scripts.simulator.visit import PASSCODE, browser_page, choose_passcode, unlock
from shared.interview import Visit
from shared.runtime.errors import InputError
from shared.runtime.storage import write_record
from tests.edge.clinic.looking import look
from tests.edge.made_up_visit import linear_model, made_up_interview, store_visit
from tests.test_two_sites import record_cohort, site


@pytest.fixture
def page(chromium):
    with browser_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


@pytest.fixture
def link():
    with open_office(store(), whisper="base.en") as link:
        yield link


@pytest.fixture
def study():
    """Codes P1 to P300, of whom P1 came first. Only that one is more than a result."""
    first = store_visit(store() / "v1", made_up_interview(subject="P1", date="2025-01-01"), linear_model()).parent
    result = open_interview(first).result
    for number in range(2, 301):
        (folder := store() / f"v{number}").mkdir()
        date = f"2026-{number // 28 + 1:02}-{number % 28 + 1:02}"
        write_record(folder / "result.json", replace(result, subject=f"P{number}", date=date))


def test_the_code_itself_comes_first_and_every_visit_can_be_reached(study):
    assert listing(store(), Search(" p1")).visits[0].subject == "P1"
    pages = [listing(store(), Search(page=number)) for number in range(1, 13)]
    assert len({row.name for page in pages for row in page.visits}) == pages[0].total == 12 * PAGE_ROWS
    dated = listing(store(), Search(since="2026-02-01", until="2026-02-02"))
    assert [row.subject for row in dated.visits] == ["P29", "P28"]


def test_damaged_undated_and_cut_short_visits_always_show(study, settings):
    (store() / "v2" / "result.json").write_text("[")
    store_visit(store() / "lost", made_up_interview(subject="L1"), None).with_name("result.json").unlink()
    store_visit(store() / "undated", made_up_interview(subject="P0", date=None), None)
    begin(store(), "short", Visit("S1", "2020-01-01"), settings)[0].release()
    for search in (Search(), Search(page=7), Search("P0"), Search(since="2030-01-01")):
        states = {row.name: row.state for row in listing(store(), search).visits}
        assert states.items() >= {"v2": "damaged", "lost": "damaged", "short": "unfinished"}.items()
        assert "undated" in states


def test_only_the_passcode_opens_the_visits(study, link):
    do(link, "new_visit")
    for path in ("visits", "visits/v1/report.html", "visits/v1/audio.flac", "visits/v1/details"):
        refusal = request(link, path)
        assert (refusal.status, refusal.text[:29]) == (400, "Visits and reports are locked")
    for action, arguments in [("withdraw", {"subject": "P1"}), ("choose_passcode", {"passcode": "mine"})]:
        with pytest.raises(InputError, match="can't be done"):
            do(link, action, **arguments)
    with pytest.raises(InputError, match="not the passcode"):
        do(link, "unlock", passcode="nurse")
    do(link, "unlock", passcode=PASSCODE)
    assert get(link, "visits")["total"] == 300
    assert request(link, "visits/..%2Fv1/details").status in (400, 404)


def test_guessing_is_slowed_and_no_secret_is_stored(home):
    passcode = Passcode()
    reset_code = passcode.choose("open sesame")
    assert not any(secret in (home / "passcode.json").read_text() for secret in ("sesame", reset_code.replace(" ", "")))
    for message in ["not the passcode"] * FREE_TRIES + ["Too many"]:
        with pytest.raises(InputError, match=message):
            passcode.check("guess")
    reset_passcode()
    assert not passcode.is_set


def test_from_a_shortcut_faults_show_in_the_page_and_a_second_start_reopens_it(monkeypatch):
    opened = queue.SimpleQueue()
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(webbrowser, "open", opened.put)

    def start():
        equipment = Equipment(store(), partial(settings_for, "no-such-model"), microphone="no such device")
        serve(equipment, Form(), 0, open_browser=True)

    with ThreadPoolExecutor() as beside:
        first = beside.submit(start)
        link = request(opened.get(timeout=120)).headers["Location"]
        try:
            do(link, "choose_passcode", passcode=PASSCODE)
            state = get(link, "state")
            start()
            assert request(opened.get(timeout=120)).headers["Location"] == link
        finally:
            do(link, "quit")
        first.result()
    assert "microphone" in state["problem"]
    assert "No visit can start" in state["scoring"]


def test_one_patients_entries_never_become_anothers(link, page):
    do(link, "new_visit")
    page.goto(link)
    form = page.locator("#form")
    code, consent = map(form.get_by_label, ("Subject code", "The patient agrees"))
    age = form.locator("[name=age]")
    for leave in (lambda: page.get_by_role("button", name="New visit").click(), lambda: code.fill("P2")):
        expect(page.locator("#sentence")).not_to_be_empty()
        age.fill("81")
        consent.check()
        code.press_sequentially("P1")
        code.blur()
        page.wait_for_function("async () => (await (await fetch('state')).json()).form.subject === 'P1'")
        stale = get(link, "state")
        assert (stale["form"]["age"], stale["form"]["consented"]) == ("81", ["patient"])
        leave()
        code.blur()
        expect(age).to_have_value("")
        expect(consent).not_to_be_checked()
        assert get(link, "state")["form"]["consented"] == []
        for action, arguments in [("begin", {}), ("form", {"form": stale["form"]})]:
            with pytest.raises(InputError, match="another window"):
                do(link, action, revision=stale["revision"], **arguments)
    look(page, "setup")


def test_a_new_visit_blanks_open_reports_and_forgets_the_search(study, link, page):
    page.goto(link)
    page.get_by_label("Find a subject code").fill("P1")
    expect(page.get_by_role("rowheader").first).to_have_text("P1")
    look(page, "visits")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open report").first.click()
    expect(opened.value.locator("body")).to_contain_text("P1")
    page.get_by_role("button", name="New visit").click()
    expect(opened.value.locator("body")).to_have_text("This report has been closed.")
    opened.value.close()
    expect(page.locator("#setup")).to_be_visible()
    assert "P1" not in page.content()

    unlock(page, passcode="wrong")
    page.get_by_text("Forgotten it?").click()
    look(page, "unlock")
    page.get_by_role("button", name="Cancel").click()
    reset_passcode()
    look(page, "passcode")
    reset_code = choose_passcode(page)
    page.get_by_role("button", name="Visits").click()
    page.get_by_text("Forgotten it?").click()
    page.get_by_label("The reset code").fill(reset_code)
    page.keyboard.press("Enter")
    choose_passcode(page)
    unlock(page)
    expect(page.get_by_role("rowheader").first).to_have_text("P300")


def test_the_nurse_mends_details_roles_and_lines_and_takes_them_back(link, page, spoken_file):
    folder = analyse(spoken_file, whisper="base.en").folder
    page.goto(link)
    page.get_by_role("button", name="Mend").click()
    mend, done = page.locator("#mend"), page.locator("#done")

    def press(name, said="Saved."):
        with page.expect_response("**/details"):
            mend.get_by_role("button", name=name).first.click()
        expect(done).to_contain_text(said)
        expect(mend).to_have_js_property("inert", False)
        (stored,) = store().glob("[!.]*")
        return open_interview(stored).interview

    for label, typed in {
        "Subject code": "P9",
        "Date": "2024-03-31",
        "Age at the visit": "77",
        "Years of education": "9,5",
    }.items():
        mend.get_by_label(label, exact=True).fill(typed)
    assert press("Save and score again").visit == Visit("P9", "2024-03-31", 77, education=9.5)
    assert not folder.exists()  # it bore the old code

    mend.get_by_role("button", name="Play 0:00").click()
    page.wait_for_function("() => document.querySelector('audio').currentTime > 0.8")
    mend.get_by_label("Speaker at 0:00").select_option("companion")
    assert press("Save line").words[0].role == "companion"
    mend.get_by_label("Words at 0:00").fill("What did you do last Sunday?")
    assert "Sunday?" in [word.text for word in press("Save line").words]
    look(page, "mend")
    assert "weekend?" in [word.text for word in press("Undo", "Took back").words]
    assert press("Swap them").words[0].role == "patient"
    assert press("the roles are right", "no score").quality.role_doubt is None

    mend.get_by_label("Age").fill("1950")
    mend.get_by_role("button", name="Save and score again").click()
    expect(page.locator("#notice")).to_contain_text("The age must be a number")


def test_scores_are_hidden_and_a_person_is_withdrawn(link, page):
    reports = [store_visit(store() / code, made_up_interview(subject=code), linear_model()) for code in ("P1", "P10")]
    page.goto(link)
    page.get_by_role("button", name="This laptop").click()
    page.get_by_label("Hide scores").check()
    expect(page.locator("#done")).to_contain_text("Scores are now hidden")
    assert not any("FMD" in report.read_text() for report in reports)

    page.get_by_label("Their subject code").fill("p1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Interviews: 1.")
    look(page, "withdraw")
    page.get_by_role("button", name="Yes, delete it all").click()
    expect(page.locator("#done")).to_contain_text("has been withdrawn")
    assert [report.parent.exists() for report in reports] == [False, True]
    page.get_by_role("button", name="Run the checks").click()
    expect(page.locator("#done")).to_contain_text("Checked")
    expect(page.get_by_role("listitem")).to_contain_text(
        ["Microphone", "Loudspeaker", "Disk, ready", "Models", "Speed"]
    )
    look(page, "site")


def test_old_visits_are_scored_by_a_model_that_was_trained_signed_and_imported(page, tmp_path):
    sender = tmp_path / "sender"
    record_cohort(sender)
    for line in (
        "edge analyse recordings --roles patient --whisper base.en",
        "edge cohort diagnoses.csv --out cohort.csv",
        "trainer fit cohort.csv --out fitted",
        "trainer keygen --name leeds --out send",
        "trainer export fitted/model.onnx --name leeds-1 --out send",
    ):
        site(sender)(line)
    old = [shutil.copytree(sender / "home" / store().name / name, store() / name) for name in ("LDS002", "LDS003")]
    with open_office(store()) as link:
        page.goto(link)
        page.get_by_role("button", name="This laptop").click()
        page.get_by_label("The signed model").set_input_files(sender / "send" / "leeds-1.memvoice")
        expect(page.locator("#notice")).to_contain_text("does not yet trust")
        page.get_by_label("their public key").set_input_files(sender / "send" / "leeds.pub")
        expect(page.get_by_role("dialog")).to_contain_text("SHA256:")
        page.get_by_role("button", name="trust them").click()
        expect(page.locator("#done")).to_contain_text("leeds is now trusted")
        page.get_by_label("The signed model").set_input_files(sender / "send" / "leeds-1.memvoice")
        expect(page.locator("#done")).to_contain_text("It is now in use")
        page.get_by_role("button", name="Score all again").click()
        expect(page.locator("#scoring-all")).to_have_text("Done: 2 of 2 visits.")
        page.get_by_role("button", name="New visit").click()
        expect(page.locator("#scoring")).to_have_text("Scored by the model leeds-1.")
    results = [json.loads((folder / "result.json").read_text()) for folder in old]
    assert [(result["model"]["name"], result["predicted"]) for result in results] == [
        ("leeds-1", "HC"),
        ("leeds-1", "ND"),
    ]
