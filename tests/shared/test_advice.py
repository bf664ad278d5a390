import errno
import sys
from pathlib import Path

import pytest

from shared.runtime.command import run
from shared.runtime.errors import describe
from shared.runtime.storage import write_file


def test_a_missing_library_names_the_extra_and_this_python(capsys):
    def app():
        raise ModuleNotFoundError(name="av")

    with pytest.raises(SystemExit, match="1"):
        run(app, extra="edge")
    said = capsys.readouterr().err
    assert sys.executable in said and said.endswith(' -m pip install "memvoice[edge]"\n')


def test_a_file_that_windows_holds_open_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(scratch, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(scratch))

    table = tmp_path / "cohort.csv"
    table.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr("shared.runtime.storage.MOVE_WAITS_S", [0])
    with pytest.raises(PermissionError) as raised:
        write_file(table, "new")
    assert describe(raised.value).startswith("Close this file") and describe(raised.value).endswith(str(table))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
