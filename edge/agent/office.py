"""What the passcode opens: the stored visits, and the running of the study. It needs no sound device.

An action returns once it is done, with what to tell the nurse.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar

from edge import report
from edge.agent import errands, visits
from edge.agent.doctor import Finding
from edge.agent.equipment import Equipment
from edge.agent.errands import Mended, Upload
from edge.interviews import site_wide
from edge.interviews.changes import ConfirmRoles, Swap
from edge.interviews.details import read_details, subject_code
from edge.interviews.measuring import measure_ahead
from edge.site.preferences import read_site
from edge.store import folder as files
from shared.exchange import keys
from shared.interview import Role
from shared.interview.edits import Line
from shared.runtime.errors import InputError, SetupError

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class OfficeState:
    revision: int  # changes whenever the list should be read again
    scoring: str
    scoring_all: str
    hide_scores: bool
    phase: Literal["office"] = "office"


class Office:
    def __init__(self, equipment: Equipment) -> None:
        self._equipment, self._out = equipment, equipment.out
        self._revisions, self._revision = count(1), 0
        self._idle, self._at_work = threading.Condition(), 0
        self._scoring_all, self._one_run = "", threading.Lock()
        self._closing = self.checking = False

    def actions(self) -> list[Callable[..., object]]:
        return [
            *(self.mend, self.swap, self.confirm_roles, self.mend_line, self.undo, self.rescore, self.recover),
            *(self.score_all, self.hide_scores, self.holdings, self.withdraw),
            *(self.read_key, self.trust_key, self.import_model, self.check),
        ]

    def state(self) -> OfficeState:
        return OfficeState(self._revision, self._equipment.scoring(), self._scoring_all, read_site().hide_scores)

    def changed(self) -> None:
        self._revision = next(self._revisions)

    def close(self) -> None:
        """Wait for the work in hand. Scoring all stops after the present visit."""
        self._closing = True
        with self._idle:
            while self._at_work:
                self._idle.wait(0.2)  # in steps, as Ctrl-C can't break an endless wait on Windows

    def listing(self, search: visits.Search) -> visits.Listing:
        return visits.listing(self._out, search)

    def details(self, name: str) -> visits.Mendable:
        folder = self._folder(name)
        self._equipment.analysis.while_idle(measure_ahead, folder)  # as the nurse listens
        return visits.mendable(folder)

    def report(self, name: str, watcher: str) -> str:
        return report.page(self._folder(name), watcher)

    def stamp(self, name: str) -> str:
        """It changes when an open report is out of date."""
        written = [(self._folder(name) / record).stat().st_mtime_ns for record in (files.INTERVIEW, files.RESULT)]
        return f"{written} {read_site().hide_scores}"

    def audio(self, name: str) -> Path:
        return (self._folder(name) / files.AUDIO).absolute()

    def mend(
        self,
        name: str,
        subject: str | None = None,
        date: str | None = None,
        age: str | None = None,
        sex: str | None = None,
        education: str | None = None,
    ) -> Mended:
        return self._send(errands.mend, self._folder(name), read_details(subject, date, age, sex, education))

    def swap(self, name: str, roles: tuple[Role, Role]) -> Mended:
        return self._send(errands.mend, self._folder(name), Swap(*roles))

    def confirm_roles(self, name: str) -> Mended:
        return self._send(errands.mend, self._folder(name), ConfirmRoles())

    def mend_line(self, name: str, line: visits.ShownLine, role: Role, text: str) -> Mended:
        if not any(line in section.lines for section in visits.mendable(self._folder(name)).sections):
            raise InputError("That line has changed since it was shown. Open the visit again.")
        edit = Line(line.start_s, line.end_s, line.role, role, None if text == line.text else text)
        return self._send(errands.mend, self._folder(name), edit)

    def undo(self, name: str) -> Mended:
        return self._send(errands.undo, self._folder(name))

    def rescore(self, name: str) -> str:
        return self._send(errands.rescore, self._folder(name), self._equipment.choose)

    def recover(self, name: str) -> str:
        return self._send(errands.finish, self._folder(name))

    def score_all(self) -> str:
        """It may take hours if the model needs another Whisper, so it returns at once, and `state` follows it."""
        if self._equipment.choose().model is None:
            raise InputError("No model is installed. Import one first.")
        if not self._one_run.acquire(blocking=False):
            raise InputError("All visits are being scored already.")
        self._scoring_all = "Scoring."
        threading.Thread(target=self._score_all, daemon=True).start()
        return "Scoring has begun. You can go on working."

    def hide_scores(self, hide: bool) -> str:
        with self._working():  # here and now, not behind whatever the second process is doing
            reports = site_wide.hide_scores(hide, self._out)
        return f"Scores are now {'hidden' if hide else 'shown'}. Stored reports drawn again: {reports}."

    def holdings(self, subject: str) -> str:
        return self._send(errands.describe_holdings, subject_code(subject), self._out)

    def withdraw(self, subject: str) -> str:
        return self._send(errands.withdraw, subject_code(subject), self._out)

    def read_key(self, file: Upload) -> dict[str, str]:
        key = errands.read_key(file)
        return {"name": key.name, "fingerprint": key.fingerprint}

    def trust_key(self, file: Upload) -> str:
        return f"{keys.trust(errands.read_key(file)).name} is now trusted. Choose their model's file."

    def import_model(self, file: Upload) -> str:
        said = self._send(errands.import_model, file)
        try:
            self._equipment.load()
        except (InputError, SetupError) as error:
            raise InputError(f"{said} But no visit can start: {error}") from None
        return said

    def check(self) -> list[Finding]:
        equipment, self.checking = self._equipment, True
        try:
            return self._send(errands.check, equipment.choose, self._out, equipment.microphone, equipment.loudspeaker)
        finally:
            self.checking = False

    def _score_all(self) -> None:
        """One at a time, so that a new visit's analysis takes its turn."""
        try:
            folders, failures = files.finished(self._out), []
            for done, folder in enumerate(folders):
                self._scoring_all = f"Scoring: {done} of {len(folders)} done."
                if self._closing:
                    return
                try:
                    self._send(errands.rescore, folder, self._equipment.choose)
                except (InputError, SetupError) as error:
                    failures.append(f" {folder.name}: {error}")
            self._scoring_all = f"Done: {len(folders) - len(failures)} of {len(folders)} visits.{''.join(failures[:5])}"
        finally:
            self._one_run.release()

    def _folder(self, name: str) -> Path:
        """Only a name that the folder's own listing gives, so that no request can lead elsewhere."""
        for folder in self._out.glob("[!.]*"):
            if folder.name == name:
                return folder
        raise InputError("That visit is no longer there. Look in the list again.")

    def _send(self, errand: Callable[..., Answer], *arguments: object) -> Answer:
        with self._working():
            return self._equipment.analysis.submit(errand, *arguments).result()

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._idle:
            self._at_work += 1
        try:
            yield
        finally:
            self.changed()
            with self._idle:
                self._at_work -= 1
                self._idle.notify_all()
