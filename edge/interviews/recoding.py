"""A mended code leaves no trace of the old one, which may be a name. So it is not kept for an undo either."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from edge.interviews.history import History
from shared.interview import subject_key
from shared.interview.edits import Details, Edit

_KEPT_IN_A_NAME = 50  # characters; a folder's name is cut short


@dataclass(frozen=True)
class Naming:
    """Where a recording now is, and what its name says in the light of a sheet. It is no one's edit, so has no undo."""

    path: str | None
    subject: str
    date: str | None
    visit: str | None
    part: int | None
    named_by_user: bool

    def over(self, history: History) -> History:
        if history.source.named_by_user and self.subject != history.heard.visit.subject:
            return history  # someone has mended the code meanwhile
        visit = replace(history.heard.visit, subject=self.subject, date=history.heard.visit.date or self.date)
        source = replace(
            history.source, path=self.path, visit=self.visit, part=self.part, named_by_user=self.named_by_user
        )
        return replace(history, heard=replace(history.heard, visit=visit), source=source)


def recoded(history: History, subject: str) -> History:
    old, source = history.heard.visit.subject, history.source
    path = None if source.path and bears(source.path, old, subject) else source.path
    return History(
        replace(history.heard, visit=replace(history.heard.visit, subject=subject)),
        replace(source, path=path, named_by_user=True),
        tuple(tuple(_with_code(edit, subject) for edit in step) for step in history.steps),
    )


def _with_code(edit: Edit, subject: str) -> Edit:
    return structs.replace(edit, subject=subject) if isinstance(edit, Details) and edit.subject else edit


def bears(name: str | Path, old: str, new: str) -> bool:
    """Whether a name or a path shows the code `old`, however its parts are joined, other than as a part of `new`."""
    text, old_pattern, new_pattern = subject_key(str(name)), _pattern(old), _pattern(new)
    if old_pattern == new_pattern or not old_pattern:
        return False
    if re.search(old_pattern, subject_key(new)):
        text = re.sub(new_pattern, " ", text)
    return bool(re.search(old_pattern, text))


def _pattern(code: str) -> str:
    parts = re.findall(r"[^\W_]+", subject_key(code[:_KEPT_IN_A_NAME]))
    return r"(?<![^\W_])" + r"[\W_]*".join(parts) + r"(?![^\W_])" * (len(code) <= _KEPT_IN_A_NAME) if parts else ""
