"""The interviews that a folder already holds, and which of them a recording is."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edge.batch.find import is_saved
from edge.batch.names import readings
from edge.batch.namesakes import refusals
from edge.batch.recording import Recording, from_name, readable, was_guessed
from edge.interviews.history import History
from edge.interviews.recoding import Naming
from edge.store import folder as files
from edge.store.source import Source, read_source
from shared.runtime.errors import InputError
from shared.runtime.storage import digest


class Known:
    def __init__(self, out: Path) -> None:
        self.sources: dict[Path, Source] = {}
        self._by_path: dict[str | None, list[Source]] = defaultdict(list)
        for folder in files.finished(out):
            with suppress(InputError):
                self.sources[folder] = source = read_source(folder)
                self._by_path[source.path].append(source)
        self._by_key = {source.key: folder for folder, source in self.sources.items()}

    def find(self, recording: Recording) -> tuple[str, Path | None]:
        """A recording's key, from its content and name, and its interview if it has one.

        A key holds the code that was guessed when it was made, so each code that the name may have given is tried.
        """
        path, codes = recording.path, [recording.subject]
        if is_saved(path):
            content = [digest(path / files.AUDIO), digest(path / files.INTERVIEW)]
        else:
            content = [digest(path)]
            codes = [from_name(path).subject, *codes, *(name.code for name in readings(path.stem) if name.code)]
            codes += [source.subject for source in self._by_path[readable(path)] if source.subject]
        keys = [hashlib.sha256(repr([*content, path.stem, code]).encode()).hexdigest() for code in codes]
        return next(((key, self._by_key[key]) for key in keys if key in self._by_key), (keys[0], None))

    def namesakes(self, new: Sequence[Recording], recognised: Sequence[tuple[Recording, Path]]) -> dict[Recording, str]:
        """The refusals among recordings that have no interview yet. The `recognised` ones have, and may have moved."""
        sources = [(source, source.file) for source in self.sources.values() if source.has_place]
        sources += [(self.sources[folder], each.path) for each, folder in recognised if folder in self.sources]
        held = [(source.subject, path) for source, path in sources if source.subject]
        held += [(each.subject, each.path) for each in new if each.named_by == "corpus"]
        guessed = {_as_recorded(each): each for each in new if each.named_by in ("name", "sheet")}
        refused = {guessed[each]: why for each, why in refusals(list(guessed), held).items()}
        return refused | refusals([each for each in new if each.named_by == "user"])  # copies from two stores


def _as_recorded(recording: Recording) -> Recording:
    source = read_source(recording.path) if is_saved(recording.path) else Source()
    return replace(recording, path=source.file) if source.path else recording


def naming(recording: Recording, history: History | None) -> Naming | None:
    """What is new about a stored interview's recording. A person's word stands, and so does a guess against a guess."""
    if history is None:
        return None
    source, visit = history.source, history.heard.visit
    moved = source.path and not is_saved(recording.path) and not Path(source.path).exists()
    path = readable(recording.path) if moved else source.path
    if recording.named_by in ("sheet", "corpus") and was_guessed(source, visit.subject):
        certain = recording.named_by == "corpus"
        return Naming(path, recording.subject, recording.date, recording.visit, recording.part, certain)
    return Naming(path, visit.subject, visit.date, source.visit, source.part, source.named_by_user) if moved else None
