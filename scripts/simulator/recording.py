"""Act an interview out: its sound in a room, the log that the agent would keep, and what was truly said."""

from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np
from scipy import signal

from edge.agent.sounds import BEFORE_TONE_S, PROMPTS_FOLDER, START_TONE, STOP_TONE
from edge.capture.intake import VOICE_SAMPLE_TEXT
from scripts.simulator.answers import answer
from scripts.simulator.fluency import responses
from scripts.simulator.people import Person, Traits
from scripts.simulator.sounds import at_level, fan, room
from scripts.simulator.voices import Voice
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, Event, EventKind, Role, rounded
from shared.interview.script import Prompt, Task, read_script

TIMER_S = 25  # not the real 60, to keep an interview to about four minutes


@dataclass(frozen=True)
class Line:
    """One phrase as it was truly said. `correct` marks a response that scores in a fluency task."""

    start_s: float
    end_s: float
    role: Role
    text: str
    question: str
    correct: bool = False


class Take:
    """A recording that grows at its end."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.log: list[Event] = []
        self._sounds: list[np.ndarray] = []

    @property
    def now_s(self) -> float:
        return rounded(sum(map(len, self._sounds)) / SAMPLE_RATE)

    def add(self, sound: np.ndarray) -> None:
        self._sounds.append(sound)

    def wait(self, seconds: float) -> None:
        self.add(np.zeros(round(seconds * SAMPLE_RATE)))

    def mark(self, kind: EventKind, question: str | None = None, role: Role | None = None) -> None:
        self.log.append(Event(kind, self.now_s, question, role))

    def play(self, sound: np.ndarray, question: str) -> None:
        self.mark("agent_start", question)
        self.add(sound)
        self.mark("agent_stop", question)

    def say(self, sound: np.ndarray, role: Role, text: str, question: str, correct: bool = False) -> None:
        start_s = self.now_s
        self.add(sound)
        self.lines.append(Line(start_s, self.now_s, role, text, question, correct))

    def list_words(self, task: Task, voice: Voice, traits: Traits, seconds: float, rng: np.random.Generator) -> None:
        """A fluency task. No word straddles its end, so the right count is beyond doubt."""
        end_s = self.now_s + seconds
        for response in responses(task, traits.words_a_minute, traits.slip, traits.filler, rng):
            sound = voice.say(response.text)
            if self.now_s + response.wait_s + len(sound) / SAMPLE_RATE > end_s - 0.2:
                break
            self.wait(response.wait_s)
            self.say(sound * rng.uniform(0.75, 1.1), "patient", response.text, task, response.correct)
        self.wait(end_s - self.now_s)

    def in_a_room(self, speech_db: float, rng: np.random.Generator) -> np.ndarray:
        """With a little echo, and a fan 25 to 38 dB under the speech."""
        dry = np.concatenate(self._sounds)
        wet = signal.oaconvolve(dry, room(rng.uniform(0.15, 0.4), rng.uniform(10, 18), rng))[: len(dry)]
        noise = at_level(fan(len(dry), rng), speech_db - rng.uniform(25, 38))
        return np.clip(wet + noise, -1, 1).astype(np.float32)


@cache
def _prompt_sound(prompt_id: str) -> np.ndarray:
    return read_whole(PROMPTS_FOLDER / f"{prompt_id}.opus")


def _ask(take: Take, person: Person, prompt: Prompt, rng: np.random.Generator) -> None:
    patient = person.voices["patient"]
    take.mark("question", prompt.id)
    take.play(at_level(_prompt_sound(prompt.id), patient.level_db + 2), prompt.id)
    if prompt.timer_s:
        take.wait(BEFORE_TONE_S)
        take.play(at_level(START_TONE, patient.level_db), prompt.id)
        take.mark("timer_start", prompt.id)
        take.list_words(cast(Task, prompt.task), patient, person.traits, TIMER_S, rng)
        take.mark("timer_stop", prompt.id)
        take.play(at_level(STOP_TONE, patient.level_db), prompt.id)
    else:
        for phrase in answer(person, prompt, rng):
            take.wait(phrase.wait_s)
            sound = person.voices[phrase.role].say(phrase.text) * rng.uniform(0.8, 1.1)
            take.say(sound, phrase.role, phrase.text, prompt.id)
    take.wait(rng.uniform(0.4, 0.7))


def act(person: Person) -> tuple[np.ndarray, Take]:
    rng, take = np.random.default_rng([person.seed, 1]), Take()
    for role, voice in person.voices.items():
        take.mark("voice_start", role=role)
        take.wait(0.3)
        take.add(voice.say(VOICE_SAMPLE_TEXT.partition(" One")[0]))
        take.wait(0.3)
        take.mark("voice_stop", role=role)
        take.wait(0.2)
    for prompt in read_script().prompts:
        _ask(take, person, prompt, rng)
    return take.in_a_room(person.voices["patient"].level_db, rng), take
