"""What the patient is shown, and the buttons that they may press."""

from dataclasses import dataclass
from typing import Literal

Button = Literal["next", "repeat", "skip", "back", "stop"]
Activity = Literal["speaking", "listening", "time_up"]

SETTLE_S = 2.5  # a new question takes no press for this long, as a slow hand's second tap was meant for the last


@dataclass(frozen=True)
class Screen:
    """`number` is 0 before the first question. `remark` holds the agent's latest words, for those who hear badly."""

    number: int = 0
    total: int = 0
    text: str = ""
    picture: bool = False
    activity: Activity = "speaking"
    remark: str = ""
    timer_s: float | None = None
    left_s: float | None = None  # set once the timer has started
    buttons: tuple[Button, ...] = ()  # those that work just now
