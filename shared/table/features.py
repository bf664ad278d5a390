"""Which of a sheet's columns are the features, and their values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table import describing
from shared.table.cells import read_numbers
from shared.table.columns import doubt_from_text, doubts_from_values
from shared.table.sheet import Sheet, name_key

OUR_FEATURES = Path(__file__).with_name("feature_names.txt")  # written by `scripts.assets.feature_docs`
EMBEDDING = re.compile(r"(word|sound)embedding(conversation|animals|letter|picture)(\d+)")  # of a `name_key`


def positions_of(sheet: Sheet, names: Iterable[str], purpose: str) -> list[int]:
    """Where these columns are: by their exact names, or else however they are cased or spaced."""
    exact, loose = defaultdict(list), defaultdict(list)
    wanted = list(names)
    taken = set(wanted)
    for position, name in enumerate(sheet.header):
        exact[name].append(position)
        if name not in taken:
            loose[name_key(name)].append(position)
    found = [(name, exact[name] or loose[name_key(name)]) for name in wanted]
    if absent := [name for name, positions in found if not positions]:
        embedded = all(EMBEDDING.fullmatch(name_key(name)) for name in absent)
        step = "Build it again with `edge cohort` and `model=`" if embedded else "Check that it is the right table"
        raise InputError(f"{sheet.source} lacks {_listed(absent)} {purpose}. {step}.")
    if repeated := [name for name, positions in found if len(positions) > 1]:
        raise InputError(f"{sheet.source} repeats {_listed(repeated)}. Give each column its own name.")
    return [positions[0] for _, positions in found]


def find_features(
    sheet: Sheet,
    barred: set[int | None],
    kept: set[int],
    subjects: NDArray[np.str_],
    labels: NDArray[np.str_],
    target: NDArray[np.float64] | None,
) -> tuple[list[str], NDArray[np.float64], tuple[str, ...]]:
    """The features' names and values, and why other columns are left out."""
    ours = {name_key(name): name for name in OUR_FEATURES.read_text().split()}
    ours |= {
        m[0]: m.expand(r"\1_embedding_\2_\3") for name in sheet.header if (m := EMBEDDING.fullmatch(name_key(name)))
    }
    names = [ours.get(name_key(name), name) for name in sheet.header]  # so that the model can score interviews
    positions = [position for position in range(len(names)) if position not in barred]
    own = {position for position in positions if name_key(names[position]) in ours}
    doubts = {
        at: why
        for at in set(positions) - own - kept
        if (why := "the table has memvoice's own features" if own else doubt_from_text(names[at], sheet.column(at)))
    }
    positions = [position for position in positions if position not in doubts]
    if repeated := [name for name, count in Counter(names[at] for at in positions).items() if count > 1]:
        raise InputError(f"{sheet.source} repeats {_listed(repeated)}. Give each column its own name.")
    values = feature_values(sheet, positions)
    for column, why in ({} if own else doubts_from_values(values, subjects, labels, target)).items():
        if positions[column] not in kept:
            doubts[positions[column]] = why
    values = values[:, [position not in doubts for position in positions]]
    if np.isnan(values).all():
        raise InputError(f"{sheet.source} has no features. Add columns of numbers, each with a name.")
    return [names[position] for position in positions if position not in doubts], values, _notes(sheet, doubts)


def feature_values(sheet: Sheet, positions: list[int]) -> NDArray[np.float64]:
    """Sex counts 1 for F and 0 for M, as it does for an interview. A site's own numbers could mean either."""
    for at in positions:
        if name_key(sheet.header[at]) in describing.ALIASES["sex"]:
            codes = [{"F": "1", "M": "0", "": ""}.get(describing.tidy_sex(cell)) for cell in sheet.column(at)]
            if None in codes:
                raise InputError(
                    f"{sheet.place(codes.index(None), at)} is neither F nor M, so as a feature it could be taken for "
                    "the wrong one. Write F or M, or empty it; `edge cohort` maps a sheet's codes with `sex_codes=`."
                )
            rows = ((*row[:at], code or "", *row[at + 1 :]) for row, code in zip(sheet.rows, codes, strict=True))
            sheet = replace(sheet, rows=tuple(rows))
    return read_numbers(sheet, positions)


def _notes(sheet: Sheet, doubts: dict[int, str]) -> tuple[str, ...]:
    by_reason = defaultdict(list)
    for position, why in sorted(doubts.items()):
        by_reason[why].append(sheet.header[position] or position + 1)
    return tuple(f"Not used as a feature, because {why}: {_listed(names)}." for why, names in by_reason.items())


def _listed(names: Sequence[object]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"column{'s' if len(names) > 1 else ''} {', '.join(map(repr, names[:5]))}{more}"
