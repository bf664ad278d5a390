"""The text that Whisper takes to have come just before. It writes in that style, and by default tidies "um" away."""

TALK = "Um, so, uh, I was, I was there. Uh, okay, and, um, we, uh, we went to the other one."


def after_instruction(instruction: str) -> str:
    """A word said alone has no context but the instruction."""
    return f"{instruction} Um, so, uh, okay."
