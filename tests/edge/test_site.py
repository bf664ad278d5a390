from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from edge.cli import app
from edge.site.preferences import Site, change_site, parse_case_mix, percent, read_site
from edge.store.folder import store
from shared.runtime.errors import InputError
from tests.edge.made_up_visit import linear_model, made_up_interview, store_visit


def edge_site(*arguments):
    return CliRunner().invoke(app, ["site", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    "text",
    ["HC=1,ND=3", "HC = 25%; ND = 75 %", "HC=0.25 ND=.75", "HC=0,25;ND=0,75", " HC=10, ND=30, ", "HC: 25, ND: 75"],
)
def test_case_mix_as_people_type_it(text):
    assert parse_case_mix(text) == {"HC": 0.25, "ND": 0.75}


def test_classes_may_be_numbers_or_phrases():
    assert parse_case_mix("1=25,10=75") == {"1": 0.25, "10": 0.75}
    assert parse_case_mix("1=25,2=75") == {"1": 0.25, "2": 0.75}
    assert parse_case_mix("no dementia=1, Lewy body=1") == {"no dementia": 0.5, "Lewy body": 0.5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "two or more"),
        ("HC=1", "two or more"),
        ("HC=1,ND=-1", "two or more"),
        ("HC=1,ND=2,MCI", "two or more"),
        ("HC=1,ND=nan", "two or more"),
        ("HC=1,ND=0", "above zero"),
        ("HC=1,hc=2", "twice"),
        ("HC=1,200; ND=300", "two ways"),
        ("HC=30%,ND=30%", "add up to 60"),
    ],
)
def test_a_bad_case_mix_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_case_mix(text)


@given(st.text("HCN1059=,;.%: -", max_size=30))
def test_any_text_gives_shares_or_a_message(text):
    try:
        shares = parse_case_mix(text)
    except InputError:
        return
    assert min(shares.values()) > 0 and sum(shares.values()) == pytest.approx(1)


def test_a_percentage_never_claims_certainty():
    assert [percent(share) for share in (0, 0.005, 0.5, 0.996)] == ["<1%", "1%", "50%", ">99%"]


def test_the_command_changes_one_setting_and_keeps_the_other(home):
    assert "not set" in edge_site() and not home.exists()
    edge_site("--case-mix", "HC=1,ND=3")
    assert edge_site("--hide-scores") == "Case mix: HC 25%, ND 75%\nScores: hidden\n"
    edge_site("--case-mix", "None")
    assert read_site() == Site(None, True)


def test_two_changes_at_once_both_hold():
    with ThreadPoolExecutor(2) as pool:
        pool.submit(change_site, hide_scores=True)
        pool.submit(change_site, case_mix={"a": 0.5, "b": 0.5})
    assert read_site() == Site({"a": 0.5, "b": 0.5}, True)


@pytest.mark.parametrize("content", ["", '{"format_version": 2}', '{"format_version": 1, "case_mix": {"a": 0}}'])
def test_damaged_settings_never_fall_back_to_showing_scores(home, content):
    home.mkdir()
    (home / "site.json").write_text(content)
    with pytest.raises(InputError, match="edge site"):
        read_site()


def test_hiding_reaches_the_reports_already_stored(tmp_path):
    reports = [store_visit(out / "a", made_up_interview(), linear_model()) for out in (store(), tmp_path / "other")]
    before = reports[0].read_text("utf-8")
    edge_site("--hide-scores", "--out", tmp_path / "other")
    for report in reports:
        assert (
            "Score hidden" in report.read_text("utf-8") and "MCI" not in report.read_text("utf-8").split("</style>")[1]
        )
    edge_site("--show-scores")
    assert reports[0].read_text("utf-8") == before
