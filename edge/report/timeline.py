"""Who spoke when, as shapes for the page's SVG."""

from dataclasses import dataclass
from typing import get_args

from edge.report.transcript import numbers
from shared.interview import Interview, Role

WIDTH = 580
MOST_TICKS = 10
TICK_STEPS_S = (5, 10, 30, 60, 120, 300, 600, 1200, 1800, 3600)


@dataclass(frozen=True)
class Lane:
    role: Role
    spoken_s: float
    path: str  # strokes along y = 0


@dataclass(frozen=True)
class Timeline:
    """Positions run from 0 to `width`."""

    lanes: tuple[Lane, ...]
    questions: tuple[tuple[int, float, float], ...]  # number, left edge and width
    ticks: tuple[tuple[float, int], ...]  # position and seconds
    breaks: tuple[float, ...]  # where the recording was paused or audio was lost
    width: int = WIDTH


def timeline(interview: Interview) -> Timeline:
    duration_s = max(interview.duration_s, 1.0)

    def x(time_s: float) -> float:
        return round(WIDTH * time_s / duration_s, 2)

    lanes = []
    for role in get_args(Role):
        own = [segment for segment in interview.segments if segment.role == role]
        if own or role == "patient":
            path = "".join(f"M{x(segment.start_s)} 0H{x(segment.end_s)}" for segment in own)
            lanes.append(Lane(role, sum(segment.end_s - segment.start_s for segment in own), path))
    step_s = next((step for step in TICK_STEPS_S if duration_s / step <= MOST_TICKS), TICK_STEPS_S[-1])
    return Timeline(
        tuple(lanes),
        tuple(
            (number, x(asked.start_s), x(asked.end_s - asked.start_s))
            for number, asked in zip(numbers(interview), interview.questions, strict=True)
        ),
        tuple((x(time_s), time_s) for time_s in range(0, int(duration_s) + 1, step_s)),
        tuple(x(event.at_s) for event in interview.log if event.kind in ("pause", "gap", "dropout")),
    )
