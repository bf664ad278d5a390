"""Sound devices as Windows lists them and as they fail, on a stand-in for PortAudio."""

import sys
import threading
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from edge.capture import loudspeaker, microphone, sleep
from edge.capture.devices import PLAYING, find_device, list_devices
from edge.capture.recorder import SLEPT, UNPLUGGED, Recorder
from shared.interview import SAMPLE_RATE, Event
from shared.runtime.errors import InputError, SetupError

MME, WASAPI, WDM_KS = 0, 2, 3
ARRAY, USB = "Microphone Array (Realtek(R) Audio)", "Microphone (USB Audio)"
LISTED = [
    ("Microsoft Sound Mapper - Input", MME, "input"),
    (USB, MME, "input"),
    (ARRAY[:31], MME, "input"),
    ("Microsoft Sound Mapper - Output", MME, "output"),
    ("Speakers (Realtek(R) Audio)", MME, "output"),
    (ARRAY, WASAPI, "input"),
    ("Speakers (Realtek(R) Audio)", WASAPI, "output"),
    ("Microphone Array (Realtek HD Audio Mic input)", WDM_KS, "input"),
    ("Speakers", WDM_KS, "output"),
]
BLOCK = 800


class Stream:
    """Calls back ten times as fast as a real one, while it is `alive`."""

    latency = 0.2

    def __init__(self, system, callback, channels, finished_callback=None, **_):
        self.system, self.callback, self.channels, self.finished = system, callback, channels, finished_callback
        self.alive, self.blocks = True, []
        system.stream = self

    def start(self):
        threading.Thread(target=self.run, daemon=True).start()

    def run(self):
        while self.alive and len(self.blocks) != self.system.blocks_until_unplugged:
            frames = np.full((BLOCK, self.channels), 0.25, np.float32)
            self.system.now_s += BLOCK / SAMPLE_RATE
            self.callback(frames, BLOCK, None, SimpleNamespace(input_overflow=False))
            self.blocks.append(frames[:, 0])
            time.sleep(0.005)

    def close(self):
        self.alive = False


class PortAudio:
    PortAudioError = OSError

    def __init__(self):
        self.listed, self.now_s, self.blocks_until_unplugged, self.awake = list(LISTED), 0.0, None, False
        self.default = SimpleNamespace(device=(1, 4), hostapi=MME)
        self.InputStream = self.OutputStream = lambda *_, **options: Stream(self, **options)
        self._initialize = self._terminate = lambda: None

    def query_devices(self):
        silent = {"max_input_channels": 0, "max_output_channels": 0, "default_samplerate": SAMPLE_RATE}
        return [
            silent | {"index": index, "name": name, "hostapi": api, f"max_{side}_channels": 2}
            for index, (name, api, side) in enumerate(self.listed)
        ]

    @contextmanager
    def presenting(self, on_fail):
        self.awake = True
        yield
        self.awake = False


class Spool(list):
    write = list.append
    sync = flush = end = lambda self: None

    def __bool__(self):
        return True

    @property
    def samples(self):
        return sum(len(item) for item in self if isinstance(item, np.ndarray))

    @property
    def events(self):
        return [item for item in self if isinstance(item, Event)]


@pytest.fixture
def system(monkeypatch):
    system = PortAudio()
    monkeypatch.setitem(sys.modules, "sounddevice", system)
    monkeypatch.setattr(microphone, "elapsed_s", lambda: system.now_s)
    monkeypatch.setattr("wakepy.keep.presenting", system.presenting)
    return system


@pytest.fixture
def recording(system):
    with closing(Recorder(None)) as recorder:
        recorder.begin(spool := Spool())
        recorder.hear(1)
        yield recorder, spool
        recorder.end()


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def test_each_device_is_listed_once_under_its_whole_name(system):
    assert [device.name for device in list_devices("microphone")] == [USB, ARRAY]
    assert find_device("loudspeaker", "speakers").index == 4
    assert {find_device("microphone", name).index for name in ("array", "REALTEK", ARRAY, ARRAY[:31])} == {2}
    with pytest.raises(InputError, match="More than one"):
        find_device("microphone", "micro")
    del system.listed[1:3]
    with pytest.raises(SetupError, match="No microphone"):
        find_device("microphone", None)


def test_a_sound_is_played_whole_or_as_far_as_it_is_said_to_have_been(system):
    sound = np.linspace(0.1, 0.9, 10 * SAMPLE_RATE, dtype=np.float32)
    for part, interrupted in ((sound[:9000], lambda: False), (sound, lambda: len(system.stream.blocks) > 10)):
        played = loudspeaker.play(None, part, interrupted)
        left = np.trim_zeros(np.concatenate(system.stream.blocks))
        np.testing.assert_allclose(left, played, atol=1e-6)
        assert (len(played) == len(part)) == (part is not sound)


@pytest.mark.parametrize("stopped", [False, True])
def test_an_unplugged_loudspeaker_ends_the_wait(system, monkeypatch, stopped):
    monkeypatch.setattr(loudspeaker, "DEAD_AFTER_S", 0.2)
    system.blocks_until_unplugged = 3
    with pytest.raises(SetupError, match="plugged in"):
        loudspeaker.play(None, np.ones(SAMPLE_RATE, np.float32), lambda: stopped)
    assert not (PLAYING.locked() or system.stream.alive)


def test_a_recording_names_its_microphone_and_stays_with_it(system, recording):
    recorder, spool = recording
    assert spool.events == [Event("microphone", 0.0, device=USB)]
    system.stream.finished()
    del system.listed[1]
    until(lambda: recorder.problem == UNPLUGGED)
    with pytest.raises(SetupError, match=r"USB Audio.* is missing"):
        recorder.resume()
    assert recorder.paused
    system.listed.append(("Microphone (2- USB Audio)", MME, "input"))  # in another socket, and no longer the default
    recorder.resume()
    assert "USB" in recorder.microphone.device.name and not recorder.paused


def test_between_recordings_another_microphone_may_take_over(system):
    with closing(Recorder(None)) as recorder:
        system.stream.finished()
        del system.listed[1]
        until(lambda: recorder.problem)
        recorder.resume()
        assert recorder.microphone.device.name == ARRAY


@pytest.mark.parametrize(("slept_s", "problem"), [(5, None), (600, SLEPT)])
def test_sleep_leaves_a_gap_and_a_long_one_pauses(system, recording, slept_s, problem):
    recorder, spool = recording
    system.now_s += slept_s
    until(lambda: recorder.lost_s and recorder.problem == problem)
    assert [event.lost_s for event in spool.events if event.kind == "gap"] == [pytest.approx(slept_s, abs=0.1)]


def test_the_clock_is_one_that_runs_in_sleep(monkeypatch):
    monkeypatch.setattr(sleep, "time", SimpleNamespace(CLOCK_BOOTTIME=7, CLOCK_MONOTONIC=6, clock_gettime=float))
    for name, clock in (("linux", 7), ("darwin", 6)):
        monkeypatch.setattr(sleep, "sys", SimpleNamespace(platform=name))
        assert sleep.elapsed_s() == clock


def test_the_laptop_is_held_awake_for_a_recording_and_no_longer(system, recording):
    until(lambda: system.awake)
    recording[0].end()
    until(lambda: not system.awake)


def test_a_voice_is_heard_and_added_in_a_pause_and_nothing_else_is_kept(recording):
    recorder, spool = recording
    recorder.pause()
    before = spool.samples
    with recorder.tap() as other:
        sound = recorder.hear(0.5).sound
    recorder.add_voice("companion", sound)
    assert (spool.samples - before, other.heard) == (len(sound), [])
    assert (spool.events[-1].kind, spool.events[-1].at_s) == ("voice_stop", recorder.position_s)
