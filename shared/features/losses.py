"""Where sound is missing. Nobody knows whether the patient was silent there, so no feature may suppose it."""

from shared.interview import Interview, Question

Span = tuple[float, float]

SHORTEST_WORD_S = 0.25  # an answer that lost this much may have lost a word


def lost_spans(interview: Interview) -> list[Span]:
    """A gap, or a break in recording, takes no time on the audio's clock."""
    return [
        (event.at_s, event.at_s + event.lost_s * (event.kind == "dropout"))
        for event in interview.log
        if event.kind in ("dropout", "gap", "pause")
    ]


def touches(start_s: float, end_s: float, lost: list[Span]) -> bool:
    return any(first_s <= end_s and start_s <= last_s for first_s, last_s in lost)


def overlap_s(start_s: float, end_s: float, lost: list[Span]) -> float:
    return sum(max(min(end_s, last_s) - max(start_s, first_s), 0.0) for first_s, last_s in lost)


def may_have_lost_words(interview: Interview, question: Question) -> bool:
    gaps = (event for event in interview.log if event.kind == "gap")
    skipped_s = sum(gap.lost_s for gap in gaps if question.answer_s <= gap.at_s < question.end_s)
    return skipped_s + overlap_s(question.answer_s, question.end_s, lost_spans(interview)) >= SHORTEST_WORD_S
