import hashlib
import json
import zipfile

import pytest

from edge.site.speech_pack import install_pack, write_pack
from shared.runtime.errors import InputError
from shared.runtime.storage import digest

FILES = {"maker--ears@1/onnx/model.onnx": b"ears" * 50, "maker--words@2/model.bin": b"words" * 50}


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    """The offline machine's empty folder, with a pack made elsewhere beside it."""
    for name, content in FILES.items():
        (tmp_path / "online" / name).parent.mkdir(parents=True)
        (tmp_path / "online" / name).write_bytes(content)
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "online"))
    write_pack(list((tmp_path / "online").iterdir()), tmp_path / "pack.zip")
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "laptop"))
    return tmp_path / "laptop"


def files(folder):
    found = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_a_pack_installs_once(laptop):
    pack = laptop.parent / "pack.zip"
    with pytest.raises(InputError, match="SHA-256"):
        install_pack(pack, "0" * 64)
    assert list(install_pack(pack, digest(pack)).values()) == [True, True]
    assert list(install_pack(pack).values()) == [False, False]
    assert files(laptop) == FILES


def test_a_damaged_pack_installs_everything_or_nothing(laptop, monkeypatch):
    pack = laptop.parent / "pack.zip"
    whole, refused = pack.read_bytes(), 0
    for at in range(0, len(whole), 3):
        monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(laptop / str(at)))
        pack.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] if at % 5 else whole[:at])
        try:
            install_pack(pack)
            assert files(laptop / str(at)) == FILES
        except InputError:
            refused += 1
            assert files(laptop / str(at)) == {}
    assert refused > 200


@pytest.mark.parametrize("name", ["../outside.json", "a/../../outside.json", "C:/a.json", "a\\b.json", "a/model.pkl"])
def test_a_pack_writes_only_model_files_in_their_own_folders(laptop, name):
    with zipfile.ZipFile(laptop.parent / "pack.zip", "w") as archive:
        sums = {name: hashlib.sha256(b"").hexdigest()}
        archive.writestr("pack.json", json.dumps({"format_version": 1, "sha256": sums}))
        archive.writestr(name, b"")
    with pytest.raises(InputError, match="not a pack"):
        install_pack(laptop.parent / "pack.zip")
    assert files(laptop) == {}
