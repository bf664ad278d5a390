"""The local web server. It answers only this machine, and only a page that holds this run's token."""

import inspect
import logging
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flask
import msgspec
import waitress
from werkzeug.exceptions import HTTPException

from edge.agent.clinic import Clinic
from edge.agent.visits import Search
from shared.exchange.envelope import MAX_BYTES
from shared.runtime.errors import InputError, SetupError, describe

PAGE_FOLDER = Path(__file__).parent / "page"
HOST = "127.0.0.1"
LARGEST_REQUEST_BYTES = 32_768
LARGEST_UPLOAD_BYTES = MAX_BYTES * 3 // 2  # a signed model, in base 64
OWN_FILES_ONLY = "default-src 'self'; img-src 'self' data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Server:
    """`link` opens the page."""

    def __init__(self, clinic: Clinic, port: int = 0) -> None:
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # its log names addresses, which hold the token
        self._token = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()
        app = flask.Flask(__name__, static_folder=None)
        app.before_request(self._guard)
        app.after_request(_add_headers)
        app.register_error_handler(Exception, _explain)
        app.register_blueprint(_routes(clinic), url_prefix=f"/{self._token}")
        try:
            self._server: Any = waitress.create_server(
                app, host=HOST, port=port, threads=16, max_request_body_size=LARGEST_UPLOAD_BYTES
            )
        except OSError as error:
            raise InputError(
                f"Port {port} can't be used ({error.strerror}). Choose another, or leave out `port=`."
            ) from None
        self._host = f"{HOST}:{self._server.effective_port}"
        self.link = f"http://{self._host}/{self._token}/"
        threading.Thread(target=self._server.run, daemon=True).start()

    def one_time_link(self) -> str:
        """For a browser's command line, which other users can see."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{self._host}/{ticket}"

    def _guard(self) -> Any:
        request = flask.request
        own_origin = f"http://{self._host}"
        origin = request.headers.get("Origin", own_origin if request.method in ("GET", "HEAD") else None)
        if request.headers.get("Host") != self._host or origin != own_origin:
            flask.abort(403)
        key = request.path.split("/")[1]
        if key in self._tickets:
            self._tickets.discard(key)
            return flask.redirect(self.link)
        if not secrets.compare_digest(key.encode(), self._token.encode()):
            flask.abort(403)
        return None


def _routes(clinic: Clinic) -> flask.Blueprint:
    routes = flask.Blueprint("routes", __name__)

    @routes.get("/")
    @routes.get("/page/<name>")
    def page(name: str = "index.html") -> flask.Response:
        # Windows' registry can give scripts a type that browsers refuse.
        return flask.send_from_directory(
            PAGE_FOLDER, name, mimetype="text/javascript" if name.endswith(".js") else None
        )

    @routes.get("/state")
    def state() -> flask.Response:
        return _json(clinic.state())

    @routes.get("/picture/<int:number>")
    def picture(number: int) -> flask.Response:
        return flask.send_file(clinic.picture(number))

    @routes.post("/do/<action>")
    def do(action: str) -> flask.Response:
        if not (function := clinic.actions().get(action)):
            raise InputError("That can't be done at this point of the visit.")
        flask.request.max_content_length = LARGEST_UPLOAD_BYTES if action == "import_model" else LARGEST_REQUEST_BYTES
        return _json(function(**_arguments(function, flask.request.get_data())))

    @routes.get("/visits")
    def visits() -> flask.Response:
        asked = flask.request.args
        search = Search(
            asked.get("find", ""), asked.get("since", ""), asked.get("until", ""), asked.get("page", 1, int)
        )
        return _json(clinic.office().listing(search))

    @routes.get("/visits/<name>/details")
    def details(name: str) -> flask.Response:
        return _json(clinic.office().details(name))

    @routes.get("/visits/<name>/stamp")
    def stamp(name: str) -> flask.Response:
        return _json(clinic.office().stamp(name))

    @routes.get("/visits/<name>/report.html")
    def report(name: str) -> flask.Response:
        # The report carries its own policy, for its inline style and script.
        drawn = clinic.office().report(name, watcher="../../page/watch.js")
        return flask.Response(drawn, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    @routes.get("/visits/<name>/audio.flac")
    def audio(name: str) -> flask.Response:
        return flask.send_file(clinic.office().audio(name), mimetype="audio/flac")

    return routes


def _arguments(function: Callable[..., object], body: bytes) -> dict[str, object]:
    """The request's JSON, checked against the function's annotations."""
    parameters = [
        (name, each.annotation) if each.default is each.empty else (name, each.annotation, each.default)
        for name, each in inspect.signature(function, eval_str=True).parameters.items()
    ]
    try:
        return msgspec.structs.asdict(msgspec.json.decode(body, type=msgspec.defstruct("Arguments", parameters)))
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise InputError("The page sent something that memvoice does not understand. Reload it.") from None


def _json(value: object) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), mimetype="application/json")


def _add_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Content-Security-Policy", OWN_FILES_ONLY)
    return response


def _explain(error: Exception) -> flask.Response:
    """As a plain sentence, which reads as well in a tab of its own as in the page."""
    text, status = describe(error), 400 if isinstance(error, InputError | SetupError) else 500
    if isinstance(error, HTTPException):
        status = error.code or 500
        text = "That is too large." if status == 413 else "This address is out of date. Open memvoice's page again."
    return flask.Response(text, status, mimetype="text/plain")
