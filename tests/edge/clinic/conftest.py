import shutil
import subprocess

import pytest

from scripts.simulator.virtual_room import virtual_room


@pytest.fixture(scope="session")
def rooms():
    """Makes a room with a sound server of its own: `with rooms() as room`."""
    if not (shutil.which("pulseaudio") and shutil.which("pacat")):
        pytest.skip("PulseAudio is not installed")
    return virtual_room


@pytest.fixture
def room(rooms):
    with rooms() as room:
        yield room


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or pytest.skip("Chromium is not installed")


@pytest.fixture(scope="session")
def namespaces():
    """Whether this user may make network and mount namespaces."""
    return bool(shutil.which("unshare")) and subprocess.run(["unshare", "-rnm", "true"]).returncode == 0
