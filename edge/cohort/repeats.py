"""Which interviews repeat another: the same sound, in whatever format, or an earlier version of the same file."""

from collections.abc import Sequence

from edge.cohort.notes import Cause, Note
from edge.cohort.same_sound import SLACK_S, Sound
from edge.store.visits import Entry, grouped, versions
from shared.interview import subject_key


def without_repeats(entries: Sequence[Entry], notes: list[Note]) -> list[Entry]:
    """Each recording once. One that stands under two codes could sit on both sides of a fold, so it goes."""
    distinct = []
    for same in _same_sound(entries):
        if len({subject_key(entry.visit.subject) for entry in same}) > 1:
            codes = ", ".join(sorted({entry.visit.subject for entry in same}))
            reason = f"the same recording stands under {codes}; remove the wrong one"
            notes += [Note(Cause.DUPLICATE, one.visit.subject, reason, one.folder, visit=one.occasion) for one in same]
        else:
            ranked = sorted(same, key=lambda one: (one.recipe.transcript == "corrected", one.source.analysed))
            distinct.append(_first(ranked[::-1], "the same recording as", notes))
    return [_first(same, "an earlier version of the file in", notes) for same in versions(distinct)]


def _first(entries: list[Entry], relation: str, notes: list[Note]) -> Entry:
    best, *rest = entries
    notes += [Note(Cause.DUPLICATE, one.visit.subject, f"{relation} {best.folder.name}", one.folder) for one in rest]
    return best


def _same_sound(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Only recordings of about one length are compared, and held in memory."""
    originals: list[tuple[float, Sound]] = []
    original_of = {}
    for entry in sorted(entries, key=lambda entry: entry.duration_s):
        originals = [(length_s, sound) for length_s, sound in originals if entry.duration_s - length_s <= SLACK_S]
        own = Sound(entry.folder)
        original = next((sound for _, sound in originals if own.is_same(sound)), own)
        originals += [(entry.duration_s, own)] * (original is own)
        original_of[entry.folder] = original.folder
    return grouped(entries, lambda entry: original_of[entry.folder])
