"""What people have said about an interview. It is stored as these records, and applied afresh to what was heard."""

from dataclasses import dataclass

from msgspec import Struct

from shared.interview.record import Question, Segment
from shared.interview.visit import Role


@dataclass(frozen=True)
class Passage:
    """A stretch of one speaker's talk. `times` has each word's start and end, where the file gives them."""

    speaker: str
    start_s: float
    end_s: float
    text: str = ""
    times: tuple[tuple[float, float], ...] = ()


class _Edit(Struct, frozen=True, tag=str.lower, tag_field="kind", omit_defaults=True):
    pass


class Details(_Edit, frozen=True):
    """Facts about the visit. None leaves one as it was, and the names in `unknown` are emptied."""

    subject: str | None = None
    date: str | None = None
    age: int | None = None
    sex: str | None = None
    education: float | None = None
    unknown: tuple[str, ...] = ()


class Roles(_Edit, frozen=True):
    """Who is who, after a swap or a confirmation.

    It is kept as who spoke when, because a swap that was replayed would undo a later hearing that got it right.
    """

    segments: tuple[Segment, ...]
    confirmed: bool = True  # false for roles that a format-1 folder had, which may or may not be someone's word


class Transcript(_Edit, frozen=True):
    """All the words, corrected. It takes the place of earlier corrections."""

    passages: tuple[Passage, ...]
    names_patient: bool = True  # false if the roles were taken from what was heard, so that a doubt remains


class Line(_Edit, frozen=True):
    """What `was` said between these times is `role`'s, and reads `text` if that is given."""

    start_s: float
    end_s: float
    was: Role
    role: Role
    text: str | None = None


class Guidance(_Edit, frozen=True):
    """What is known about a recording's voices and tasks, and changes how it is heard. None is for what is not."""

    speakers: int | None = None
    roles: tuple[Role, ...] | None = None  # in order of first speaking
    turns: tuple[Passage, ...] | None = None  # who spoke when
    channels: bool | None = None  # whether to look for a speaker to a channel
    questions: tuple[Question, ...] | None = None  # from a task file

    def over(self, earlier: "Guidance") -> "Guidance":
        """This guidance, and the earlier that it doesn't replace."""
        before = {name: getattr(earlier, name) for name in self.__struct_fields__}
        merged = before | {name: value for name in before if (value := getattr(self, name)) is not None}
        if self.roles is None and any(merged[name] != before[name] for name in ("speakers", "turns", "channels")):
            merged["roles"] = None  # they were the roles of other voices
        return Guidance(**merged)


Edit = Details | Roles | Transcript | Line | Guidance
