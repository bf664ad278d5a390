"""What a corpus says of its people, in its sheets, its folders and its transcripts' headers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from edge.batch.corpora import Corpus
from edge.batch.recording import Recording
from edge.cohort.columns import SheetOptions
from edge.cohort.diagnoses import Diagnosis, read_diagnoses
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.runtime.text import read_text
from shared.table.describing import tidy_sex

# Age, sex and group, then the MMSE, which Pitt keeps in one of the last two fields.
_PARTICIPANT = re.compile(r"^@ID:\s*[^|]*\|[^|]*\|PAR\|(\d*)[^|]*\|([^|]*)\|([^|]*)\|[^|]*\|[^|]*\|(\d*)\|(\d*)", re.M)


def corpus_rows(corpora: Sequence[Corpus], given: Sequence[Diagnosis], options: SheetOptions) -> list[Diagnosis]:
    """`given` are the rows of the user's own sheets. Each of a corpus's people gets their side of its split."""
    stated = _by_subject(given)
    test = {subject_key(each.subject) for corpus in corpora for each in corpus.recordings if each.path in corpus.test}
    only_given, rows = not stated.keys() <= test, []
    for corpus in corpora:
        plain = SheetOptions(date_order=options.date_order, sex_codes=options.sex_codes)
        sheets = () if only_given else corpus.sheets
        listed = _by_subject([row for sheet in sheets for row in read_diagnoses(sheet, plain, labelled=False)])
        people = defaultdict(list)
        for recording in corpus.recordings:
            people[subject_key(recording.subject)].append(recording)
        for key in dict.fromkeys([*listed, *people]):
            own = stated.pop(key, []) + ([] if only_given else _own_rows(corpus, listed[key], people[key]))
            for row in own:
                split = "test" if key in test else row.others.get("split", "train").lower()
                others = row.others | ({"split": split} if test or "split" in row.others else {})
                label = corpus.synonyms.get(row.label.casefold(), row.label)
                rows.append(replace(row, label=label, others=others, sheet=row.sheet if only_given else ""))
    return rows + [row for own in stated.values() for row in own]


def _by_subject(rows: Sequence[Diagnosis]) -> dict[str, list[Diagnosis]]:
    found = defaultdict(list)
    for row in rows:
        found[subject_key(row.subject)].append(row)
    return found


def _own_rows(corpus: Corpus, listed: list[Diagnosis], recordings: list[Recording]) -> list[Diagnosis]:
    if listed:
        label = corpus.labels.get(recordings[0].path, "") if recordings else ""
        return [replace(row, label=row.label or label) for row in listed]
    return list({each.visit: _from_chat(each, corpus.labels.get(each.path, "")) for each in recordings}.values())


def _from_chat(recording: Recording, label: str) -> Diagnosis:
    """Pitt's Dementia folder also holds people with MCI, so the header's group comes before the folder's name."""
    row = Diagnosis(recording.subject, label, visit=recording.visit)
    with suppress(InputError):
        if recording.transcript and (found := _PARTICIPANT.search(read_text(recording.transcript))):
            age, sex, group, *scores = found.groups()
            return replace(
                row,
                label=(recording.visit and group.strip()) or label,
                age=float(age) if age else None,
                sex=tidy_sex(sex) or None,
                others={"mmse": max(scores, key=len)} if any(scores) else {},
            )
    return row
