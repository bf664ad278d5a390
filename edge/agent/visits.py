"""The nurse's list of visits, and the repairs that it offers."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from edge import report
from edge.capture.analyst import Analyst
from edge.capture.intake import subject_code
from edge.interviews.recover import recover
from edge.scoring.result import read_result
from edge.scoring.summary import headline
from edge.site.preferences import read_site
from edge.store import folder as files
from edge.store import plan
from shared.interview import Role
from shared.runtime.errors import InputError, describe

MOST_SHOWN = 100


@dataclass(frozen=True)
class Row:
    name: str
    subject: str
    date: str | None
    outcome: str
    state: Literal["finished", "unfinished", "busy", "damaged"]


@dataclass(frozen=True)
class Listing:
    visits: list[Row]
    total: int
    hide_scores: bool


def mend_visit(folder: Path, subject: str | None, swap: tuple[Role, Role] | None, model: str | None) -> None:
    """Give a finished interview another subject code or exchange two roles. With neither, score it again."""
    from edge.interviews.changes import Swap
    from edge.interviews.revise import mend, rescore
    from edge.site.settings import settings_for
    from shared.interview.edits import Details

    if subject or swap:
        mend(folder, Details(subject), *([Swap(*swap)] if swap else []))
    else:
        rescore(folder, settings_for(model))


class Visits:
    """`revision` changes whenever the list should be read again. `model` is the name that `--model` gave, if any."""

    def __init__(self, out: Path, analyst: Analyst, model: str | None) -> None:
        self._out, self._analyst, self._model = out, analyst, model
        self._jobs: dict[str, Future[Any]] = {}
        self._revisions = count(1)
        self.revision = 0

    def changed(self, *_cause: object) -> None:
        self.revision = next(self._revisions)

    def listing(self, find: str) -> Listing:
        rows = [self._row(folder) for folder in {*files.finished(self._out), *plan.unfinished(self._out)}]
        rows = [row for row in rows if find.strip().casefold() in row.subject.casefold()]
        rows.sort(key=lambda row: (row.state == "unfinished", row.date or "", row.name), reverse=True)
        return Listing(rows[:MOST_SHOWN], len(rows), read_site().hide_scores)

    def report(self, name: str) -> str:
        return report.page(self._folder(name, files.RESULT))

    def audio(self, name: str) -> Path:
        return (self._folder(name, files.RESULT) / files.AUDIO).absolute()

    def mend(self, name: str, subject: str, swap: tuple[Role, Role] | None) -> None:
        self._start(mend_visit, self._folder(name, files.RESULT), subject_code(subject), swap, self._model)

    def rescore(self, name: str) -> None:
        self._start(mend_visit, self._folder(name, files.RESULT), None, None, self._model)

    def recover(self, name: str) -> None:
        self._start(recover, self._folder(name, plan.PLAN))

    def hide_scores(self, hide: bool) -> None:
        from edge.interviews.site_wide import hide_scores

        hide_scores(hide, self._out)
        self.changed()

    def wait(self) -> None:
        for job in list(self._jobs.values()):
            job.exception()

    def _folder(self, name: str, holding: str) -> Path:
        """Only a name that the folder's own listing gives, so that no request can lead elsewhere."""
        for folder in self._out.glob("*"):
            if folder.name == name and (folder / holding).is_file():
                return folder
        raise InputError("That visit is no longer there. Reload the list.")

    def _start(self, job: Callable[..., object], folder: Path, *arguments: object) -> None:
        if (earlier := self._jobs.get(folder.name)) and not earlier.done():
            raise InputError("That visit is still being worked on. Wait for it.")
        self._jobs[folder.name] = self._analyst.submit(job, folder, *arguments)
        self._jobs[folder.name].add_done_callback(self.changed)
        self.changed()

    def _row(self, folder: Path) -> Row:
        try:
            row = _read_row(folder)
        except (InputError, OSError) as error:
            return Row(folder.name, "", None, describe(error), "damaged")
        job = self._jobs.get(folder.name)
        if job and not job.done():
            return replace(row, outcome="Working on it…", state="busy")
        if job and (failure := job.exception()):
            return replace(row, outcome=f"That did not work: {describe(failure)}")
        return row


def _read_row(folder: Path) -> Row:
    if not (folder / files.RESULT).exists():
        visit = plan.read_plan(folder).visit
        if plan.in_use(folder):
            return Row(folder.name, visit.subject, visit.date, "Working on it…", "busy")
        return Row(folder.name, visit.subject, visit.date, "Cut short. The recording is safe.", "unfinished")
    result = read_result(folder / files.RESULT)
    # The patient may still be in sight of the list, so a score is shown only in the report.
    outcome = (
        headline(result) if result.withheld else f"{'SIMULATED: ' if result.simulated else ''}The report is ready."
    )
    return Row(folder.name, result.subject, result.date, outcome, "finished")
