"""From the names that a file gives its speakers to the interview's roles."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

from edge.transcripts.overlap import Overlaps, shared_s
from edge.transcripts.passage import Passage
from shared.interview import Role, Segment
from shared.runtime.errors import InputError

_NAMES: dict[Role, str] = {
    "patient": "patient pat pt par participant subject interviewee client",
    "companion": "companion com carer caregiver caretaker relative partner spouse wife husband friend informant",
    "agent": "agent inv investigator interviewer examiner doctor dr clinician nurse neurologist therapist researcher",
    "other": "other oth unidentified",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


def role_named(speaker: str) -> Role | None:
    """The role that a name such as `PAR` or `Doctor 2` states. `PAR1` states none: aligners number all voices so."""
    name = unicodedata.normalize("NFKC", speaker).strip(" *:.").casefold()
    numbered = _ROLES.get(re.sub(r"[\s_-]*\d+$", "", name))
    return _ROLES.get(name) or (None if numbered == "patient" else numbered)


def parse_roles(text: str) -> tuple[Role, ...]:
    """The roles in an option such as `agent,patient`."""
    roles = [role_named(name) for name in re.split(r"[,;\s]+", text.strip(" ,;"))]
    if None in roles or roles.count("patient") != 1:
        raise InputError(
            f"--roles is {text!r}. Give each voice one of {', '.join(get_args(Role))}, with one patient, "
            "in the order in which they first speak: --roles agent,patient"
        )
    return cast(tuple[Role, ...], tuple(roles))


def with_stated_roles(passages: Sequence[Passage], roles: Sequence[Role] | None = None) -> list[Passage]:
    """Speakers renamed to their roles, as far as the user or the names say. The rest keep their names."""
    names = list(dict.fromkeys(passage.speaker for passage in passages))
    if roles and len(roles) != len(names):
        raise InputError(f"--roles names {len(roles)} voices, but there are {len(names)}. Give a role for each.")
    stated: dict[str, Role | None] = (
        dict(zip(names, roles, strict=True)) if roles else {name: role_named(name) for name in names}
    )
    unknown = [name for name in names if stated[name] is None]
    if len(unknown) == 1 and "patient" not in stated.values():
        stated[unknown[0]] = "patient"
    return [replace(passage, speaker=stated[passage.speaker] or passage.speaker) for passage in passages]


def with_heard_roles(passages: Sequence[Passage], heard: Sequence[Segment]) -> list[Passage]:
    """Each speaker who still has only a name takes the free role that the pipeline heard most during their passages."""
    names = {passage.speaker for passage in passages}
    free = set(get_args(Role)) - names
    speaking = Overlaps(heard)
    together_s: dict[tuple[str, Role], float] = defaultdict(float)
    for passage in passages:
        for segment in speaking.during(passage):
            together_s[passage.speaker, segment.role] += shared_s(passage, segment)
    given: dict[str, str] = {role: role for role in get_args(Role)}
    for name, role in sorted(together_s, key=lambda pair: -together_s[pair]):
        if name not in given and role in free:
            given[name] = role
            free.remove(role)
    if unplaced := sorted(names - set(given)):
        raise InputError(
            f"It is not clear who the transcript's speaker {unplaced[0][:40]!r} is. Name the speakers "
            f"{', '.join(get_args(Role))}, or give their roles in order of first speaking with --roles."
        )
    return [replace(passage, speaker=given[passage.speaker]) for passage in passages]
