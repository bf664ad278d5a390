"""The transcript formats, by file suffix. A new one is a module with `read` or `write`, and a line here."""

import filecmp
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from edge.transcripts import chat, rttm, textgrid, tsv, vtt
from edge.transcripts.passage import NAMELESS, Media, Passage, passages_of, spoken_words
from shared.interview import Interview, rounded
from shared.runtime.errors import InputError
from shared.runtime.storage import replacing

MAX_BYTES = 10_000_000  # four hours of talk, word by word, take about 5 MB as a TextGrid
MAX_PASSAGE_WORDS = 5000

READERS: dict[str, Callable[[Path], list[Passage]]] = {
    ".textgrid": textgrid.read,
    ".cha": chat.read,
    ".rttm": rttm.read,
    ".vtt": vtt.read,
    **dict.fromkeys((".tsv", ".csv", ".txt", ".xlsx"), tsv.read),
}
WRITERS: dict[str, Callable[[Path, Sequence[Passage], Media], None]] = {
    ".textgrid": textgrid.write,
    ".cha": chat.write,
    ".tsv": tsv.write,
    ".vtt": vtt.write,
}


def read_turns(*paths: Path) -> list[Passage]:
    """Who spoke when, in order of time, from one file or a file per speaker."""
    if passages := [passage for passage in _read(paths) if passage.speaker != NAMELESS]:
        return passages
    raise InputError(f"{paths[0]} does not say who speaks. If it holds the words, give it as `transcript=`.")


def _read(paths: Sequence[Path]) -> list[Passage]:
    passages = []
    spellings: dict[str, str] = {}
    for path in paths:
        if not path.is_file():
            raise InputError(f"There is no file {path}. Check the path.")
        if path.suffix.lower() not in READERS:
            raise InputError(f"{path} is not a kind of transcript that can be read. Use {', '.join(READERS)}.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a transcript. Check the path.")
        found = READERS[path.suffix.lower()](path)
        if not found:
            raise InputError(f"{path} holds no timed speech. Check that it is the right file.")
        for passage in found:
            speaker = spellings.setdefault(unicodedata.normalize("NFKC", passage.speaker).casefold(), passage.speaker)
            passages.append(
                replace(passage, speaker=speaker, start_s=rounded(passage.start_s), end_s=rounded(passage.end_s))
            )
    return sorted(dict.fromkeys(passages), key=lambda passage: passage.start_s)


def read_transcript(*paths: Path) -> list[Passage]:
    """Who said what and when. Passages that hold only noises are left out."""
    passages = [passage for passage in _read(paths) if spoken_words(passage.text)]
    if not passages:
        raise InputError(f"{paths[0]} holds no words. If it only says who spoke when, give it as `rttm=`.")
    if any(len(passage.text.split()) > MAX_PASSAGE_WORDS for passage in passages):
        raise InputError(f"{paths[0]} has a passage of over {MAX_PASSAGE_WORDS:,} words. Split it, and time each part.")
    return passages


def write_transcript(path: Path, interview: Interview) -> None:
    """Write in the format that the suffix names. A file that differs is never replaced: it may hold corrections."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path.name} names no format that can be written. End it in .TextGrid, .cha, .tsv or .vtt.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another.")
    with creating(path, "may hold corrections") as scratch:
        WRITERS[path.suffix.lower()](scratch, passages_of(interview.words), Media(path.stem, interview.duration_s))


@contextmanager
def creating(path: Path, worth: str) -> Iterator[Path]:
    """Yield a scratch file that becomes `path`, unless another file is there. `worth` says why that one is kept."""
    with replacing(path) as scratch:
        yield scratch
        if path.exists() and (path.is_dir() or not filecmp.cmp(path, scratch, shallow=False)):
            raise InputError(f"{path} already exists and {worth}. Move it, or choose another `out=`.")
