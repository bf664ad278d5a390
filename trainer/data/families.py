"""Choosing features by family, task, name or pattern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from shared.features.catalogue import BY_NAME
from shared.features.embeddings import BY_COLUMN, meant_by
from shared.runtime.errors import InputError
from shared.table import Table

WILDCARDS = "*?"


def groups_of(features: Iterable[str]) -> dict[str, list[str]]:
    """Our features by family and by task. Others' are a family where their names differ only in a last number."""
    groups = defaultdict(list)
    for name in features:
        if feature := BY_NAME.get(name):
            for group in (feature.family, *(f"{task}_task" for task in feature.tasks)):
                groups[group].append(name)
        else:
            groups[re.sub(r"(?<=\D)[\W_]*\d+$", "", name).rstrip("_ ") or name].append(name)
    return dict(sorted(groups.items(), key=lambda group: (group[0].endswith("_task"), group[0])))


def names_a_group(text: str) -> bool:
    """Whether it is a pattern, or one of our families or tasks, and so need not be a column's name."""
    return any(mark in text for mark in WILDCARDS) or _key(text) in groups_of(BY_NAME)


def choose_features(table: Table, features: Sequence[str] = (), ignore: Sequence[str] = ()) -> Table:
    """The table with only the `features`, by default all but the embeddings, less those to `ignore`."""
    kept = _matching(table, features, "features") if features else set(table.features) - BY_COLUMN.keys()
    kept -= _matching(table, ignore, "ignore")
    if not kept:
        raise InputError("That leaves no feature to learn from. Name fewer with `ignore=`, or more with `features=`.")
    columns = [at for at, name in enumerate(table.features) if name in kept]
    return replace(table, features=tuple(table.features[at] for at in columns), values=table.values[:, columns])


def _matching(table: Table, asked: Sequence[str], parameter: str) -> set[str]:
    groups = {_key(group): members for group, members in groups_of(table.features).items()}
    found: set[str] = set()
    for text in asked:
        if parameter == "ignore" and text in table.descriptions:
            continue  # a column called "language" is meant, and not our family of that name
        pattern = _key(text).replace("[", "[[]")
        own = {*groups.get(_key(text), ()), *(name for name in table.features if fnmatchcase(_key(name), pattern))}
        own = _with_embeddings(table, text, own) if parameter == "features" else own
        # What is to be ignored may be no feature in the first place.
        if not own and not (parameter == "ignore" and any(fnmatchcase(_key(n), pattern) for n in table.descriptions)):
            listed = ", ".join(list(groups)[:20]) + (", ..." if len(groups) > 20 else "")
            raise InputError(
                f"No feature matches `{parameter}={text}`. "
                f"Give a column, a pattern such as 'patient_*', or one of: {listed}."
            )
        found |= own
    return found


def _with_embeddings(table: Table, text: str, matched: set[str]) -> set[str]:
    """They are thousands of columns, so a task or a loose pattern does not bring them in: they must be named."""
    if not (families := meant_by(text)):
        return matched if "embedding" in text.lower() else matched - BY_COLUMN.keys()
    if not (found := {name for name in table.features if name in BY_COLUMN and BY_COLUMN[name].family in families}):
        raise InputError(f"The table lacks those embeddings. Build it again with `edge cohort` and `features={text}`.")
    return found


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())
