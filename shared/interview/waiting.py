"""How an answer is ended. It bounds the pauses that can be measured, so it is part of the recipe."""

from dataclasses import astuple, dataclass

BY_HAND = "by-hand"  # someone presses a key or a button


@dataclass(frozen=True)
class WaitingRule:
    """The silences after which the agent speaks. Any speech starts the count again."""

    silence_s: float = 12.0  # then it asks once whether there is more; the next time it moves on
    reply_s: float = 8.0  # for a reply to that
    last_word_s: float = 1.5  # after its "Thank you", in case the patient was about to go on
    command_s: float = 1.5  # before it obeys a spoken command
    command_in_answer_s: float = 3.0  # the same words may be the middle of a slow sentence
    encourage_s: float = 15.0  # in a word task, as human testers do

    @property
    def identity(self) -> str:
        """Raise the number when the agent's hearing or its commands change."""
        return "silence-1@" + ",".join(f"{seconds:g}" for seconds in astuple(self))


WAITING = WaitingRule()
ANSWER_ENDING = WAITING.identity
