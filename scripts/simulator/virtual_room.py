"""A clinic room without hardware, for tests and benchmarks on Linux.

A private PulseAudio server has one loopback device. It is both the loudspeaker and the microphone, so the agent's
voice comes back through the microphone at full strength, along with whatever `say` plays.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from shared.interview import SAMPLE_RATE

ALSA_DEVICES = """
pcm.!default { type pulse }
pcm.desk_microphone { type pulse; device room.monitor; hint { show on; description "Desk microphone" } }
"""
PLAYER = ["pacat", "--format=float32le", f"--rate={SAMPLE_RATE}", "--channels=1", "--latency-msec=200"]


class Room:
    """`environment` holds the variables that put a program in this room."""

    def __init__(self, folder: Path) -> None:
        self._socket = folder / "socket"
        (folder / "alsa").mkdir()
        (folder / "alsa" / "asoundrc").write_text(ALSA_DEVICES)
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_RUNTIME_PATH": str(folder),
            "PULSE_STATE_PATH": str(folder),
            "PULSE_COOKIE": str(folder / "cookie"),
            "XDG_CONFIG_HOME": str(folder),
        }

    def plug_in(self) -> None:
        self._socket.unlink(missing_ok=True)
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
                *("-L", f"module-native-protocol-unix socket={self._socket} auth-anonymous=1"),
                *("-L", "module-null-sink sink_name=room rate=48000 channels=2 norewinds=1"),
            ],
            env=os.environ | self.environment,
            stderr=subprocess.DEVNULL,
        )
        while not self._socket.exists():
            if self._server.poll() is not None:
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.02)

    def unplug(self) -> None:
        self._server.kill()
        self._server.wait()

    def mute(self, muted: bool) -> None:
        subprocess.run(
            ["pactl", "set-source-mute", "room.monitor", str(int(muted))], env=os.environ | self.environment, check=True
        )

    @contextmanager
    def humming(self, noise: np.ndarray) -> Iterator[None]:
        """Play this noise meanwhile, as far as it lasts. Without any, the room is silent as no real one is."""
        with tempfile.TemporaryFile() as file:
            file.write(noise.astype("<f4").tobytes())
            file.seek(0)
            with subprocess.Popen(PLAYER, stdin=file, env=os.environ | self.environment) as player:
                try:
                    yield
                finally:
                    player.kill()

    def say(self, sound: np.ndarray) -> None:
        """Play 16 kHz sound into the room, and return when it has been heard."""
        subprocess.run(
            PLAYER,
            input=sound.astype("<f4").tobytes(),
            env=os.environ | self.environment,
            check=True,
        )


@contextmanager
def virtual_room() -> Iterator[Room]:
    with tempfile.TemporaryDirectory(prefix="room") as folder:
        room = Room(Path(folder))
        room.plug_in()
        try:
            yield room
        finally:
            room.unplug()
