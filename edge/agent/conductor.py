"""The order of the interview: a greeting, a practice question, and the script, with a way back."""

from contextlib import suppress
from dataclasses import replace

from edge.agent.answers import give_task, take_answer
from edge.agent.dialogue import Dialogue, Left
from edge.agent.hearing import Recognise
from edge.agent.room import Room
from edge.agent.screen import Button, Screen
from edge.agent.sounds import Cue, phrase
from shared.interview.script import Prompt
from shared.language.agent_phrases import PHRASES

BUTTONS: tuple[Button, ...] = ("next", "repeat", "skip")


class Conductor:
    """`run` gives the interview. The page sees it and steers it through `dialogue`."""

    def __init__(self, cues: tuple[Cue, ...], room: Room, recognise: Recognise) -> None:
        self.dialogue = Dialogue(room, recognise)
        self._cues = cues
        self._spent: set[int] = set()  # timed tasks that were begun: a second try would be a practised one

    def run(self) -> bool:
        """Whether it came to its end, and was not stopped."""
        with suppress(Left):
            self._introduce()
            number = 1
            while number <= len(self._cues):
                number = self._question(number)
            return True
        return False

    def _introduce(self) -> None:
        dialogue = self.dialogue
        dialogue.open(None, Screen(total=len(self._cues), buttons=BUTTONS))
        with dialogue.aside(dialogue.room.position_s):
            try:
                for name in ("greeting", "explanation", "commands"):
                    self._tell(name)
                dialogue.show(text=PHRASES["practice"])
                practice = phrase("practice")
                take_answer(dialogue, Cue(Prompt("practice", PHRASES["practice"]), practice, None, practice))
                dialogue.open(None, Screen(total=len(self._cues)))
                self._tell("begin")
            except Left as left:
                if left.button == "stop":
                    raise

    def _tell(self, name: str) -> None:
        self.dialogue.show(text=PHRASES[name])
        self.dialogue.say_whole(phrase(name))

    def _question(self, number: int) -> int:
        """Ask it, and return the number of the one to ask next."""
        dialogue, cue = self.dialogue, self._cues[number - 1]
        prompt, open_ones = cue.prompt, set(range(1, len(self._cues) + 2)) - self._spent
        before, after = max((n for n in open_ones if n < number), default=0), min(n for n in open_ones if n > number)
        buttons: tuple[Button, ...] = (*BUTTONS, "back") if before else BUTTONS
        screen = Screen(number, len(self._cues), prompt.text, bool(cue.picture), timer_s=prompt.timer_s)
        dialogue.open(prompt.id, replace(screen, buttons=buttons))
        dialogue.log("question")
        try:
            give_task(dialogue, cue, prompt.timer_s) if prompt.timer_s else take_answer(dialogue, cue)
        except Left as left:
            if left.button != "stop" or not dialogue.asked:
                dialogue.log("skip")
            if left.button == "stop":
                raise
            return before if left.button == "back" else after
        finally:
            dialogue.close_turn()
            if prompt.timer_s and dialogue.asked:
                self._spent.add(number)
        return after
