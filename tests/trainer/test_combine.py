"""From signed contributions to a tested model."""

import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shared.exchange import envelope, keys
from shared.exchange.package import read_package
from shared.interview.recipe import Recipe
from shared.model_file.decision import in_set, is_novel
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError
from trainer.report import combined as report
from trainer.sites.exporting import export_model
from trainer.sites.together.combining import combine
from trainer.sites.together.contribution import contribute
from trainer.sites.together.files import write_signed
from trainer.sites.together.joining import as_tested
from trainer.sites.together.results import site_result

RECIPE = Recipe({"timing": 1}, "base.en", "1", "1", "script")
KEY, OTHER, STRANGER = (Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32) for number in range(3))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(autouse=True)
def trusting(home, monkeypatch):
    monkeypatch.setenv("MEMVOICE_HOME", str(home))
    for name, key in (("one", KEY), ("other", OTHER)):
        keys.trust(keys.PublicKey(key.public_key().public_bytes_raw(), name))


@pytest.fixture(scope="module")
def tables(made_up_table):
    return {name: made_up_table(30, signal=2, seed=seed) for seed, name in enumerate(("leeds", "york", "hull"))}


@pytest.fixture(scope="module")
def rounds(tables, home, tmp_path_factory):
    """Leeds and York send files, and Hull combines them with its own table."""
    inbox = tmp_path_factory.mktemp("inbox")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMVOICE_HOME", str(home))
        keys.trust(keys.PublicKey(KEY.public_key().public_bytes_raw(), "one"))
        for name in ("leeds", "york"):
            write_signed(contribute(tables[name], name), KEY, inbox)
        first = combine([inbox], tables["hull"], "hull")
        for name in first.awaited:
            write_signed(site_result(first.trials[name], tables[name]), KEY, inbox)
        return inbox, first, combine(sorted(inbox.iterdir(), reverse=True), tables["hull"], "hull")


def test_it_scores_no_one_until_every_site_has_tested_it(rounds, tmp_path):
    _, first, second = rounds
    assert first.awaited == ("leeds", "york") and "untested" in why_no_score(first.model.info)
    assert json.loads(report.files(first)["results.json"])["macro_f1"] is None
    assert [site.name for site in first.trials["york"].info.combination.sites] == ["hull", "leeds"]
    assert not second.awaited and why_no_score(second.model.info) is None
    assert json.loads(report.files(second)["results.json"])["results"]["people"] == 90
    cards = [read_package(export_model(each.model, KEY, tmp_path, "north")).card for each in (first, second)]
    assert "untested" in cards[0] and "Macro-F1:" not in cards[0]
    assert "untested" not in cards[1] and "membership" in cards[1] and "| york" in cards[1]


def test_what_the_card_promises_holds_for_new_people(rounds, made_up_table):
    model, fresh = rounds[2].model, made_up_table(1000, signal=2, seed=9)
    found, truth = model.predict(fresh.values), (fresh.labels == "ND").astype(int)
    right, (low, high) = np.mean(found.argmax(axis=1) == truth), model.info.results.interval
    assert right > 0.87 and low < right < high
    assert found.max(axis=1).mean() == pytest.approx(right, abs=0.06)
    assert in_set(found, model.info.thresholds)[np.arange(1000), truth].mean() > 0.88
    assert is_novel(model.info, fresh.values).mean() < 0.03 and is_novel(model.info, fresh.values + 5).all()


def test_a_score_that_comes_from_the_sites_mixes_alone_does_not_count(rounds, tables):
    result = site_result(rounds[1].trials["york"], tables["york"])
    lucky = [replace(result, confusion=cells) for cells in (((45, 0), (5, 0)), ((0, 5), (0, 45)))]
    info = as_tested(rounds[1].model.info, lucky, 1.0)
    assert info.results.beats_chance and "microphone" in why_no_score(info)


def test_a_withdrawal_outdates_every_result(rounds, tables, tmp_path, caplog):
    inbox, smaller = rounds[0], tables["york"].take(np.arange(1, 30))
    newer = write_signed(contribute(smaller, "york"), KEY, tmp_path)
    with pytest.raises(InputError, match="2 contributions are named york"):
        combine([inbox, newer])
    again = combine([newer, inbox / "leeds.contribution", *inbox.glob("*.result")])
    assert again.awaited == ("leeds", "york") and again.model.info.untested
    assert "A result from york is left out" in caplog.text


def test_a_site_cannot_answer_for_another(rounds, tables, tmp_path):
    inbox, first, _ = rounds
    with pytest.raises(InputError, match="learnt from this very table"):
        site_result(first.trials["york"], tables["leeds"])
    forged = write_signed(site_result(first.trials["york"], tables["york"]), OTHER, tmp_path)
    with pytest.raises(InputError, match="not made by the site that signed"):
        combine([*inbox.glob("*.contribution"), forged], tables["hull"], "hull")


def renamed(table, **names):
    return replace(table, labels=np.array([names.get(label, label) for label in table.labels.tolist()]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: replace(table, recipe=RECIPE), "different recipes"),
        (lambda table: replace(table, features=tuple("abcdefghijkl")), "Not every site has 24"),
        (lambda table: renamed(table, HC="control", ND="AD"), "learn the site in place of the illness"),
        (lambda table: replace(table, labels=np.r_[["FMD"] * 2, table.labels[2:]]), "Class FMD has 2 of the 5"),
    ],
)
def test_contributions_that_do_not_go_together(rounds, tables, change, message):
    with pytest.raises(InputError, match=message):
        combine([rounds[0] / "leeds.contribution"], change(tables["york"]))


@pytest.mark.parametrize("withdrawn", [0, 1])
def test_the_same_people_under_two_names(tables, tmp_path, withdrawn):
    values = np.random.default_rng(0).normal(size=(30, 60))
    table = replace(tables["leeds"], features=tuple(f"f{at}" for at in range(60)), values=values)
    with pytest.raises(InputError, match="same people"):
        combine([write_signed(contribute(table, "leeds-1"), KEY, tmp_path)], table.take(np.arange(withdrawn, 30)))


def test_files_that_fail_the_checks_of_an_import(rounds, tables, tmp_path):
    sound, record = (rounds[0] / "leeds.contribution").read_bytes(), contribute(tables["leeds"], "leeds")
    assert b"code-0" not in sound

    def sealed(key=KEY, **changes):
        return envelope.seal({"contribution.json": msgspec.json.encode(vars(record) | changes)}, key)

    for content, message in {
        sound[:-200]: "truncated",
        sound.replace(b"leeds", b"derby"): "altered",
        sealed(STRANGER): "does not trust",
        sealed(format_version=99): "Upgrade",
        sealed(name="../leeds"): "damaged",
        sealed(features=record.features[1:]): "damaged",
        sealed(averages=record.averages | {"mixes": [[1, 0], [0, 29]]}): "damaged",
        sealed(averages=record.averages | {"sds": [[-1] * 12] * 2}): "damaged",
        envelope.seal({"model.onnx": b""}, KEY): "neither a contribution nor a result",
    }.items():
        (tmp_path / "given").write_bytes(content)
        with pytest.raises(InputError, match=message):
            combine([tmp_path / "given"])


def test_a_class_or_a_feature_that_only_one_site_has(rounds, tables):
    york = renamed(tables["york"], HC="hc")
    york = replace(york, labels=np.r_[["MCI"] * 6, york.labels[6:]], values=york.values.copy())
    york.values[:, 5] = np.nan
    combined = combine([rounds[0] / "leeds.contribution"], york, "york")
    assert combined.model.info.classes == ("HC", "MCI", "ND") and combined.awaited == ("leeds",)
    # The model made of Leeds alone has never met MCI, and misses those people.
    assert 0.4 < combined.model.info.combination.sites[1].score.macro_f1 < 2 / 3
