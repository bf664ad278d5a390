"""Everyone's diagnoses, from the clinic's sheet or a corpus's own files, looked up by subject."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from edge.batch.corpora import Corpus
from edge.cohort.columns import SheetOptions
from edge.cohort.corpus_rows import corpus_rows
from edge.cohort.diagnoses import Diagnosis, read_diagnoses
from edge.cohort.notes import Cause, Note
from shared.interview import subject_key
from shared.model_file import FEWEST_PEOPLE
from shared.runtime.errors import InputError
from shared.table.describing import remarks, tidy_labels

_UNDECIDED = re.compile(
    r"(await(ing|s)?|pending|tb[acd]|to be|not yet|under (investigation|review|assessment))\b.*"
    r"|.*\b(pending|awaited|deferred|yet)|unknown|not known|n/k|undiagnosed",
    re.I,
)


class Labels:
    def __init__(self, diagnoses: Sequence[Diagnosis], label_map: dict[str, str] | None = None) -> None:
        self._rows: dict[str, list[Diagnosis]] = defaultdict(list)
        labels = _mapped([row.label for row in diagnoses], label_map or {})
        hidden = remarks(labels, [subject_key(row.subject) for row in diagnoses])
        for row, label in zip(diagnoses, labels, strict=True):
            if label in hidden:
                logging.getLogger("memvoice").warning("Line %d of the sheet has a remark for its diagnosis.", row.line)
            self._rows[subject_key(row.subject)].append(replace(row, label="" if label in hidden else label))
        self._by_number = {_as_number(key): rows[0] for key, rows in self._rows.items()}
        self.codes = frozenset(self._rows)

    def rows_of(self, subject: str) -> list[Diagnosis]:
        return self._rows.get(subject_key(subject), [])

    def why_unmatched(self, subject: str) -> str:
        number = _as_number(subject)
        if number is not None and (row := self._by_number.get(number)):
            return (
                f"not in the sheet, but line {row.line} has {row.subject}, which is what a spreadsheet makes of it. "
                "If they are one person, format the column as text and type the code again"
            )
        return "not in the sheet"

    def notes(self, recorded: Collection[str]) -> list[Note]:
        """The people who are not among these keys, and those whose one diagnosis is listed twice."""
        notes = [Note(Cause.NO_INTERVIEW, rows[0].subject) for key, rows in self._rows.items() if key not in recorded]
        for rows in self._rows.values():
            lines: dict[tuple, list[int]] = defaultdict(list)
            for row in rows:
                lines[row.day, row.visit, row.file, row.site, row.sex, row.sheet] += [row.line] * bool(row.label)
            twice = [line for same in lines.values() if len(same) > 1 for line in same]
            if twice and len({row.label for row in rows} - {""}) == 1:
                reason = f"on lines {', '.join(map(str, twice))} of the sheet, which agree"
                notes.append(Note(Cause.TORN, rows[0].subject, reason, left_out=False))
        return notes

    def advice(self) -> str:
        """The classes, and which of them may be slips or other spellings."""
        people = Counter(label for rows in self._rows.values() for label in {row.label for row in rows} if label)
        said = [f"Classes: {', '.join(f'{label} {count}' for label, count in sorted(people.items()))}."]
        if rare := sorted(label for label, count in people.items() if count < FEWEST_PEOPLE):
            said.append(f"Rare, with under {FEWEST_PEOPLE} people: {', '.join(rare)}.")
        said += [f"{short} may be {label}." for label in people for short in people if _stands_for(short, label)]
        mend = " To join classes or leave one out, add `label_map=OLD=NEW,OTHER=`." if said[1:] else ""
        return " ".join(said) + mend


def _mapped(labels: Sequence[str], label_map: dict[str, str]) -> list[str]:
    def key(label: str) -> str:
        return subject_key(tidy_labels([label])[0]).replace("\u2019", "'")

    keys, new = {label: key(label) for label in set(labels)}, {key(old): to for old, to in label_map.items()}
    if unused := [old for old in label_map if key(old) not in keys.values()]:
        logging.getLogger("memvoice").warning("No one has the class %r of `label_map=`.", unused[0])
    return tidy_labels([new.get(keys[label], "" if _UNDECIDED.fullmatch(label) else label) for label in labels])


def _stands_for(short: str, label: str) -> bool:
    return len(label.split()) > 1 and short.casefold() == "".join(word[0] for word in label.casefold().split())


def _as_number(code: str) -> float | None:
    """What a spreadsheet would turn the code into."""
    try:
        return float(code.replace(",", "."))
    except ValueError:
        return None


def read_labels(sheets: Iterable[Path], corpora: Sequence[Corpus], options: SheetOptions) -> Labels:
    """The user's sheets take the place of a corpus's, unless they only add what it lacks of its test people."""
    given = [row for sheet in dict.fromkeys(sheets) for row in read_diagnoses(sheet, options)]
    diagnoses = corpus_rows(corpora, given, options) if corpora else given
    if not any(row.label for row in diagnoses):
        step = (
            "The sheet's column for them is empty: fill it in, or name another with `label_column=`."
            if given
            else "Name the clinic's sheet: edge cohort diagnoses.xlsx"
        )
        raise InputError(f"There are no diagnoses to join. {step}")
    labels = Labels(diagnoses, options.label_map)
    logging.getLogger("memvoice").info(labels.advice())
    return labels
