"""What a person asks to change, checked against the interview as it stands, and made into an edit's record."""

import re
from dataclasses import dataclass

from msgspec import structs

from edge.interviews.editing import ROLES, in_force, with_details, words_of_line
from edge.interviews.hearing import check_guidance
from edge.interviews.history import History, Step
from edge.speech.timeline import swap_roles
from edge.transcripts.correction import check_length
from edge.transcripts.passage import passages_of, spoken_words
from edge.transcripts.speakers import with_heard_roles, with_stated_roles
from shared.interview import Interview, Role
from shared.interview.edits import Details, Edit, Guidance, Line, Passage, Roles, Transcript
from shared.language.speaker_names import role_named
from shared.runtime.errors import InputError

MOST_LINE_WORDS = 500
_KINDS = {
    Details: "the mended details",
    Roles: "the swap or confirmation of roles",
    Transcript: "the corrected transcript",
    Line: "the correction of a line",
    Guidance: "what was said about the voices or the tasks' times",
}


@dataclass(frozen=True)
class Swap:
    first: Role
    second: Role


@dataclass(frozen=True)
class ConfirmRoles:
    pass


@dataclass(frozen=True)
class Correction:
    """A transcript whose speakers may still have names. Unless `trusted`, it must be like what was heard."""

    passages: tuple[Passage, ...]
    trusted: bool = False


Change = Details | Guidance | Swap | ConfirmRoles | Correction | Line


def read_swap(typed: str) -> Swap:
    """From two roles' names, such as `patient,companion`."""
    first, second, *more = (*map(role_named, re.split(r"[,;\s]+", typed.strip(" ,;"))), None)
    if not (first and second) or len(more) != 1:
        raise InputError(f"A swap names two of {', '.join(ROLES)}, such as `swap=patient,companion`.")
    return Swap(first, second)


def describe_undone(step: Step) -> str:
    """What an undo took back, for whoever asked for it."""
    recoded = any(isinstance(edit, Details) and edit.subject for edit in step)
    kept = [edit for edit in step if not isinstance(edit, Details) or structs.replace(edit, subject=None) != Details()]
    said = [f"Took back {' and '.join(dict.fromkeys(_KINDS[type(edit)] for edit in kept))}."] * bool(kept)
    return " ".join(said + ["The code stays, as the old one was erased. If it is wrong, mend it again."] * recoded)


def facts_recorded(changes: tuple[Change, ...], history: History, interview: Interview) -> list[Edit]:
    """The edits of details and of guidance, which need no hearing first. One that changes nothing leaves none."""
    edits: list[Edit] = []
    visit = interview.visit
    for change in changes:
        if isinstance(change, Details):
            if visit.time and change.date == visit.time.date().isoformat():
                change = structs.replace(change, date=None)  # the time of day stays
            if change.subject == visit.subject:
                change = structs.replace(change, subject=None)
            if change.subject or with_details(visit, change) != visit:
                edits.append(change)
        elif isinstance(change, Guidance) and change.over(history.guidance) != history.guidance:
            check_guidance(change, interview.duration_s)
            edits.append(change)
            if change.roles and any(isinstance(edit, Transcript) for edit in history.edits):
                edits.append(Transcript(tuple(with_stated_roles(passages_of(interview.words), change.roles))))
    return edits


def speech_recorded(change: Change, history: History, interview: Interview) -> Edit | None:
    """The edit of who said what, if `change` is one and is not the latest already."""
    edit: Edit | None = None
    if isinstance(change, Swap):
        _check_swap(change, interview)
        edit = Roles(swap_roles(interview, change.first, change.second).segments)
    elif isinstance(change, ConfirmRoles):
        edit = Roles(interview.segments)
    elif isinstance(change, Correction):
        check_length(change.passages, interview.duration_s, "The transcript")
        stated = any(passage.speaker == "patient" for passage in change.passages)
        edit = Transcript(tuple(with_heard_roles(change.passages, interview.segments)), stated)
    elif isinstance(change, Line):
        edit = _checked_line(change, interview)
    return None if in_force(history.edits)[-1:] == [edit] else edit


def _check_swap(swap: Swap, interview: Interview) -> None:
    roles = {swap.first, swap.second}
    if len(roles) == 1:
        raise InputError("A swap needs two different roles, such as patient and companion.")
    if "agent" in roles and interview.computer_asked:
        raise InputError("The computer asked the questions in this visit, and its voice can't be anyone else's.")
    if not {segment.role for segment in interview.segments} & roles:
        raise InputError("Neither of those two people spoke in this visit. Look at the report's transcript.")


def _checked_line(line: Line, interview: Interview) -> Line | None:
    words = [word for word in words_of_line(interview, line) if word.role == line.was]
    if not words:
        raise InputError("That line has changed since it was shown. Open the transcript again.")
    if line.text is not None and len(line.text.split()) > MOST_LINE_WORDS:
        raise InputError(f"A line holds at most {MOST_LINE_WORDS} words. Shorten it.")
    if line.text is not None and spoken_words(line.text) == spoken_words(" ".join(word.text for word in words)):
        line = structs.replace(line, text=None)
    return None if line.text is None and line.role == line.was else line
