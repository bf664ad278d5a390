"""`edge listen` with the agent: serve the page until the nurse closes memvoice."""

import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

from edge.agent.desk import Desk
from edge.agent.server import Server
from edge.capture.analyst import Analyst
from edge.capture.devices import find_device
from edge.capture.intake import Form
from edge.capture.recorder import Recorder
from edge.site.settings import Settings
from shared.runtime.command import say
from shared.runtime.errors import SetupError


def serve(
    settings: Settings,
    out: Path,
    form: Form,
    *,
    microphone: str | None = None,
    loudspeaker: str | None = None,
    model: str | None = None,
    port: int = 0,
    open_browser: bool = True,
) -> None:
    with closing(Recorder(microphone)) as recorder, closing(Analyst()) as analyst:
        find_device("loudspeaker", loudspeaker)
        desk = Desk(recorder, analyst, settings, out, form, loudspeaker, model)
        server = Server(desk, port)
        try:
            say(f"The page is at {server.link}")
            say("Keep this window open. Ctrl-C finishes any interview and closes memvoice.")
            if open_browser:
                threading.Thread(target=webbrowser.open, args=(server.one_time_link,), daemon=True).start()
            while not desk.quitting.wait(0.2):
                pass
        except KeyboardInterrupt:
            say("\nClosing. Ctrl-C again leaves any unfinished interview for `edge recover`.")
        with suppress(KeyboardInterrupt):
            desk.close()
        if desk.unfinished():
            raise SetupError(f'An interview is unfinished. Its recording is safe. Run: edge recover --out "{out}"')
