"""What the pipeline found, beside what was truly said."""

from collections.abc import Sequence

import numpy as np

from edge.scoring.withholding import recording_faults
from edge.store import folder as files
from scripts.simulator.people import Person
from scripts.simulator.stages import folder_of, truth_of
from shared.interview import MEASURED_ROLES, read_interview
from shared.language.fillers import is_filler


def compare(person: Person) -> dict[str, tuple[float, float]]:
    """Each quantity as it truly was, and as it was found."""
    lines = truth_of(person).lines
    interview = read_interview(folder_of(person) / files.INTERVIEW)
    features = files.read_features(folder_of(person))
    pairs: dict[str, tuple[float, float]] = {}
    for role in MEASURED_ROLES:
        said = [line for line in lines if line.role == role]
        found = [part for part in interview.segments if part.role == role]
        overlaps = (min(a.end_s, b.end_s) - max(a.start_s, b.start_s) for a in said for b in found)
        pairs[f"{role}: seconds given that role"] = (
            sum(line.end_s - line.start_s for line in said),
            sum(max(overlap, 0) for overlap in overlaps),
        )
        pairs[f"{role}: words"] = (
            sum(len(line.text.split()) for line in said),
            sum(word.role == role for word in interview.words),
        )
    pairs["other: words"] = 0, sum(word.role == "other" for word in interview.words)
    pairs["fillers"] = sum(is_filler(line.text) for line in lines), sum(word.filler for word in interview.words)
    for task in ("animals", "letter"):
        correct = sum(line.correct for line in lines if line.question == task)
        pairs[f"{task}: correct"] = correct, features[f"{task}_correct"]
    pairs["failed the quality checks"] = 0, bool(recording_faults(interview))
    return pairs


def table(people: Sequence[Person]) -> str:
    compared = [compare(person) for person in people]
    rows = [f"| {len(people)} simulated interviews | true | found | mean error an interview |", "|---|--:|--:|--:|"]
    for name in compared[0]:
        true, found = np.nan_to_num([pairs[name] for pairs in compared]).T
        rows.append(f"| {name} | {true.sum():.0f} | {found.sum():.0f} | {np.abs(true - found).mean():.2f} |")
    return "\n".join(rows)
