"""A visit's details, as people type them."""

import re
from datetime import datetime

from shared.interview.edits import Details
from shared.runtime.errors import InputError
from shared.table.describing import tidy_sex

LONGEST_TEXT = 64
OLDEST, MOST_SCHOOLING = 120, 40


def read_details(
    subject: str | None = None,
    date: str | None = None,
    age: str | None = None,
    sex: str | None = None,
    education: str | None = None,
) -> Details:
    """None leaves a detail as it is, and an empty text says that it is not known."""
    typed = {"date": date, "age": age, "sex": sex, "education": education}
    years = read_number(age or "", "age", OLDEST)
    return Details(
        subject=None if subject is None else subject_code(subject),
        date=_read_date(date or ""),
        age=None if years is None else int(years),
        sex=tidy_sex(read_text(sex or "", "sex")) or None,
        education=read_number(education or "", "years of education", MOST_SCHOOLING),
        unknown=tuple(name for name, text in typed.items() if text is not None and not text.strip()),
    )


def subject_code(typed: str) -> str:
    if code := read_text(typed, "subject code"):
        return code
    raise InputError("The subject code is missing. Give the study's code for this patient, not their name.")


def read_text(typed: str, name: str) -> str:
    text = " ".join(typed.split())
    if len(text) > LONGEST_TEXT or not text.isprintable():
        raise InputError(f"The {name} must be at most {LONGEST_TEXT} ordinary characters. Type it again.")
    return text


def read_number(typed: str, name: str, most: int) -> float | None:
    text = typed.strip().replace(",", ".")
    if text and not (re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", text) and float(text) <= most):
        raise InputError(f"The {name} must be a number from 0 to {most}. Mend it, or leave it empty if unknown.")
    return float(text) if text else None


def _read_date(typed: str) -> str | None:
    """The year comes first, as 01/02/2024 has two meanings."""
    text = re.sub(r"^(\d{4})[/.](\d\d)[/.](\d\d)", r"\1-\2-\3", typed.strip())
    try:
        time = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise InputError("The date must be a real one, with the year first. Write it as 2024-03-31.") from None
    return None if time is None else time.isoformat(timespec="seconds") if ":" in text else time.date().isoformat()
