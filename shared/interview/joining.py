"""Several recordings of one visit as one record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from shared.interview.clock import rounded
from shared.interview.record import Interview, Pause, Quality, Question, Segment, Word

Timed = TypeVar("Timed", Word, Segment, Pause, Question)


def one_after_another(parts: Sequence[Interview]) -> Interview:
    """The record of these recordings played in turn, with the quality of the worst."""
    whole = parts[0]
    for part in parts[1:]:
        by_s = whole.duration_s
        asked = [replace(question, answer_s=rounded(question.answer_s + by_s)) for question in part.questions]
        whole = replace(
            whole,
            visit=replace(
                part.visit, **{name: known for name, known in vars(whole.visit).items() if known is not None}
            ),
            duration_s=rounded(by_s + part.duration_s),
            words=whole.words + _later(part.words, by_s),
            segments=whole.segments + _later(part.segments, by_s),
            pauses=whole.pauses + _later(part.pauses, by_s),
            questions=whole.questions + _later(asked, by_s),
            log=whole.log + tuple(replace(event, at_s=rounded(event.at_s + by_s)) for event in part.log),
            quality=_worse(whole.quality, part.quality),
        )
    return whole


def _later(items: Sequence[Timed], by_s: float) -> tuple[Timed, ...]:
    return tuple(
        replace(item, start_s=rounded(item.start_s + by_s), end_s=rounded(item.end_s + by_s)) for item in items
    )


def _worse(first: Quality, second: Quality) -> Quality:
    def least(*values: float | None) -> float | None:
        return min((value for value in values if value is not None), default=None)

    return replace(
        first,
        clipped_share=max(first.clipped_share, second.clipped_share),
        snr_db=least(first.snr_db, second.snr_db),
        lost_s=first.lost_s + second.lost_s,
        english_probability=least(first.english_probability, second.english_probability),
        role_doubt=first.role_doubt or second.role_doubt,
        role_sureness=least(first.role_sureness, second.role_sureness),
        background_talk_s=first.background_talk_s + second.background_talk_s,
    )
