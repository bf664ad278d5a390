"""Names that are on their way to `create`, `hearing` and `revise`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from edge.interviews import hearing
from edge.interviews.create import fill
from edge.interviews.hearing import preload
from edge.scoring.stored import StoredInterview as Outcome
from edge.site.settings import Settings
from edge.speech.listening import OnWords, Stream
from edge.store.source import Source
from shared.interview import Interview, Role, Visit, read_interview
from shared.interview.edits import Guidance, Passage

__all__ = ["Outcome", "preload", "process", "remeasure", "replay"]


def process(
    folder: Path,
    stream: Stream,
    visit: Visit,
    settings: Settings,
    *,
    live: bool = False,
    on_words: OnWords | None = None,
    segments: Iterable[tuple[float, float, str]] | None = None,
    file_name: str | None = None,
    roles: Sequence[Role] | None = None,
) -> Outcome:
    turns = tuple(Passage(voice, start, end) for start, end, voice in segments) if segments else None
    source = Source(path=file_name, hints=Guidance(roles=tuple(roles) if roles else None, turns=turns))
    return fill(folder, stream, visit, settings, source, on_words, live=live)


def remeasure(folder: Path, interview: Interview, model: None) -> Outcome:
    from edge.interviews.revise import mend
    from shared.runtime.storage import write_record

    write_record(folder / "interview.json", interview)
    (folder / "features.csv").unlink()
    return mend(folder).stored


def replay(folder: Path) -> Stream:
    return hearing.replay(folder, read_interview(folder / "interview.json"))
