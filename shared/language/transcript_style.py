"""The text that Whisper takes to have come just before. It writes in that style, and by default tidies "um" away."""

from collections.abc import Sequence

TALK = "Um, so, uh, I was, I was there. Uh, okay, and, um, we, uh, we went to the other one."


def after_instruction(instruction: str) -> str:
    """A word said alone has no context but the instruction."""
    return f"{instruction} Um, so, uh, okay."


def as_response(text: str) -> str:
    return f"{text.strip('.,?! ').capitalize()}."


def among_animals(names: Sequence[str]) -> str:
    return " ".join(
        ["Please name as many different animals as you can.", *map(as_response, list(dict.fromkeys(names))[:8])]
    )
