"""Importing, choosing and removing models, and each reason for a refusal."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from onnx import TensorProto, load_from_string
from typer.testing import CliRunner

from edge.commands.models import models
from edge.site import installed, settings
from shared.exchange import envelope, keys
from shared.exchange.package import build_package, open_package
from shared.features.catalogue import NAMES
from shared.model_file import Results, with_info
from shared.runtime.errors import InputError
from tests.shared.made_up import made_up_confounded_model, made_up_model, made_up_score_model

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
PUBLIC = keys.PublicKey(KEY.public_key().public_bytes_raw(), "leeds")


def run(*arguments):
    return CliRunner().invoke(models, list(map(str, arguments)), catch_exceptions=False).output


def model(seed=0, **changes):
    return made_up_model(**{"features": NAMES[:3], "seed": seed, "recipe": settings.settings_for().recipe, **changes})


def signed(name="first", key=KEY, card="# The card", **changes):
    return build_package(model(**changes), name, "2027-01-02", card, key)


@pytest.fixture
def receive(tmp_path):
    keys.trust(PUBLIC)

    def saved_and_imported(content, *options):
        (tmp_path / "sent.memvoice").write_bytes(content)
        return run("import", tmp_path / "sent.memvoice", *options)

    return saved_and_imported


def default():
    found = installed.find_model(None)
    return found and found.name


def members():
    return envelope.unseal(signed(), [PUBLIC], "")[0]


def resigned(member, content):
    return envelope.seal({**members(), member: content}, KEY)


def edited(member, **changes):
    return resigned(member, json.dumps(json.loads(members()[member]) | changes).encode())


def with_graph(spoil):
    graph = load_from_string(model().content)
    spoil(graph.graph)
    return resigned("model.onnx", graph.SerializeToString())


def rezipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members().items():
            archive.writestr(name, content)
    return buffer.getvalue()


def with_recipe(**changes):
    return signed(recipe=replace(settings.settings_for().recipe, **changes))


REFUSALS = {
    "altered": (lambda: signed().replace(b"The card", b"The cart"), "altered"),
    "cut in half": (lambda: signed()[:1500], "truncated"),
    "cut by a byte": (lambda: signed()[:-1], "truncated"),
    "empty": (lambda: b"", "truncated"),
    "bare ONNX": (lambda: model().content, "not signed"),
    "zipped again": (rezipped, "not signed"),
    "untrusted": (lambda: signed(key=Ed25519PrivateKey.generate()), "does not trust"),
    "newer envelope": (lambda: signed().replace(b"memvoice-signed 1", b"memvoice-signed 2"), "newer format"),
    "newer manifest": (lambda: edited("manifest.json", format_version=99), "Upgrade"),
    "newer model": (
        lambda: resigned("model.onnx", with_info(model().content, replace(model().info, format_version=99))),
        "Upgrade",
    ),
    "newer recipe": (lambda: with_recipe(format_version=99), "Upgrade"),
    "unknown feature": (lambda: signed(features=("eye_contact", *NAMES[:2])), "eye_contact"),
    "unknown feature version": (lambda: with_recipe(features={"conversation": 99}), "conversation"),
    "unknown decoding": (lambda: with_recipe(decoding="telepathy"), "this release lacks"),
    "external tensor": (
        lambda: with_graph(lambda graph: setattr(graph.initializer[0], "data_location", TensorProto.EXTERNAL)),
        "external tensors",
    ),
    "unknown operator": (lambda: with_graph(lambda graph: setattr(graph.node[0], "op_type", "PyOp")), "unknown op"),
    "wrong vectors": (lambda: edited("vectors.json", probabilities=[[0.5, 0.5]] * 8), "test vectors"),
    "no vectors": (lambda: edited("vectors.json", rows=[], probabilities=[]), "test vectors"),
    "another model": (lambda: resigned("model.onnx", model(seed=1).content), "does not describe"),
    "a path for a name": (lambda: edited("manifest.json", name="../outside"), "does not describe"),
    "a pickle": (lambda: resigned("weights.pkl", b"\x80\x04N."), "should hold just"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_a_refusal_gives_the_reason_and_changes_nothing(receive, home, fault):
    receive(signed("working", seed=5))
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    make, reason = REFUSALS[fault]
    content = make()
    with pytest.raises(InputError, match=reason):
        receive(content)
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


def test_an_oversized_file_is_refused_unread(command, tmp_path, home):
    with (tmp_path / "huge.memvoice").open("wb") as file:
        file.truncate(envelope.MAX_BYTES + 1)
    done = command("edge", "models", "import", tmp_path / "huge.memvoice")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "oversized" in done.stderr
    assert not home.exists()


def test_every_changed_byte_and_every_cut_is_refused():
    whole = signed()
    assert open_package(whole, [PUBLIC], "").signer == PUBLIC
    for at in range(len(whole)):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]):
            with pytest.raises(InputError):
                open_package(content, [PUBLIC], "")


def test_import_shows_the_card_as_plain_text_and_sets_the_default(receive):
    assert default() is None
    said = receive(signed(card="# The card\x1b[2J\n"))
    assert "# The card[2J" in said and "8 test vectors pass" in said
    assert installed.find_model(None).content == installed.find_model("FIRST").content == model().content
    assert run("list").startswith("* first  HC/ND; macro-F1 84% (71% to 93%; chance 50%) on 40 people; from leeds")
    assert PUBLIC.fingerprint in run("show")


def test_going_back_is_one_command_even_when_the_name_is_reused(receive):
    receive(signed())
    assert "use --previous" in receive(signed(seed=1))
    receive(signed(seed=1))
    assert (installed.installed_names(), default()) == (["first", "first-2"], "first-2")
    run("use", "--previous")
    assert installed.find_model(None).content == model().content
    with pytest.raises(InputError, match="No earlier model"):
        run("use", "--previous")


def test_removing_the_default_puts_nothing_in_its_place(receive):
    receive(signed())
    receive(signed("second", seed=1))
    receive(signed("third", seed=2), "--no-use")
    run("remove", "second")
    assert (installed.installed_names(), default()) == (["first", "third"], None)
    run("use", "--previous")
    assert default() == "first"
    run("use", "--none")
    assert default() is None
    with pytest.raises(InputError):
        run("remove", "../models/first")


def test_a_simulated_model_never_becomes_the_default(receive):
    assert "simulated" in receive(signed("demo", simulated=True))
    assert default() is None and "SIMULATED" in run("list")
    with pytest.raises(InputError, match="simulated"):
        run("use", "demo")
    assert installed.find_model("demo").info.simulated


def test_a_model_for_tables_does_not_displace_one_for_interviews(receive):
    receive(signed())
    assert "tables only" in receive(signed("handwriting", recipe=None, features=("air_time", "pressure")))
    assert default() == "first"


@pytest.mark.parametrize(
    "unfit",
    [{"results": Results(0.55, (0.4, 0.7), 0.5, 40)}, {"sites": made_up_confounded_model().info.sites}],
    ids=["at chance", "learnt the site"],
)
def test_a_model_that_may_score_no_one_does_not_displace_a_good_one(receive, unfit):
    receive(signed())
    said = receive(signed("unfit", **unfit))
    assert "score no one" in said and "still first" in said and "now the default" not in said
    assert (installed.installed_names(), default()) == (["first", "unfit"], "first")
    assert "unfit  SCORES NO ONE" in run("list")
    assert "score no one" in run("use", "unfit")


def test_a_model_of_a_test_score_is_listed(receive):
    receive(build_package(made_up_score_model(), "score", "2027-01-02", "# The card", KEY))
    assert "RMSE" in run("list")


def test_a_revoked_key_takes_its_models_out_of_use(receive, tmp_path):
    receive(signed())
    assert "first" in run("trust", "--revoke", "Leeds")
    assert default() is None and "UNUSABLE" in run("list")
    for model_named in ("first", tmp_path / "sent.memvoice"):
        with pytest.raises(InputError, match="does not trust"):
            installed.find_model(model_named)


def test_a_model_damaged_on_disk_gives_no_score(receive):
    receive(signed())
    installed.installed_path("first").write_bytes(signed().replace(b"The card", b"The cart"))
    with pytest.raises(InputError, match="altered"):
        installed.find_model(None)


def test_imports_at_the_same_time_all_arrive(receive, tmp_path):
    paths = [tmp_path / f"{seed}.memvoice" for seed in range(4)]
    for seed, path in enumerate(paths):
        path.write_bytes(signed(seed=seed))
    with ThreadPoolExecutor(4) as pool:
        names = [name for name, _ in pool.map(installed.import_model, paths)]
    assert [installed.find_model(name).content for name in names] == [model(seed).content for seed in range(4)]
    assert len(installed.read_defaults().earlier) == 3


def test_trusting_a_key(tmp_path):
    path = tmp_path / "key.pub"
    path.write_text(f"\n  {PUBLIC.line} General \r\n", encoding="utf-16")
    with pytest.raises(InputError, match="not the one given"):
        run("trust", path, "--fingerprint", "SHA256:other")
    run("trust", path, "--fingerprint", PUBLIC.fingerprint)
    assert run("trust") == f"leeds-general  {PUBLIC.fingerprint}\n"
    path.write_text(keys.PublicKey(bytes(range(32)), "Leeds General").line)
    with pytest.raises(InputError, match="Another key"):
        run("trust", path)
    path.write_text(PUBLIC.line[:40])
    with pytest.raises(InputError, match="not a public key"):
        run("trust", path)
    keys.create_signing_key(tmp_path / "private.pem")
    with pytest.raises(InputError, match="private key"):
        run("trust", tmp_path / "private.pem")


def test_a_signed_file_of_format_1_still_opens():
    stored = Path(__file__).parents[1] / "shared" / "stored"
    run("trust", stored / "signed-1.pub")
    run("import", stored / "signed-1.memvoice")
    assert installed.find_model("signed-1").predict([1, 0, 0])[0] == pytest.approx([0.1192, 0.8808], abs=1e-4)
