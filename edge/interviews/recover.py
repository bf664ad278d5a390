"""From the spool to the finished interview. A live interview and a recovered one take this same path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge.scoring.result import Result, read_result
from edge.site.settings import Settings, for_recipe
from edge.store.folder import RESULT
from edge.store.plan import MODEL, STREAM, Claim, read_plan
from edge.store.spool import Item, read_spool
from shared.interview import SAMPLE_RATE, Word
from shared.model_file import load_model

REPORT_EVERY_S = 0.5


@dataclass(frozen=True)
class Progress:
    """New words, or how much of the audio the pipeline has taken in."""

    words: Sequence[Word] = ()
    reached_s: float = 0.0


def preload(settings: Settings) -> None:
    # The recorder's own process imports this module too, and must stay free of the models' libraries.
    from edge.interviews import process

    process.preload(settings)


def finish(folder: Path, wait: Callable[[], None] | None, prompt: bool, report: Callable[[Progress], None]) -> Result:
    """Run the pipeline on the spool. `wait` is as for `read_spool`, and `prompt` asks for words without delay."""
    from edge.interviews.process import process

    plan = read_plan(folder)
    model = load_model(folder / MODEL, plan.model_name) if plan.model_name else None
    settings = for_recipe(None, model, plan.whisper, plan.diariser, speakers=plan.speakers)
    settings = replace(settings, script=plan.script, recipe=replace(settings.recipe, script=plan.script.identity))
    for scratch in folder.glob(".*.part"):  # of a run that was killed
        scratch.unlink()
    with closing(read_spool(folder / STREAM, wait)) as stream:  # Windows can't delete an open file
        return process(
            folder,
            _reporting(stream, report),
            plan.visit,
            settings,
            live=prompt,
            on_words=lambda words: report(Progress(words)),
            file_name=plan.file_name,
        ).result


def _reporting(stream: Iterable[Item], report: Callable[[Progress], None]) -> Iterator[Item]:
    reached_s = reported_s = 0.0
    for item in stream:
        yield item
        if isinstance(item, np.ndarray):
            reached_s += len(item) / SAMPLE_RATE
            if reached_s >= reported_s + REPORT_EVERY_S:
                reported_s = reached_s
                report(Progress(reached_s=reached_s))


def recover(folder: Path, report: Callable[[Progress], None] = lambda progress: None) -> Result | None:
    """Finish an interview that was cut short. One that ended before its first sound is removed, and gives None."""
    claim = Claim(folder)
    try:
        if (folder / RESULT).exists():
            return read_result(folder / RESULT)
        if (folder / STREAM).stat().st_size == 0:
            claim.delete()
            return None
        return finish(folder, None, False, report)
    finally:
        claim.release()
