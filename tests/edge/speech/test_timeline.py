from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.audio import log
from edge.speech.timeline import joined, pauses_between
from shared.interview import MIN_PAUSE_S, Event, Pause, Segment, rounded
from shared.interview.script import read_script
from shared.language.fillers import is_filler

segments = st.lists(
    st.builds(
        lambda start, length, role: Segment(start / 1000, (start + length) / 1000, role),
        st.integers(0, 20_000),
        st.integers(1, 3000),
        st.sampled_from(["patient", "companion", "agent"]),
    ),
    max_size=15,
)


@given(segments)
def test_joining_loses_no_speech_and_leaves_only_true_pauses(parts):
    whole = joined(parts)
    assert joined(whole) == whole == joined(parts[::-1])
    for part in parts:
        assert any(w.role == part.role and w.start_s <= part.start_s and part.end_s <= w.end_s for w in whole)
    for role in ("patient", "companion"):
        own = [part for part in whole if part.role == role]
        assert all(rounded(b.start_s - a.end_s) >= MIN_PAUSE_S for a, b in pairwise(own))


@given(segments)
def test_nobody_speaks_in_a_pause(parts):
    for pause in pauses_between(joined(parts)):
        assert rounded(pause.end_s - pause.start_s) >= MIN_PAUSE_S and pause.role != "agent"
        assert not [part for part in parts if part.start_s < pause.end_s and part.end_s > pause.start_s]


@given(segments, segments)
def test_a_break_removes_just_the_pauses_that_it_touches(parts, breaks):
    clear = [
        pause
        for pause in pauses_between(parts)
        if not any(pause.start_s <= each.end_s and each.start_s <= pause.end_s for each in breaks)
    ]
    assert list(pauses_between(parts, [(each.start_s, each.end_s) for each in breaks])) == clear


def test_a_wait_across_a_new_question_is_no_pause():
    parts = [Segment(0, 1, "patient"), Segment(2, 3, "patient"), Segment(9, 10, "patient")]
    assert pauses_between(parts, breaks_s=[(5, 5)]) == (Pause(1, 2, "patient"),)


@pytest.mark.parametrize("text", ["Um,", "uh...", "Er", "erm.", "UHM", "ummm", "Ah,", "Urr,", "err"])
def test_fillers(text):
    assert is_filler(text)


@pytest.mark.parametrize("text", ["uh-huh", "Mm-hmm", "error", "urn", "ere", "umbrella", "her", "a"])
def test_words_that_are_no_fillers(text):
    assert not is_filler(text)


def test_the_log_gives_answers_timers_and_skips():
    events = [
        *(Event("question", 0, "reason"), Event("agent_start", 0), Event("agent_stop", 4)),
        *(Event("question", 10, "memory"), Event("skip", 11, "memory")),
        *(Event("question", 12, "animals"), Event("timer_start", 20), Event("timer_stop", 80)),
        Event("question", 85, "p_words"),
    ]
    found = [(q.id, q.start_s, q.answer_s, q.end_s) for q in log.questions(events, read_script(), 90)]
    assert found == [("reason", 0, 4, 10), ("animals", 12, 20, 80)]
