from dataclasses import replace

import numpy as np
import pytest

from edge.speech.timeline import with_pauses
from edge.transcripts.correction import check_agreement, check_length, corrected, with_heard_words
from edge.transcripts.passage import Passage, passages_of
from shared.interview import Interview, Pause, Segment, Visit, Word
from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError

HEARD = with_pauses(
    Interview(
        Visit("P1"),
        Recipe({}, "w", "d", "s", "q"),
        10.0,
        words=(
            Word("Why?", 0.5, 1.0, "agent"),
            Word("I", 2.0, 2.5, "patient"),
            Word("forget.", 2.5, 4.0, "patient"),
            Word("She", 4.0, 4.5, "patient"),
            Word("does.", 4.5, 5.0, "patient"),
        ),
        segments=(
            Segment(0.4, 1.1, "agent"),
            Segment(1.9, 2.6, "patient"),
            Segment(3.4, 5.1, "patient"),
            Segment(6.0, 6.3, "patient"),
        ),
    )
)
WHY, FORGET, DOES = passages_of(HEARD.words)


def silence(start_s, end_s):
    return np.zeros(round((end_s - start_s) * 16000), np.float32)


def test_an_untouched_transcript_changes_only_the_recipe():
    expected = replace(HEARD, recipe=replace(HEARD.recipe, transcript="corrected"))
    assert corrected(HEARD, [WHY, FORGET, DOES], silence) == expected


def test_mending_a_word_leaves_the_pauses_as_the_audio_gave_them():
    mended = corrected(HEARD, [WHY, replace(FORGET, text="I um forgot.", times=()), DOES], silence)
    assert [word.text for word in mended.words if word.filler] == ["um"]
    assert mended.segments == HEARD.segments
    assert mended.pauses[0] == Pause(2.6, 3.4, "patient")


def test_moving_a_sentence_to_the_companion_takes_its_sound_along():
    moved = corrected(HEARD, [WHY, FORGET, replace(DOES, speaker="companion")], silence)
    assert moved.segments[2:4] == (Segment(3.4, 4.0, "patient"), Segment(4.0, 5.1, "companion"))
    assert [word.role for word in with_heard_words(moved, HEARD).words][-3:] == ["patient", "companion", "companion"]


def test_swapping_the_speakers_takes_wordless_sounds_along():
    swapped = [replace(WHY, speaker="patient"), replace(FORGET, speaker="agent"), replace(DOES, speaker="agent")]
    roles = [segment.role for segment in corrected(HEARD, swapped, silence).segments]
    assert roles == ["patient", "agent", "agent", "agent"]


def test_deleting_invented_words_deletes_their_segment():
    assert Segment(1.9, 2.6, "patient") not in corrected(HEARD, [WHY, DOES], silence).segments


def test_another_recordings_transcript_is_refused():
    with pytest.raises(InputError, match="runs to 5000 s"):
        check_length([Passage("patient", 0, 5000)], 10, "t.tsv")
    mine, theirs = (
        replace(HEARD, words=tuple(Word(f"{letter}{at}", at, at + 1, "patient") for at in range(60))) for letter in "ab"
    )
    check_agreement(mine, mine, "t.tsv")
    with pytest.raises(InputError, match="another recording's"):
        check_agreement(mine, theirs, "t.tsv")
