"""From the names that a file gives its speakers to the interview's roles."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast, get_args

from edge.transcripts.overlap import Overlaps, shared_s
from edge.transcripts.passage import NAMELESS, Passage
from shared.interview import Role, Segment
from shared.language.role_cues import is_asking
from shared.language.speaker_names import full_name, role_named
from shared.runtime.errors import InputError

ROLES: tuple[Role, ...] = get_args(Role)
SECOND_VOICE_SHARE, SECOND_VOICE_S = 0.2, 5.0  # of one name's speech: more is no slip of the diariser
_NAME_THEM = f"Name the speakers {', '.join(ROLES)}, or give their roles in order of first speaking with `roles=`."

Heard = Mapping[Role, float]  # the seconds for which each role was heard during a speaker's passages


def parse_roles(text: str) -> tuple[Role, ...]:
    """The roles in an option such as `agent,patient`."""
    roles = [role_named(name.lower()) for name in re.split(r"[,;\s]+", text.strip(" ,;"))]
    if None in roles or roles.count("patient") != 1:
        raise InputError(
            f"`roles=` is {text!r}. Give each voice one of {', '.join(ROLES)}, with one patient, "
            "in the order in which they first speak: `roles=agent,patient`"
        )
    return cast(tuple[Role, ...], tuple(roles))


def with_stated_roles(passages: Sequence[Passage], roles: Sequence[Role] | None = None) -> list[Passage]:
    """Speakers renamed to their roles, as far as the user or the names say.

    The rest are numbered in order of first speaking, so that nobody's real name goes any further.
    """
    names = list(dict.fromkeys(passage.speaker for passage in passages if passage.speaker != NAMELESS))
    if roles and len(roles) != len(names):
        raise InputError(f"`roles=` names {len(roles)} voices, but there are {len(names)}. Give a role for each.")
    stated = dict(zip(names, roles, strict=True)) if roles else _by_name(names)
    given = {name: stated.get(name, f"speaker {number}") for number, name in enumerate(names, 1)}
    return [replace(passage, speaker=given.get(passage.speaker, NAMELESS)) for passage in passages]


def _by_name(names: Sequence[str]) -> dict[str, Role]:
    stated = {name: role for name in names if (role := role_named(name))}
    if len({full_name(name) for name in stated if stated[name] == "patient"}) > 1:  # there is only one patient
        return {name: role for name, role in stated.items() if role != "patient" or full_name(name) == "patient"}
    if stated and len(stated) == len(names) - 1 and "patient" not in stated.values():
        return {name: stated.get(name, "patient") for name in names}
    return stated


def with_heard_roles(passages: Sequence[Passage], heard: Sequence[Segment]) -> list[Passage]:
    """A speaker with no role yet takes the one that was heard during their passages. So does a nameless passage."""
    speaking = Overlaps(heard)
    during = [[(part.role, shared_s(passage, part)) for part in speaking.during(passage)] for passage in passages]
    names = {passage.speaker for passage in passages} - {NAMELESS}
    heard_s: dict[str, dict[Role, float]] = {name: defaultdict(float) for name in sorted(names - set(ROLES))}
    for passage, parts in zip(passages, during, strict=True):
        for role, length_s in parts if passage.speaker in heard_s else ():
            heard_s[passage.speaker][role] += length_s
    given, asked = _by_voice(heard_s, names), _by_questions(passages, names)
    if asked and (len(given) < len(asked) or set(given.values()) == set(asked.values())):
        given = asked
    if unplaced := sorted(set(heard_s) - set(given)):
        raise InputError(f"It is not clear who the transcript's {unplaced[0]} is. {_NAME_THEM}")
    _check_one_voice_each(heard_s, {given.get(name, name) for name in names}, given)
    placed: list[Passage] = []
    for passage, parts in zip(passages, during, strict=True):
        speaker: str = given.get(passage.speaker, passage.speaker)
        if speaker == NAMELESS and parts:
            speaker = max(ROLES, key=lambda role: sum(length_s for its, length_s in parts if its == role))
        elif speaker == NAMELESS:
            speaker = placed[-1].speaker if placed else "other"
        placed.append(replace(passage, speaker=speaker))
    return placed


def _by_voice(heard_s: Mapping[str, Heard], names: set[str]) -> dict[str, Role]:
    given: dict[str, Role] = {}
    pairs = [(length_s, name, role) for name, heard in heard_s.items() for role, length_s in heard.items()]
    for length_s, name, role in sorted(pairs, reverse=True):
        if name not in given and role not in (*names, *given.values()) and 3 * length_s > sum(heard_s[name].values()):
            given[name] = role
    return given


def _by_questions(passages: Sequence[Passage], names: set[str]) -> dict[str, Role]:
    """Of two speakers, the patient is the one who is asked, even if they were heard as one or the wrong way round."""
    if len(names) != 2 or names & set(ROLES):
        return {}
    asked = Counter(passage.speaker for passage in passages if is_asking(passage.text))
    asker, other = sorted(names, key=asked.__getitem__, reverse=True)
    return {asker: "agent", other: "patient"} if asked[asker] >= 2 + 3 * asked[other] else {}


def _check_one_voice_each(heard_s: Mapping[str, Heard], taken: set[str], given: Mapping[str, Role]) -> None:
    """A video call gives one name to all who share a device."""
    for name, heard in heard_s.items():
        unnamed_s = sum(length_s for role, length_s in heard.items() if role not in taken)
        if given[name] == "patient" and unnamed_s > max(SECOND_VOICE_S, SECOND_VOICE_SHARE * sum(heard.values())):
            raise InputError(f"The transcript's {name} sounds like two people, perhaps at one device. {_NAME_THEM}")
