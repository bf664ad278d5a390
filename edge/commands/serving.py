"""`edge listen` with the agent: serve the page until the nurse closes memvoice."""

import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from filelock import FileLock, Timeout

from edge.agent.clinic import Clinic
from edge.agent.equipment import Equipment
from edge.agent.server import Server
from edge.capture.intake import Form
from shared.runtime.command import say
from shared.runtime.errors import SetupError
from shared.runtime.storage import home, private_folder


def serve(equipment: Equipment, form: Form, port: int, *, open_browser: bool) -> None:
    with closing(equipment):
        if sys.stdin is None:
            _serve_without_console(equipment, form, port)
        else:
            equipment.load()
            equipment.connect()
            _serve(equipment, form, port, partial(next, iter([open_browser]), False))


def _serve_without_console(equipment: Equipment, form: Form, port: int) -> None:
    """From a shortcut, there is nowhere to show a fault or the link. A second start reopens the first one's page."""
    wanted, lock = private_folder(home()) / ".page-wanted", FileLock(home() / ".page.lock", timeout=0)
    wanted.touch()

    def is_wanted() -> bool:
        if found := wanted.exists():
            wanted.unlink()
        return found

    with suppress(Timeout), lock:
        equipment.make_ready()
        _serve(equipment, form, port, is_wanted)


def _serve(equipment: Equipment, form: Form, port: int, page_wanted: Callable[[], bool]) -> None:
    clinic = Clinic(equipment, form, partial(print, flush=True))
    server = Server(clinic, port)
    try:
        say(f"The page is at {server.link}")
        say("Keep this window open. Ctrl-C finishes any interview and closes memvoice.")
        while not clinic.quitting.wait(0.2):
            if page_wanted():
                threading.Thread(target=webbrowser.open, args=(server.one_time_link(),), daemon=True).start()
    except KeyboardInterrupt:
        say("\nClosing. Ctrl-C again leaves any unfinished interview for `edge recover`.")
    with suppress(KeyboardInterrupt):
        clinic.close()
    if clinic.unfinished():
        raise SetupError(
            f'An interview is unfinished, and its sound is safe. Run: edge recover --out "{equipment.out}"'
        )
