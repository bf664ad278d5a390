"""What the agent plays and shows: the shipped prompts and picture, or a site's own."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from edge.speech.audio.files import read_blocks
from shared.interview import SAMPLE_RATE
from shared.interview.script import Prompt, Script, read_script
from shared.language.agent_phrases import PHRASES
from shared.runtime.errors import InputError

PROMPTS_FOLDER = Path(__file__).parent / "prompts"
PICTURE = PROMPTS_FOLDER / "picture.svg"
PICTURE_KINDS = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif")
LONGEST_PROMPT_S = 120
TONE_S = 0.4
BEFORE_TONE_S = 0.4
READING_S_PER_WORD = 0.45


def tone(pitch_hz: float) -> np.ndarray:
    """A soft beep, low enough for ears that have lost their high frequencies."""
    time_s = np.arange(round(TONE_S * SAMPLE_RATE)) / SAMPLE_RATE
    fade = np.clip(np.minimum(time_s, TONE_S - time_s) / 0.02, 0, 1)
    return (0.3 * fade * np.sin(2 * np.pi * pitch_hz * time_s)).astype(np.float32)


START_TONE = tone(660)
STOP_TONE = tone(440)


@cache
def phrase(name: str) -> np.ndarray:
    """The sound of a shipped prompt, or of one of `PHRASES`."""
    return _read_sound(PROMPTS_FOLDER / f"{name}.opus")


@dataclass(frozen=True)
class Cue:
    """A prompt, ready to be given. A timed task's sound ends with the starting tone."""

    prompt: Prompt
    sound: np.ndarray
    picture: Path | None
    reminder: np.ndarray  # what is said when a timed task is asked for again, while its timer runs


def load_cues(script: Script, folder: Path) -> tuple[Cue, ...]:
    """`folder` holds the script's own files. All are checked now, before a patient is waiting."""
    shipped = {prompt.text: prompt.id for prompt in read_script().prompts}
    cues = []
    for prompt in script.prompts:
        name = None if prompt.audio else shipped.get(prompt.text)
        own = _read_sound(folder / prompt.audio) if prompt.audio else np.zeros(0, np.float32)
        sound = phrase(name) if name else own
        reminder = phrase(f"{name}_reminder") if f"{name}_reminder" in PHRASES else sound
        if prompt.timer_s:
            wait_s = BEFORE_TONE_S if len(sound) else reading_s(prompt)
            sound = np.concatenate([sound, np.zeros(round(wait_s * SAMPLE_RATE), np.float32), START_TONE])
        cues.append(Cue(prompt, sound, _picture(prompt, folder), reminder))
    return tuple(cues)


def reading_s(prompt: Prompt) -> float:
    """The time allowed for reading a prompt that is only shown."""
    return READING_S_PER_WORD * len(prompt.text.split())


def _read_sound(path: Path) -> np.ndarray:
    """Without silence at either end, in which a quick answer would be taken for part of the prompt."""
    blocks, samples = [], 0
    for block in read_blocks(path):
        blocks.append(block)
        samples += len(block)
        if samples > LONGEST_PROMPT_S * SAMPLE_RATE:
            raise InputError(f"The prompt {path} is longer than {LONGEST_PROMPT_S} seconds. Record a shorter one.")
    sound = np.concatenate(blocks)
    audible = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    if not len(audible):
        raise InputError(f"The prompt {path} is silent. Record it again.")
    return sound[audible[0] : audible[-1] + 1]


def _picture(prompt: Prompt, folder: Path) -> Path | None:
    if not prompt.picture:
        return PICTURE if prompt.task == "picture" else None
    path = folder / prompt.picture
    if not path.is_file() or path.suffix.lower() not in PICTURE_KINDS:
        raise InputError(f"There is no picture {path}. Put a PNG, JPEG or SVG file of that name beside the script.")
    return path.resolve()
