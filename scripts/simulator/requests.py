"""The page's requests to its server, without a browser."""

import http.client
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from edge.agent.clinic import Clinic
from edge.agent.equipment import Equipment
from edge.agent.server import Server
from edge.site.settings import settings_for
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Response:
    status: int
    text: str
    headers: Any


def request(link: str, path: str = "", body: object = None, **headers: str | None) -> Response:
    """As the page would send it, unless `headers` say otherwise."""
    url = urlsplit(link)
    sent = {"Origin": None if body is None else f"http://{url.netloc}"} | headers
    with closing(http.client.HTTPConnection(url.netloc, timeout=600)) as connection:
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else url.path + path,
            None if body is None else json.dumps(body),
            {name: value for name, value in sent.items() if value},
        )
        response = connection.getresponse()
        return Response(response.status, response.read().decode(), response.headers)


def get(link: str, path: str, body: object = None) -> Any:
    """The answer. A refusal is raised as `InputError`, and a fault as `RuntimeError`."""
    response = request(link, path, body)
    if response.status != 200:
        raise (InputError if response.status == 400 else RuntimeError)(response.text)
    return json.loads(response.text)


def do(link: str, action: str, **arguments: object) -> Any:
    return get(link, f"do/{action}", arguments)


@contextmanager
def open_office(out: Path, **options: Any) -> Iterator[str]:
    """The link of a page at which the nurse has given the passcode. `options` are those of `settings_for`."""
    with closing(Equipment(out, partial(settings_for, **options))) as equipment, closing(Clinic(equipment)) as clinic:
        clinic.choose_passcode("2468")
        clinic.unlock("2468")
        yield Server(clinic).link
