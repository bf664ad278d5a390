"""Two clinics can each have a P01. A code that was read from a name holds only within one collection of files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from edge.batch.names import readings
from edge.batch.recording import Recording, readable
from shared.interview import subject_key

Origin = tuple[str, ...]

_OCCASION = re.compile(r"(19|20)\d\d([-_]\d\d)?|v\d\d?")


def origin(path: Path, subject: str) -> Origin:
    """The folders above a file, without those that name only this person, a date, a visit or a task."""
    kept = []
    for name in map(readable, path.parent.parts):
        shortest, codes = readings(name)[-1], {subject_key(each.code) for each in readings(name)}
        if not (subject_key(subject) in codes or shortest.is_nameless or _OCCASION.fullmatch(name.lower())):
            kept.append([subject_key(each.code) for each in readings(name) if each.sure][-1])
    return tuple(kept)


def refusals(new: Sequence[Recording], held: Iterable[tuple[str, Path]] = ()) -> dict[Recording, str]:
    """Why some of these can't be given their code. `held` has the code and the file of each interview so far."""
    known: dict[str, dict[Origin, Path]] = defaultdict(dict)
    fresh: dict[str, dict[Origin, Path]] = defaultdict(dict)
    for recording in new:
        fresh[subject_key(recording.subject)][origin(recording.path, recording.subject)] = recording.path
    for subject, path in held:
        if subject_key(subject) in fresh:
            known[subject_key(subject)][origin(path, subject)] = path
    refused = {}
    for recording in new:
        key, own = subject_key(recording.subject), origin(recording.path, recording.subject)
        others = [path for where, path in (fresh[key] | known[key]).items() if where != own]
        if others and own not in known[key]:
            refused[recording] = (
                f"{readable(recording.path)} has the code {recording.subject}, and so has {readable(others[0])}, which "
                "may be someone else's. Run `edge analyse` on it alone with `subject=CODE`: another code for another "
                "person, or the same for the same. Folders named visit1, visit2 need none of this."
            )
    return refused
