"""Running commands, killing them, and looking at what they leave."""

import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from typer.testing import CliRunner

from edge import open_interview, report
from edge.cli import app
from shared.table.sheet import read_sheet

CHANGES_TO_DISK = ("os.rename", "os.remove", "os.rmdir", "os.mkdir")
_watchers = []
sys.addaudithook(lambda event, arguments: _watchers and event in CHANGES_TO_DISK and _watchers[0]())


def edge(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@contextmanager
def killed_at(step, root):
    """Leave `root` as it was just before the block's change to the disk of this number, with no clean-up run.

    Yields a list that is empty afterwards if the block made fewer changes.
    """
    struck, steps = [], iter(range(10**6))
    with tempfile.TemporaryDirectory() as kept:

        def watch():
            if next(steps) == step:
                _watchers.clear()
                struck.append(shutil.copytree(root, Path(kept, "root")))

        _watchers.append(watch)
        try:
            yield struck
        finally:
            _watchers.clear()
        if struck:
            shutil.rmtree(root)
            shutil.copytree(struck[0], root)


def said(folder, role="patient"):
    return " ".join(word.text for word in open_interview(folder).interview.words if word.role == role)


def traces(root, text):
    """The files under `root` that show the text, in their names or their content."""
    paths = list(root.rglob("*"))
    return [
        path
        for path in paths
        if text.lower() in path.name.lower() or (path.is_file() and text.lower().encode() in path.read_bytes().lower())
    ]


def corrected_tsv(folder, path, old="weekend", new="Sunday"):
    path.unlink(missing_ok=True)
    edge("transcript", folder, "--out", path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return path


def assert_files_agree(folder):
    stored = open_interview(folder)
    interview, visit = stored.interview, stored.interview.visit
    sheet = read_sheet(folder / "features.csv")
    row = dict(zip(sheet.header, sheet.rows[0], strict=True))
    assert (row["subject"], row["age"], row["recipe"]) == (
        visit.subject,
        str(visit.age or ""),
        interview.recipe.to_text(),
    )
    assert (stored.result.subject, stored.result.date) == (visit.subject, visit.date)
    roles = [line.split()[7] for line in (folder / "speakers.rttm").read_text().splitlines()]
    assert roles == [segment.role for segment in interview.segments]
    assert (folder / "report.html").read_text("utf-8") == report.page(folder)
    return stored
