"""A clinic session: who has the screen, and so what the page may show and do.

The state lives here, so the page can be closed or reloaded at any time, and every open tab shows the same.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from edge.agent.equipment import Equipment
from edge.agent.office import Office, OfficeState
from edge.agent.passcode import Passcode
from edge.agent.preparation import Preparation, SetupState
from edge.agent.sitting import PatientState, Sitting
from edge.capture.intake import Form
from edge.store import plan
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class NoPasscode:
    phase: Literal["passcode"] = "passcode"


class Clinic:
    """The screen goes round from a preparation through a sitting to the office, which only the passcode opens.

    A patient sees the first two, so those know nothing of any other visit.
    """

    def __init__(
        self, equipment: Equipment, form: Form | None = None, on_finished: Callable[[Path], None] = lambda folder: None
    ) -> None:
        self._equipment, self._on_finished = equipment, on_finished
        self._passcode, self._office = Passcode(), Office(equipment)
        self._stage: Preparation | Sitting | Office = Preparation(equipment, form or Form())
        self._sittings: list[Sitting] = []
        self._changing = threading.Lock()
        self.quitting = threading.Event()

    def actions(self) -> dict[str, Callable[..., object]]:
        """What the page may ask for just now."""
        stage = self._stage
        offered: list[Callable[..., object]]
        if isinstance(stage, Sitting) and not stage.is_over:
            offered = [stage.command, stage.pause, stage.resume, stage.add_companion, stage.delete]
        elif not self._passcode.is_set:
            offered = [self.choose_passcode, self.quit]
        elif isinstance(stage, Office):
            offered = [*stage.actions(), self.new_visit, self.choose_passcode, self.quit]
        else:
            offered = [self.unlock, self.reset_passcode, self.quit]
            if isinstance(stage, Preparation):
                offered += [stage.form, stage.voice, stage.test_sound, stage.reconnect, self.begin, self.new_visit]
        return {action.__name__: action for action in offered}

    def state(self) -> SetupState | PatientState | OfficeState | NoPasscode:
        state = self._stage.state()
        return state if state.phase == "interview" or self._passcode.is_set else NoPasscode()

    def office(self) -> Office:
        if not isinstance(self._stage, Office):
            raise InputError("Visits and reports are locked. Open them from memvoice's page, with the passcode.")
        return self._office

    def picture(self, number: int) -> Path:
        if not isinstance(stage := self._stage, Sitting):
            raise InputError("No interview is under way.")
        return stage.picture(number)

    def choose_passcode(self, passcode: str) -> str:
        return self._passcode.choose(passcode)

    def reset_passcode(self, reset_code: str) -> None:
        self._passcode.reset(reset_code)

    def unlock(self, passcode: str) -> None:
        self._passcode.check(passcode)
        self._turn_to(self._office)

    def new_visit(self) -> None:
        """Lock the office, and forget whoever was being prepared."""
        self._turn_to(Preparation(self._equipment, Form()))
        self._equipment.make_ready()

    def begin(self, revision: int) -> None:
        with self._changing:
            if self._office.checking:
                raise InputError("The laptop is still being checked, and will speak. Wait a minute.")
            if isinstance(self._stage, Preparation):
                self._stage = Sitting(self._equipment, *self._stage.finish(revision), self._sitting_ended)
                self._sittings.append(self._stage)

    def quit(self) -> None:
        self.quitting.set()

    def close(self) -> None:
        """Stop any interview where it is, and wait for all that is being written."""
        for sitting in self._sittings:
            sitting.command("stop")
        self._office.close()
        for sitting in self._sittings:
            sitting.wait()

    def unfinished(self) -> list[Path]:
        """This session's interviews that have no result."""
        ours = {sitting.folder.name for sitting in self._sittings}
        return [folder for folder in plan.unfinished(self._equipment.out) if folder.name in ours]

    def _turn_to(self, stage: Preparation | Office) -> None:
        with self._changing:
            if isinstance(self._stage, Sitting) and not self._stage.is_over:
                raise InputError("An interview is under way. Finish it first.")
            self._stage = stage

    def _sitting_ended(self, finished: Path | None) -> None:
        self._office.changed()
        if finished:
            self._on_finished(finished)
