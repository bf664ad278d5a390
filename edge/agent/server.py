"""The local web server. It answers only this machine, and only a page that holds this run's token."""

import logging
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

import flask
import msgspec
import waitress
from werkzeug.exceptions import HTTPException

from edge.agent.desk import Desk
from shared.runtime.errors import InputError, SetupError, describe

PAGE_FOLDER = Path(__file__).parent / "page"
HOST = "127.0.0.1"
LARGEST_REQUEST_BYTES = 16_384
OWN_FILES_ONLY = "default-src 'self'; img-src 'self' data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Server:
    """`link` opens the page. `one_time_link` does so once: a browser's command line is visible to other users."""

    def __init__(self, desk: Desk, port: int = 0) -> None:
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # its log names addresses, which hold the token
        self._token = secrets.token_urlsafe(24)
        ticket = secrets.token_urlsafe(24)
        self._tickets = {ticket}
        app = flask.Flask(__name__, static_folder=None)
        app.before_request(self._guard)
        app.after_request(_add_headers)
        app.register_error_handler(Exception, _explain)
        app.register_blueprint(_routes(desk), url_prefix=f"/{self._token}")
        try:
            self._server: Any = waitress.create_server(
                app, host=HOST, port=port, threads=8, max_request_body_size=LARGEST_REQUEST_BYTES
            )
        except OSError as error:
            raise InputError(
                f"Port {port} can't be used ({error.strerror}). Choose another, or leave out --port."
            ) from None
        self._host = f"{HOST}:{self._server.effective_port}"
        self.link = f"http://{self._host}/{self._token}/"
        self.one_time_link = f"http://{self._host}/{ticket}"
        threading.Thread(target=self._server.run, daemon=True).start()

    def _guard(self) -> Any:
        request = flask.request
        own_origin = f"http://{self._host}"
        origin = request.headers.get("Origin", own_origin if request.method in ("GET", "HEAD") else None)
        if request.headers.get("Host") != self._host or origin != own_origin:
            flask.abort(403)
        key = request.path.split("/")[1]
        if key in self._tickets:
            self._tickets.clear()
            return flask.redirect(self.link)
        if not secrets.compare_digest(key.encode(), self._token.encode()):
            flask.abort(403)
        return None


def _routes(desk: Desk) -> flask.Blueprint:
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
        return _json(desk.state())

    @routes.get("/picture/<int:number>")
    def picture(number: int) -> flask.Response:
        return flask.send_file(desk.picture(number))

    @routes.post("/do/<action>")
    def do(action: str) -> flask.Response:
        if not (function := desk.actions().get(action)):
            raise InputError("That can't be done at this point of the visit.")
        function(**_arguments(function, flask.request.get_data()))
        return _json({})

    @routes.get("/visits")
    def visits() -> flask.Response:
        return _json(desk.nurse_visits().listing(flask.request.args.get("find", "")))

    @routes.get("/visits/<name>/report.html")
    def report(name: str) -> flask.Response:
        # The report carries its own policy, for its inline style and script.
        return flask.Response(
            desk.nurse_visits().report(name), headers={"Content-Security-Policy": "frame-ancestors 'none'"}
        )

    @routes.get("/visits/<name>/audio.flac")
    def audio(name: str) -> flask.Response:
        return flask.send_file(desk.nurse_visits().audio(name), mimetype="audio/flac")

    return routes


def _arguments(function: Callable[..., None], body: bytes) -> dict[str, object]:
    """The request's JSON, checked against the function's annotations."""
    parameters = [(name, kind) for name, kind in get_type_hints(function).items() if name != "return"]
    try:
        return msgspec.structs.asdict(msgspec.json.decode(body, type=msgspec.defstruct("Arguments", parameters)))
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise InputError("The page sent something that memvoice does not understand. Reload it.") from None


def _json(value: object, status: int = 200) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), status, mimetype="application/json")


def _add_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Content-Security-Policy", OWN_FILES_ONLY)
    return response


def _explain(error: Exception) -> flask.Response:
    if isinstance(error, HTTPException):
        return _json({"error": f"{error.name}. Open the link that `edge listen` printed."}, error.code or 500)
    return _json({"error": describe(error)}, 400 if isinstance(error, InputError | SetupError) else 500)
