"""Scores as they are written: in points, from 0 to 100."""


def points(score: float) -> str:
    return f"{100 * score:.1f}"


def span(interval: tuple[float, float], sign: str = "") -> str:
    return f"{100 * interval[0]:{sign}.1f} to {100 * interval[1]:{sign}.1f}"
