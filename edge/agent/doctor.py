"""Check that this laptop is ready for a visit, and say how to mend what is not."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from edge.agent.sounds import load_cues
from edge.agent.voice import LONGEST_DELAY_S
from edge.capture import echo
from edge.capture.devices import Kind, find_device, list_devices
from edge.capture.level import CLIPPING, NOTHING_HEARD, decibels
from edge.capture.loudspeaker import play
from edge.capture.recorder import Recorder
from edge.interviews.create import fill
from edge.interviews.hearing import preload
from edge.site.settings import Settings
from edge.speech.voices import voice_model_source
from edge.store import plan
from shared.interview import SAMPLE_RATE, Visit
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError, SetupError, describe
from shared.runtime.storage import private_folder

NOISY_ROOM_DB = -35.0
SLOWEST_SHARE = 0.8  # of real time; beyond it, a talkative patient leaves the analysis behind
TRIAL_PROMPTS = 6


@dataclass(frozen=True)
class Finding:
    part: str
    ready: bool
    text: str


def examine(
    choose: Callable[[], Settings], out: Path, microphone: str | None = None, loudspeaker: str | None = None
) -> Iterator[Finding]:
    """Run every check, whatever became of the ones before. `choose` gives the settings that a visit would use."""
    choose = cache(choose)
    checks: dict[str, Callable[[], str]] = {
        "Microphone": partial(check_microphone, microphone, loudspeaker),
        "Loudspeaker": partial(check_loudspeaker, microphone, loudspeaker),
        "Disk": partial(check_disk, out),
        "Models": lambda: check_models(choose()),
        "Speed": lambda: check_speed(choose()),
    }
    for part, check in checks.items():
        try:
            yield Finding(part, True, check())
        except (InputError, SetupError, OSError) as error:
            yield Finding(part, False, describe(error))


def _speech(prompts: int) -> list[np.ndarray]:
    return [cue.sound for cue in load_cues(read_script(), DEFAULT_SCRIPT.parent)[:prompts]]


def _others(kind: Kind, chosen: str) -> str:
    names = dict.fromkeys(f'"{device.name}"' for device in list_devices(kind) if device.name != chosen)
    return f" Other {kind}s: {', '.join(names)}." if names else ""


def check_microphone(microphone: str | None, loudspeaker: str | None) -> str:
    with closing(Recorder(microphone)) as recorder:
        device, tap = recorder.microphone.device, recorder.hear(1.5)
        others = _others("microphone", device.name)
        # A microphone that suppresses noise gives pure silence in a quiet room, so give it something to hear.
        if not tap.sound.any():
            with recorder.tap() as loud, suppress(InputError, SetupError):
                play(loudspeaker, _speech(1)[0][:SAMPLE_RATE])
                recorder.hear(LONGEST_DELAY_S)
            if not loud.sound.any():
                raise SetupError(f'"{device.name}": {NOTHING_HEARD}{others}')
        room_db = float(decibels(tap.sound))
        if room_db > NOISY_ROOM_DB or max(heard.peak for heard in tap.heard) >= CLIPPING:
            raise SetupError(
                f'"{device.name}" hears {room_db:.0f} dB of noise. Keep silent during this check, quieten the room, '
                f"or turn the microphone down.{others}"
            )
        if recorder.lost_s:
            raise SetupError(
                f'"{device.name}" lost {recorder.lost_s:.2f} s. Close other programs, or try another socket.'
            )
    return f'"{device.name}", {device.rate} Hz, {device.channels} ch; the room is at {room_db:.0f} dB.{others}'


def check_loudspeaker(microphone: str | None, loudspeaker: str | None) -> str:
    name, (sound,) = find_device("loudspeaker", loudspeaker).name, _speech(1)
    others = _others("loudspeaker", name)
    try:
        recorder = Recorder(microphone)
    except (InputError, SetupError):
        play(loudspeaker, sound)
        return f'"{name}" played a question. With no microphone, only you can tell if it was heard.{others}'
    with closing(recorder), recorder.tap() as tap:
        play(loudspeaker, sound)
        recorder.hear(LONGEST_DELAY_S)
    if echo.locate(sound, tap.sound) is None:
        return (
            f'"{name}" played a question that the microphone did not pick up, as with headphones or echo cancelling. '
            f"If you heard nothing, unmute it and turn it up.{others}"
        )
    return f'"{name}" played a question, and the microphone heard it.{others}'


def check_disk(out: Path) -> str:
    plan.check_space(out)
    try:
        tempfile.TemporaryFile(dir=private_folder(out)).close()
    except OSError as error:
        raise SetupError(f"{out} can't be written ({error.strerror}). Use a folder of your own.") from None
    if waiting := plan.cut_short(out):
        raise SetupError(
            f"Interviews that were cut short: {len(waiting)}. Finish them under Visits, or run `edge recover`."
        )
    free = plan.free_mb(out)
    return f"{free / 1000:,.1f} GB free for {out}; an hour's interview needs {plan.MB_PER_HOUR / 1000:.1f} GB at most."


def check_models(settings: Settings) -> str:
    load_cues(settings.script, settings.script_path.parent)
    preload(settings)
    speech = f"{settings.recipe.whisper.partition('@')[0]} and the other speech models load from this disk."
    if not settings.diariser:
        speech += f" {voice_model_source.describe(settings.recipe.voice_model)}"
    if settings.model is None:
        return (
            f"{speech} Visits will not be scored until a model is imported, on the page or with `edge models import`."
        )
    if reason := why_no_score(settings.model.info):
        raise SetupError(f"{settings.model.name} will score no one. {reason}")
    simulated = ", trained on SIMULATED data" if settings.model.info.simulated else ""
    return f"{speech} Visits are scored by {settings.model.name}{simulated}."


def check_speed(settings: Settings) -> str:
    """Time the whole pipeline on half a minute of the agent's own speech."""
    preload(settings)
    blocks = [block for sound in _speech(TRIAL_PROMPTS) for block in (sound, np.zeros(SAMPLE_RATE, np.float32))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = private_folder(Path(scratch) / "trial")
        started_s = time.perf_counter()
        trial = fill(folder, blocks, Visit("trial", simulated=True), settings)
        share = (time.perf_counter() - started_s) / trial.interview.duration_s
    return judge_speed(share)


def judge_speed(share: float) -> str:
    pace = f"A minute of speech takes {60 * share:.0f} s to measure."
    if share > SLOWEST_SHARE:
        raise SetupError(
            f"{pace} Nothing would be lost, but results would come late. Plug the laptop in and close other "
            "programs, or use a model that was trained with a smaller Whisper, such as base.en."
        )
    return pace
