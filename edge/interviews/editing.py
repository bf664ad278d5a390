"""An interview as people's edits have it. Each edit is applied to the record, so it outlives a new hearing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import get_args

from edge.interviews.history import History
from edge.interviews.measuring import ReadAudio
from edge.speech.questions import placed_again
from edge.speech.timeline import swap_roles
from edge.transcripts.align import timed_words
from edge.transcripts.correction import corrected, with_words
from edge.transcripts.overlap import Overlaps, shared_s
from shared.features.turns import middle
from shared.interview import Interview, Role, Segment, Visit, Word
from shared.interview.edits import Details, Edit, Guidance, Line, Passage, Roles, Transcript

ROLES: tuple[Role, ...] = get_args(Role)
SAME_PATIENT = 0.8  # of the patient's speech must be the same, for a confirmation to hold after a new hearing


def edited(history: History, read_audio: ReadAudio) -> Interview:
    heard = interview = history.heard
    for edit in in_force(history.edits):
        if isinstance(edit, Roles):
            interview = with_roles(interview, edit)
        elif isinstance(edit, Transcript):
            doubt = None if edit.names_patient else interview.quality.role_doubt
            interview = _with_doubt(corrected(interview, edit.passages, read_audio), doubt)
        elif isinstance(edit, Line):
            interview = _with_line(interview, edit, read_audio)
    if history.script and (interview.words, interview.segments) != (heard.words, heard.segments):
        interview = placed_again(interview, history.script)
    return replace(interview, visit=edited_visit(history))


def edited_visit(history: History) -> Visit:
    visit = history.heard.visit
    for edit in history.edits:
        if isinstance(edit, Details):
            visit = with_details(visit, edit)
    return visit


def with_details(visit: Visit, details: Details) -> Visit:
    given = {name: getattr(details, name) for name in ("date", "age", "sex", "education")}
    return replace(visit, **{name: new for name, new in given.items() if new is not None or name in details.unknown})


def in_force(edits: Sequence[Edit]) -> list[Edit]:
    """The edits of words and speakers that no later one has taken the place of."""
    kept: list[Edit] = []
    for edit in edits:
        if isinstance(edit, Transcript):
            kept = [earlier for earlier in kept if isinstance(earlier, Roles)]
        if isinstance(edit, Guidance) and (edit.roles or edit.turns):
            corrections = any(isinstance(earlier, Transcript) for earlier in kept)
            kept = [earlier for earlier in kept if corrections or not isinstance(earlier, Roles)]
        kept += [edit] * isinstance(edit, Roles | Transcript | Line)
    return kept


def with_roles(interview: Interview, roles: Roles) -> Interview:
    """Give each voice the role that it has in `roles`, by when it speaks."""
    own = list(ROLES)  # for each role as it was heard, the one that it has by now
    for at, wanted in enumerate(best_roles(interview.segments, roles.segments)):
        had = own[at]
        interview = interview if had == wanted else swap_roles(interview, had, wanted)
        own = [wanted if role == had else had if role == wanted else role for role in own]
    doubt = None
    if not roles.confirmed:
        doubt = "it was stored with another patient than the one who is heard now"
    elif not is_same_patient(interview.segments, roles.segments):
        doubt = "the voices were told apart anew after the roles were confirmed, and differ"
    return _with_doubt(interview, doubt)


def _with_doubt(interview: Interview, doubt: str | None) -> Interview:
    return replace(interview, quality=replace(interview.quality, role_doubt=doubt))


def best_roles(heard: Sequence[Segment], said: Sequence[Segment]) -> tuple[Role, ...]:
    """What each of `ROLES` becomes, so that the most speech agrees. Of equals, the fewest change."""
    together_s = _together_s(heard, said)

    def merit(order: tuple[Role, ...]) -> tuple[float, int]:
        pairs = list(zip(ROLES, order, strict=True))
        return round(sum(together_s[pair] for pair in pairs), 3), sum(role == new for role, new in pairs)

    return max(permutations(ROLES), key=merit)


def is_same_patient(heard: Sequence[Segment], said: Sequence[Segment]) -> bool:
    def speech_s(segments: Iterable[Segment]) -> float:
        return sum(part.end_s - part.start_s for part in segments if part.role == "patient")

    return _together_s(heard, said)["patient", "patient"] >= SAME_PATIENT * max(speech_s(heard), speech_s(said))


def _together_s(first: Sequence[Segment], second: Sequence[Segment]) -> dict[tuple[Role, Role], float]:
    speaking = Overlaps(second)
    together_s: dict[tuple[Role, Role], float] = defaultdict(float)
    for one in first:
        for other in speaking.during(one):
            together_s[one.role, other.role] += shared_s(one, other)
    return together_s


def words_of_line(interview: Interview, line: Line) -> list[Word]:
    """If nothing there is `was`'s, a new hearing has given the line to someone else."""
    during = [word for word in interview.words if line.start_s <= middle(word) <= line.end_s]
    return [word for word in during if word.role == line.was] or during


def _with_line(interview: Interview, line: Line, read_audio: ReadAudio) -> Interview:
    """The words stay Whisper's, and so can be scored, if only their speaker changes."""
    old = words_of_line(interview, line)
    new = [replace(word, role=line.role) for word in old]
    if line.text is not None:
        new = list(timed_words([Passage(line.role, line.start_s, line.end_s, line.text)], old))
        interview = replace(interview, recipe=replace(interview.recipe, transcript="corrected"))
    others = [word for word in interview.words if word not in old]
    return with_words(interview, tuple(sorted([*others, *new], key=lambda word: word.start_s)), read_audio)
