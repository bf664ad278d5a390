"""Downloads, against a stand-in for the hub on loopback."""

import hashlib
import json
import logging
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from shared.runtime import hub as hub_module
from shared.runtime import storage
from shared.runtime.hub import HubModel

WEIGHTS = bytes(range(256)) * 90_000  # over two of the client's chunks
REVISION = "a" * 40
FETCH = f"""
import logging, sys
from shared.runtime import download
from shared.runtime.hub import HubModel
logging.basicConfig(format="%(message)s")
logging.getLogger("memvoice").setLevel({logging.INFO})
download.NOTICE_EVERY_BYTES = 10**7
HubModel("maker/ears", "{REVISION}", ("model.bin", "config.json")).fetch()
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.partition("?")[0].rpartition("/")[2]
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        if "/tree/" in self.path:
            body = json.dumps([self.entry(*file) for file in server.files.items()]).encode()
        elif start and server.cut_at:
            return self.send_error(403)
        else:
            body = server.served.get(name, server.files[name])[start:]
            server.starts.append((name, start))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.cut_at])

    def entry(self, name, content):
        large = {"size": len(content), "oid": hashlib.sha256(content).hexdigest(), "pointerSize": 1}
        return {
            "type": "file",
            "path": name,
            "size": len(content),
            "oid": "0",
            "lfs": large if ".bin" in name else None,
        }

    def log_message(self, *_):
        pass


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "speech"))
    return HubModel("maker/ears", REVISION, ())


@pytest.fixture
def hub(model):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {"config.json": b"{}", "model.bin": WEIGHTS}
        server.served, server.cut_at, server.starts = {}, None, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(hub):
    """In a process of its own, as the client reads the hub's address on import."""
    address = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
    return subprocess.run(
        [sys.executable, "-c", FETCH], env=os.environ | address, capture_output=True, text=True
    ).stderr


def test_a_download_that_was_cut_off_goes_on_from_there_and_shows_progress(hub, model):
    hub.cut_at = 12_000_000
    assert "keeps what has arrived" in fetch(hub)
    assert not model.folder.exists()
    hub.cut_at = None
    said = fetch(hub)
    assert "maker/ears, 23 MB" in said and " of 23 MB" in said
    assert hub.starts[-1][0] == "model.bin" and hub.starts[-1][1] >= 10**7
    assert (model.folder / "model.bin").read_bytes() == WEIGHTS
    assert list(model.folder.parent.glob(".*")) == []


def test_an_empty_partial_or_damaged_download_installs_nothing(hub, model):
    model.folder.mkdir(parents=True)  # as an empty listing once left it
    whole = hub.files
    hub.files = {}
    assert "offers none" in fetch(hub)
    hub.files = {"config.json": b"{}"}
    assert "offers no model.bin" in fetch(hub)
    hub.files, hub.served = whole, {"model.bin": WEIGHTS[::-1]}
    assert "arrived damaged" in fetch(hub)
    assert not model.folder.exists()
    hub.served = {}
    fetch(hub)
    assert (model.folder / "model.bin").read_bytes() == WEIGHTS


def test_a_refused_rename_loses_no_download(model, monkeypatch):
    def download(repo, revision, patterns, target, arrived):
        found.append(arrived.exists())
        arrived.mkdir(exist_ok=True)
        (target / "model.bin").touch()

    def refuse(source, target):
        raise PermissionError(13, "Access is denied")

    found = []
    monkeypatch.setattr("shared.runtime.download.download", download)
    with monkeypatch.context() as scanning, pytest.raises(PermissionError):
        scanning.setattr(storage, "MOVE_WAITS_S", [0])
        scanning.setattr(Path, "replace", refuse)
        model.fetch()
    assert (model.fetch() / "model.bin").exists()
    assert found == [False, True]


def test_a_model_is_never_made_inside_an_owner_only_folder(model, monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (modes.append(mode), mkdir(path, mode)))
    model.install(lambda fresh: (fresh / "model.bin").touch())
    assert set(modes) == {0o777}


def test_a_model_that_the_installer_brought_is_used_in_place(model, monkeypatch, tmp_path):
    brought = tmp_path / "bundled" / model.folder.name
    storage.write_file(storage.private_folder(brought) / "model.bin", b"ears")
    monkeypatch.setattr(hub_module, "BUNDLED", brought.parent)
    assert model.fetch() == brought
    assert not (tmp_path / "speech").exists()
