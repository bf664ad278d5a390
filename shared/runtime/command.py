"""How both commands start and end: exit statuses, and errors that hold no patient data."""

import io
import logging
import re
import sys
from typing import Annotated

import typer

from shared import __version__
from shared.runtime.errors import InputError, describe, how_to_install

_PARAMETER = re.compile(r"`([a-z][a-z0-9_]*)=([^`]*)`")


def new_app(summary: str) -> typer.Typer:
    """A command group with plain help, which prints faster, and without Typer's tracebacks, which show variables."""
    app = typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback(invoke_without_command=True)
    def options(version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
        if version:
            print(f"memvoice {__version__}")
            raise typer.Exit
        notices = logging.getLogger("memvoice")  # library code logs what it has to say while it works
        notices.handlers, notices.propagate = [_Saying()], False
        notices.setLevel(logging.INFO)

    return app


def as_options(message: str) -> str:
    """A library's message, with `script=`, `speakers=2` and `mix=True` spelt as the options that set them."""

    def option(parameter: re.Match[str]) -> str:
        return f"--{parameter[1].replace('_', '-')} {parameter[2].removesuffix('True')}".rstrip()

    return _PARAMETER.sub(option, message)


def say(message: str) -> None:
    """Print progress or advice. Only results go to stdout."""
    print(as_options(message), file=sys.stderr, flush=True)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def run(app: typer.Typer, extra: str) -> None:
    """Run a command. `extra` is the install extra that holds its libraries."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a redirected stream can't hold every letter
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except ModuleNotFoundError as error:
        say(f"Error: {error.name} is not installed. {how_to_install(extra)}")
        sys.exit(1)
    except Exception as error:
        say(f"Error: {describe(error)}")
        sys.exit(2 if isinstance(error, InputError) else 1)
