"""Sound devices, chosen by name."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Literal

from shared.runtime.errors import InputError, SetupError

Kind = Literal["microphone", "loudspeaker"]
MOST_REAL_CHANNELS = 8  # sound servers claim 32 or more, and mix to whatever is asked for
MME_NAME_LETTERS = 31
_FOLLOWS_DEFAULT = (" - Input", " - Output")  # how the names of Windows' Sound Mapper end, in every language
_SOCKET = re.compile(r"\(hw:\d+,\d+\)|\b\d+- ")  # the part of a name that changes with the socket
PLAYING = threading.Lock()  # restarting PortAudio under an open stream would crash the process


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    rate: int
    channels: int


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError:
        raise SetupError("PortAudio is not installed. On Linux, run: sudo apt install libportaudio2") from None
    return sounddevice


def rescan() -> None:
    """Notice devices that were plugged in since the start. The microphone must be closed."""
    with PLAYING:
        portaudio()._terminate()
        portaudio()._initialize()


def list_devices(kind: Kind) -> list[Device]:
    """The devices of the system's usual sound interface, its default first.

    Windows lists each device again under three other interfaces, which may not play, or may shut other programs out.
    """
    side, key = (0, "max_input_channels") if kind == "microphone" else (1, "max_output_channels")
    default = portaudio().default
    listed = [found for found in portaudio().query_devices() if found[key]]
    devices = [
        Device(
            found["index"],
            _whole_name(found["name"], {other["name"] for other in listed}),
            round(found["default_samplerate"]),
            found[key] if found[key] <= MOST_REAL_CHANNELS else 2,
        )
        for found in listed
        if found["hostapi"] == default.hostapi and not found["name"].endswith(_FOLLOWS_DEFAULT)
    ]
    return sorted(devices, key=lambda device: device.index != default.device[side])


def _whole_name(name: str, names: set[str]) -> str:
    """Windows' usual interface cuts a name short, and the others have it as its settings show it."""
    longer = [other for other in names - {name} if other.startswith(name)]
    return longer[0] if len(name) == MME_NAME_LETTERS and len(longer) == 1 else name


def find_device(kind: Kind, name: str | None) -> Device:
    """The device with this name or this part of a name, in any letter case. None asks for the system's default."""
    devices = list_devices(kind)
    if not devices:
        raise SetupError(f"No {kind} was found. Plug one in, and allow this program to use it in the system settings.")
    if name is None:
        return devices[0]
    wanted = name.strip().casefold()
    matches = [device for device in devices if wanted == device.name.casefold()] or [
        device for device in devices if wanted in device.name.casefold()
    ]
    if len({device.name for device in matches}) == 1:
        return matches[0]
    names = ", ".join(dict.fromkeys(f'"{device.name}"' for device in matches or devices))
    raise InputError(f'{"More than one" if matches else "No"} {kind} is called "{name}". Choose one of {names}.')


def find_again(kind: Kind, before: Device) -> Device:
    """The same device after `rescan`, in whichever socket, and never another in its place."""
    same = [device for device in list_devices(kind) if _SOCKET.sub("", device.name) == _SOCKET.sub("", before.name)]
    if not same:
        raise SetupError(f'The {kind} "{before.name}" is missing. Plug it in again, or finish the interview here.')
    return min(same, key=lambda device: device.name != before.name)


@contextmanager
def quiet_drivers() -> Iterator[None]:
    """Sound drivers and browsers write their own diagnostics to the process's stderr. Keep only Python's."""
    original = sys.stderr, sys.__stderr__
    sys.stderr.flush()
    with open(os.dup(2), "w", buffering=1, errors="replace") as kept, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
        sys.stderr = sys.__stderr__ = kept  # type: ignore[misc]
        try:
            yield
        finally:
            kept.flush()
            os.dup2(kept.fileno(), 2)
            sys.stderr, sys.__stderr__ = original  # type: ignore[misc]
