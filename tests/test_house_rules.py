"""Library code neither prints nor names the commands' options. `lint-imports` checks the layers."""

import ast
import re
from pathlib import Path

import pytest
import typer

from edge.cli import app as edge_app
from shared.runtime.command import as_options
from trainer.cli import app as trainer_app

ROOT = Path(__file__).parents[1]
LIBRARY = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes())
    for package in ("shared", "edge", "trainer")
    for path in (ROOT / package).rglob("*.py")
    if "commands" not in path.parts and path.name not in ("cli.py", "command.py")
}


def options_of(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


OPTIONS = options_of(typer.main.get_command(edge_app)) | options_of(typer.main.get_command(trainer_app))


def texts():
    for name, tree in LIBRARY.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield f"{name}:{node.lineno}", node.value


def test_no_option_is_named():
    assert [place for place, text in texts() if OPTIONS & set(re.findall(r"--[a-z][a-z0-9-]*", text))] == []


def test_every_parameter_that_a_message_names_is_an_option():
    named = ((place, re.findall(r"--[a-z][a-z0-9-]*", as_options(text))) for place, text in texts())
    assert [(place, option) for place, found in named for option in found if option not in OPTIONS] == []


def test_nothing_is_printed():
    printing = [
        f"{name}:{node.lineno}"
        for name, tree in LIBRARY.items()
        for node in ast.walk(tree)
        if (isinstance(node, ast.Name) and node.id in ("print", "tqdm", "typer"))
        or (isinstance(node, ast.ImportFrom) and node.module == "shared.runtime.command")
    ]
    assert printing == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Name it with `script=`.", "Name it with --script."),
        ("Add `date_order=dmy` or `keep_failed=True`.", "Add --date-order dmy or --keep-failed."),
        ("Run `edge recover`, where a=b.", "Run `edge recover`, where a=b."),
    ],
)
def test_the_commands_spell_parameters_as_options(message, shown):
    assert as_options(message) == shown
