"""Where the voice model comes from, against a stand-in for the hub on loopback."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import ThreadingHTTPServer

import pytest

from edge.site.settings import for_recipe, settings_like, speech_model_folders
from edge.site.speech_pack import install_pack, write_pack
from edge.speech.voices import voice_model_source as source
from edge.speech.voices.voice_model import BUILT_IN_NETWORK
from shared.runtime.errors import InputError
from shared.runtime.hub import SEGMENTATION
from tests.shared.test_hub import Hub

NETWORK = BUILT_IN_NETWORK.read_bytes()  # it takes and gives what CAM++ does
FILE = source.CAMPPLUS.files[0]


@pytest.fixture
def models(tmp_path, monkeypatch):
    """A machine that has the segmentation model and no other."""
    held = SEGMENTATION.fetch()
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "speech"))
    monkeypatch.setattr("shared.runtime.hub.BUNDLED", tmp_path / "not installed")
    return shutil.copytree(held, tmp_path / "speech" / held.name).parent


@pytest.fixture
def hub(models):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.served, server.cut_at, server.starts = {FILE: NETWORK}, {}, None, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def chosen(hub, voice_model=None):
    """In a process of its own, as the client reads the hub's address on import."""
    program = f"""
from shared.runtime import hub
hub.BUNDLED /= "not installed"
from edge.site.settings import for_recipe
from edge.site.speech_pack import install_pack, write_pack
from edge.speech.voices import voice_model_source
voice_model_source.CAMPPLUS_SHA256 = {hashlib.sha256(NETWORK).hexdigest()!r}
print(for_recipe(None, voice_model={voice_model!r}).recipe.voice_model)
"""
    address = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | address, capture_output=True, text=True)
    return done.stdout.strip()


def test_the_default_comes_from_the_hub_once(hub):
    assert chosen(hub) == chosen(hub) == source.CAMPPLUS.identity
    assert len(hub.starts) == 1 and "CAM++ voice model." in source.describe(source.default())


@pytest.mark.parametrize("served", [{}, {FILE: NETWORK[:-1]}], ids=["absent", "another file"])
def test_without_it_the_built_in_way_serves_until_someone_asks_again(hub, served, tmp_path):
    whole, hub.files = hub.files, served
    assert chosen(hub) == "builtin" and not source.CAMPPLUS.folder.exists()
    assert "did not serve" in source.describe("builtin")
    hub.files = whole
    assert chosen(hub) == "builtin"
    pack = write_pack([source.settled_folder()], tmp_path / "pack.zip")
    shutil.rmtree(source.settled_folder())
    assert list(install_pack(tmp_path / "pack.zip")) == pack and chosen(hub) == "builtin"
    assert chosen(hub, "campplus") == source.default() == source.CAMPPLUS.identity


def test_a_machine_that_has_never_been_online_settles_nothing(hub, models):
    shutil.rmtree(models)
    whole, hub.files = hub.files, {}
    assert chosen(hub) == "builtin"
    hub.files = whole
    assert chosen(hub) == source.CAMPPLUS.identity


def test_a_file_is_known_by_its_digest_so_that_its_recipe_alone_finds_it(models, tmp_path, monkeypatch):
    file = shutil.copyfile(BUILT_IN_NETWORK, tmp_path / "mine.onnx")
    own, built_in = (for_recipe(None, voice_model=name) for name in (str(file), "builtin"))
    file.unlink()
    assert "mine" not in own.recipe.voice_model
    assert for_recipe(own.recipe).recipe == settings_like(own.recipe, built_in).recipe == own.recipe
    with pytest.raises(InputError, match="Leave out `voice_model=`"):
        for_recipe(own.recipe, voice_model="builtin")
    monkeypatch.setattr("shared.runtime.hub.HubModel.fetch", lambda model, *_: model.folder)  # and so no hub is asked
    monkeypatch.setattr("edge.speech.words.whisper_source.weights", lambda _: models)
    folder = speech_model_folders(own)[-1]
    assert (folder / "model.onnx").read_bytes() == NETWORK and folder not in speech_model_folders(built_in)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="Name it with `voice_model=`"):
        for_recipe(own.recipe)


def test_what_is_no_voice_model_is_refused_and_not_kept(models, tmp_path, settings):
    (tmp_path / "text.onnx").write_text("hello")
    for name in (tmp_path / "text.onnx", tmp_path / "absent.onnx", tmp_path, SEGMENTATION.folder / "onnx/model.onnx"):
        with pytest.raises(InputError, match="voice model"):
            for_recipe(None, voice_model=str(name))
    assert not [path for path in models.glob("voice-file*") if path.is_dir()]
    with pytest.raises(InputError, match="this release lacks"):
        for_recipe(replace(settings.recipe, voice_model="../elsewhere@0123456789abcdef"))
