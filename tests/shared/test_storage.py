"""Renames and rights as Windows has them, on stand-ins."""

import os
from pathlib import Path

import pytest

from shared.runtime import storage


@pytest.fixture
def scanner(monkeypatch):
    """`scanner(n)` refuses the next n renames, as Defender does while it reads a fresh file."""
    replace, left = os.replace, []

    def refusing(source, target):
        if left:
            left.pop()
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(storage, "MOVE_WAITS_S", [0] * len(storage.MOVE_WAITS_S))
    return lambda refusals: left.extend(range(refusals))


def test_a_write_outlasts_a_scanner(scanner, tmp_path):
    scanner(5)
    storage.write_file(tmp_path / "table.csv", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("table.csv", "new")]


def test_a_move_that_stays_refused_names_the_target_and_keeps_the_source(scanner, tmp_path):
    (storage.private_folder(tmp_path / "fresh") / "result.json").write_text("finished")
    scanner(len(storage.MOVE_WAITS_S) + 1)
    with pytest.raises(PermissionError, match=r"other programs.*P01"):
        storage.move(tmp_path / "fresh", tmp_path / "P01")
    storage.move(tmp_path / "fresh", tmp_path / "P01")
    assert (tmp_path / "P01" / "result.json").read_text() == "finished"


@pytest.mark.parametrize(
    ("system", "place", "owner_only"), [("win32", "nurse", False), ("win32", "disk", True), ("linux", "nurse", True)]
)
def test_only_a_windows_profile_is_trusted_to_be_private(monkeypatch, tmp_path, system, place, owner_only):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "nurse")
    monkeypatch.setattr("sys.platform", system)
    assert (storage.private_mode(tmp_path / place / "memvoice") == 0o700) == owner_only
