"""The folder layouts of licensed dementia corpora. A new one is a function, and a line in `LAYOUTS`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from edge.batch.recording import Recording

TAUKADIAL_FILE = re.compile(r"(taukdial-\d+)-[123]", re.I)

Files = Sequence[Path]


@dataclass(frozen=True)
class Corpus:
    name: str
    recordings: tuple[Recording, ...]
    sheets: tuple[Path, ...] = ()
    labels: dict[Path, str] = field(default_factory=dict)  # of the recordings whose folder gives one
    test: frozenset[Path] = frozenset()  # the recordings that the organisers hold out
    aside: dict[str, list[Path]] = field(default_factory=dict)  # recordings that are no rows, by the reason
    synonyms: dict[str, str] = field(default_factory=dict)  # the test people's labels, as the others' are spelt

    @property
    def files(self) -> set[Path]:
        """All that it accounts for."""
        own = (path for each in self.recordings for path in (each.path, each.turns) if path)
        return {*own, *self.sheets, *(path for paths in self.aside.values() for path in paths)}


def find_corpora(media: Files, others: Files) -> list[Corpus]:
    """The corpora among all the files under one folder."""
    return [corpus for layout in LAYOUTS if (corpus := layout(media, others)).recordings]


def _inside(files: Files, folders: str) -> list[Path]:
    """Those whose nearest folders match a pattern, in any letter case."""
    pattern = re.compile(rf"(^|.*/)({folders})", re.I)
    return [file for file in files if pattern.fullmatch(file.parent.as_posix())]


def _named(files: Files, pattern: str) -> tuple[Path, ...]:
    return tuple(file for file in files if re.fullmatch(pattern, file.name, re.I))


def _by_stem(files: Files, folders: str, suffix: str) -> dict[str, Path]:
    return {file.stem: file for file in _inside(files, folders) if file.suffix.lower() == suffix}


def _process(media: Files, others: Files) -> Corpus:
    tasks = {"CTD": "cookie", "PFT": "letter", "SFT": "animals"}
    recordings = tuple(
        Recording(file, found[1], task=tasks[found[2].upper()], named_by="corpus")
        for file in media
        if (found := re.fullmatch(r"(process(?:-rec-|-test-|-2_rec__)\d+)__(CTD|PFT|SFT)", file.stem, re.I))
    )
    return Corpus(
        "PROCESS-2" if any("-2_" in each.subject for each in recordings) else "PROCESS",
        recordings,
        _named(others, r"(dem|meta)-info\.csv"),
        test=frozenset(each.path for each in recordings if "-test-" in each.subject.lower()),
    )


def _adress(media: Files, others: Files) -> Corpus:
    chats = _by_stem(others, "transcription(/c[cd])?", ".cha")
    train, test = (_inside(media, f"Full_wave_enhanced_audio{folder}") for folder in ("/c[cd]", ""))
    return Corpus(
        "ADReSS",
        tuple(
            Recording(file, file.stem, None, None, "cookie", chats.get(file.stem), chats.get(file.stem), None, "corpus")
            for file in train + test
        ),
        _named(others, r"(c[cd]_)?meta_data(_test)?\.txt"),
        {file: file.parent.name.lower() for file in train},
        frozenset(test),
        {"they are cuts of ADReSS's recordings": _inside(media, "Normalised_audio-chunks(/c[cd])?")},
        {"0": "cc", "1": "cd"},
    )


def _adresso(media: Files, others: Files) -> Corpus:
    progression = _inside(media, "progression/(train|test-dist)/audio(/[^/]+)?")
    turns = _by_stem(others, "segmentation(/ad|/cn)?", ".csv")
    train = _inside(media, "train/audio/(ad|cn)")
    test = [file for file in _inside(media, "test-dist/audio") if file not in progression]
    return Corpus(
        "ADReSSo",
        tuple(
            Recording(file, file.stem, task="cookie", turns=turns.get(file.stem), named_by="corpus")
            for file in train + test
        ),
        _named(others, r"adresso-(train|test)-mmse-scores\.csv"),
        {file: file.parent.name.lower() for file in train},
        frozenset(test),
        {"they belong to ADReSSo's other task": progression},
        {"control": "cn", "probablead": "ad"},
    )


def _taukadial(media: Files, others: Files) -> Corpus:
    recordings = tuple(
        Recording(file, found[1], task="picture", named_by="corpus")
        for file in media
        if (found := TAUKADIAL_FILE.fullmatch(file.stem))
    )
    test = _inside([each.path for each in recordings], "(taukadial[^/]*)?test")
    return Corpus("TAUKADIAL", recordings, _named(others, r"(test)?groundtruth\.csv"), test=frozenset(test))


def _pitt(media: Files, others: Files) -> Corpus:
    chats = _by_stem(others, "(control|dementia)/cookie", ".cha")
    numbered = [file for file in _inside(media, "(control|dementia)/[^/]+") if re.fullmatch(r"\d{3}-\d", file.stem)]
    cookie = _inside(numbered, "cookie")
    return Corpus(
        "Pitt",
        tuple(
            Recording(file, file.stem[:3], None, file.stem[4], "cookie", chat, chat, None, "corpus")
            for file in cookie
            for chat in [chats.get(file.stem)]
        ),
        labels={file: file.parents[1].name.capitalize() for file in cookie},
        aside={"only Pitt's picture task is one of ours": [file for file in numbered if file not in cookie]},
    )


LAYOUTS: tuple[Callable[[Files, Files], Corpus], ...] = (_process, _adress, _adresso, _taukadial, _pitt)
