"""Reads the database files of WordNet 3.0, as Debian's `wordnet-base` installs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")


@dataclass(frozen=True)
class Synset:
    topic: int  # the number of its lexicographer file, such as 5 for noun.animal
    lemmas: tuple[str, ...]  # with their capitals
    parents: tuple[str, ...]  # none for a single named thing, such as a racehorse


def _lines(name: str) -> list[str]:
    return (FOLDER / name).read_text(encoding="utf-8").splitlines()


def _rows(name: str) -> Iterator[list[str]]:
    return (line.split("|")[0].split() for line in _lines(name) if not line.startswith(" "))


def as_text(rows: list[list[str]], script: str) -> bytes:
    """Tab-separated rows, under the notice that must go with every copy."""
    notice = [line.split()[1:] for line in _lines("data.adv") if line.startswith(" ")]
    header = [f"# Made by scripts/assets/{script}.py from WordNet 3.0, whose licence follows."]
    header += [" ".join(["#", *words]) for words in notice]
    return "".join(f"{line}\n" for line in [*header, *map("\t".join, rows)]).encode()


def synsets(part: str) -> dict[str, Synset]:
    """The synsets of "noun", "verb", "adj" or "adv", by offset."""
    found = {}
    for row in _rows(f"data.{part}"):
        end = 4 + 2 * int(row[3], 16)
        parents = tuple(row[at + 1] for at in range(end, len(row)) if row[at] == "@")
        found[row[0]] = Synset(int(row[1]), tuple(lemma.split("(")[0] for lemma in row[4:end:2]), parents)
    return found


def senses(part: str) -> dict[str, list[str]]:
    """The synsets of each lower-case lemma, commonest first."""
    return {row[0]: row[-int(row[2]) :] for row in _rows(f"index.{part}")}


def irregular(part: str) -> dict[str, list[str]]:
    """The irregular inflections of each lemma."""
    found: dict[str, list[str]] = {}
    for form, *lemmas in _rows(f"{part}.exc"):
        for lemma in lemmas:
            found.setdefault(lemma, []).append(form)
    return found


def used() -> set[str]:
    """The lemmas that were met in WordNet's tagged texts."""
    return {key.split("%")[0] for key, _, _ in _rows("cntlist.rev")}
