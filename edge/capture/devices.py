"""Sound devices, chosen by name."""

import os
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
    """The system's default comes first."""
    side, key = (0, "max_input_channels") if kind == "microphone" else (1, "max_output_channels")
    devices = [
        Device(
            found["index"],
            found["name"],
            round(found["default_samplerate"]),
            found[key] if found[key] <= MOST_REAL_CHANNELS else 2,
        )
        for found in portaudio().query_devices()
        if found[key]
    ]
    return sorted(devices, key=lambda device: device.index != portaudio().default.device[side])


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
    # Windows lists one device once for each of its sound interfaces, some of which cut its name short.
    if matches and all(device.name.startswith(matches[0].name) for device in matches):
        return matches[0]
    names = ", ".join(dict.fromkeys(f'"{device.name}"' for device in matches or devices))
    raise InputError(f'{"More than one" if matches else "No"} {kind} is called "{name}". Choose one of {names}.')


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
