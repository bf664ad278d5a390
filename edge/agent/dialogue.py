"""The agent's moves: show, say, listen. `answers` decides which to make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from edge.agent.hearing import MARGIN_S, Hearing, Recognise
from edge.agent.muting import MUTED, MuteWatch
from edge.agent.room import Room
from edge.agent.screen import SETTLE_S, Button, Screen
from edge.agent.sounds import phrase
from edge.agent.voice import Voice
from shared.interview import EventKind
from shared.interview.waiting import WAITING
from shared.language.agent_phrases import PHRASES
from shared.language.spoken_commands import Command, command_in

Wish = Literal["next", "unmuted"] | Command


class Left(Exception):
    """A button has taken the patient out of the question."""

    def __init__(self, button: Button) -> None:
        self.button = button


class Dialogue:
    """One thread makes the moves. The page's threads call only `screen` and `press`."""

    def __init__(self, room: Room, recognise: Recognise) -> None:
        self.room = room
        self._voice, self._hearing, self._mute = Voice(room), Hearing(recognise), MuteWatch()
        self._stopping = self._aside = self._muted = False
        self.said_s = 0.0  # when the agent last fell silent
        self.open(None, Screen())

    def open(self, question: str | None, screen: Screen) -> None:
        """Begin a question. `screen.buttons` are those that it has at all."""
        self.question = question
        self.asked = self._answered = False
        self.nudged: str | None = None  # the agent's last words, unless they were the question
        self.timer_end_s: float | None = None
        self._opened_s = self._quiet_from_s = self.room.position_s
        self._pressed: tuple[Button, int] | None = None
        self._screen = screen
        self._mute.new_question()

    def show(self, **changes: Any) -> None:
        self._screen = replace(self._screen, **changes)

    def screen(self) -> Screen:
        screen, settled = self._screen, self.room.now_s >= self._opened_s + SETTLE_S
        if (end_s := self.timer_end_s) is not None:
            screen = replace(screen, left_s=max(end_s - self.room.now_s, 0.0))
        works = {"next": settled and self.asked, "repeat": screen.activity == "listening"}
        return replace(screen, buttons=tuple(each for each in screen.buttons if works.get(each, settled)))

    def press(self, button: Button, number: int = 0) -> None:
        """`number` is the question that was on the screen, so that a late press can't pass over the next."""
        screen = self.screen()
        if button == "stop":
            self._stopping = True
        elif number == screen.number and button in screen.buttons and not self.room.paused:
            self._pressed = (button, number)

    def log(self, kind: EventKind, at_s: float | None = None) -> None:
        self.room.log(kind, self.question, self.room.position_s if at_s is None else at_s)

    @contextmanager
    def aside(self, from_s: float) -> Iterator[None]:
        """Nothing from then to the end of the block is measured."""
        self.close_turn()
        self.log("aside_start", from_s)
        self._aside = True
        try:
            yield
        finally:
            self.close_turn()
            self._aside = False
            self.log("aside_stop")

    @property
    def quiet_s(self) -> float:
        """How long nobody has spoken, the agent included."""
        return self.room.position_s - max([self._quiet_from_s, *(each.end_s for each in self._hearing.utterances[-1:])])

    @property
    def replied(self) -> bool:
        return bool(self._hearing.utterances)

    @property
    def answered(self) -> bool:
        """Whether anything but commands has been heard since the question began."""
        return self._answered or len(self._commands()) < len(self._hearing.utterances)

    def say(self, sound: np.ndarray, mark: EventKind | None = None) -> bool:
        """Whether it was said to the end."""
        self.close_turn()
        self.nudged = None
        if not len(sound):
            self.show(activity="listening")
            return True
        after = "time_up" if self._screen.activity == "time_up" else "listening"
        self.show(activity="speaking" if after == "listening" else after)
        said = self._voice.say(sound, self.question, self._is_interrupted, lambda: self.show(activity=after), mark)
        self._quiet_from_s = self.said_s = said.stop_s
        self._hearing.restart(said.stop_s)
        self._hearing.add(said.after, self.room.position_s)
        if said.whole and self._mute.shown_by_voice(said.during, said.found):
            self._pause_muted()
        return said.whole

    def say_whole(self, sound: np.ndarray, mark: EventKind | None = None) -> None:
        """Start again after a pause."""
        while self.room.paused or not self.say(sound, mark):
            if self._pressed == ("next", self._screen.number):
                return
            self.listen()

    def nudge(self, name: str) -> None:
        self.show(remark=PHRASES[name])
        self.say(phrase(name), "nudge")
        self.nudged = name

    def allow(self, time_s: float) -> None:
        """Do not count the next seconds as silence."""
        self._quiet_from_s = self.room.position_s + time_s

    def listen(self) -> Wish | None:
        """Listen for a moment, or to the end of a pause. Return what is asked for, by button or by voice."""
        sound = self.room.hear()
        self._hearing.add(sound, self.room.position_s)
        if self._mute.shown_by_room(sound, self.quiet_s):
            self._pause_muted()
        if self.room.paused:
            self.close_turn()
            while self.room.paused and not self._stopping:
                self.room.hear()
            self.nudged = None
            self.allow(0)
        if self._stopping:
            raise Left("stop")
        if self._muted:
            self._muted = False
            return "unmuted"
        pressed, self._pressed = self._pressed, None
        if pressed and pressed[1] == self._screen.number:
            if pressed[0] == "next" or pressed[0] == "repeat":
                return pressed[0]
            raise Left(pressed[0])
        return self._spoken_command()

    def close_turn(self) -> None:
        """Log the commands that nothing followed as asides. Words that the patient went on from are an answer."""
        commands, utterances = self._commands(), self._hearing.utterances
        if commands and not self._aside:
            self.log("aside_start", utterances[-len(commands)].start_s - MARGIN_S)
            self.log("aside_stop", min(utterances[-1].end_s + MARGIN_S, self.room.position_s))
        self._answered, self._quiet_from_s = self.answered, self.room.position_s - self.quiet_s
        self._hearing.utterances = []

    def _commands(self) -> list[Command]:
        """Those with which the turn ends so far."""
        commands: list[Command] = []
        nudged = self.nudged
        for utterance in self._hearing.utterances:
            if command := command_in(utterance.text, nudged, listing=self.timer_end_s is not None):
                commands.append(command)
            else:
                commands, nudged = [], None
        return commands

    def _spoken_command(self) -> Command | None:
        if self.quiet_s < WAITING.command_s or not (commands := self._commands()):
            return None
        in_answer = len(commands) < len(self._hearing.utterances)
        return None if in_answer and self.quiet_s < WAITING.command_in_answer_s else commands[-1]

    def _is_interrupted(self) -> bool:
        return self.room.paused or self._stopping or self._pressed is not None

    def _pause_muted(self) -> None:
        self._muted = True
        self._mute.start_afresh()
        self.room.pause(MUTED)
