import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import shared  # noqa: F401 - switches telemetry off before any test imports a library

# A run in the background inherits an ignored Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a site of its own."""
    monkeypatch.setenv("MEMVOICE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def public_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not (folder / "calls").is_dir():
        pytest.skip("the public test data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def command():
    """Run `edge` or `trainer` as a user would: command("edge", "predict", table)."""

    def run(name, *arguments, **options):
        program = Path(sys.executable).parent / name
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, **options)

    return run
