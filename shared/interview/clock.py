"""The one time base: seconds from the start of the audio, in whole milliseconds."""

SAMPLE_RATE = 16_000


def rounded(time_s: float) -> float:
    """The one rounding rule: whole milliseconds."""
    return round(float(time_s), 3)
