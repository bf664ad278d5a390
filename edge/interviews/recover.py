"""An interview that is recorded: into its spool, and from there to its result, live or after a crash alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge.scoring.result import Result, read_result
from edge.site.settings import Settings, for_recipe
from edge.store.folder import RESULT, SPOOL, new_folder
from edge.store.journal import settle
from edge.store.plan import MODEL, PLAN, STREAM, Claim, Plan, read_plan
from edge.store.source import Source
from edge.store.spool import Item, Spool, read_spool
from edge.store.subjects import folders_of
from shared.interview import SAMPLE_RATE, Visit, Word
from shared.interview.edits import Guidance
from shared.interview.recipe import BUILT_IN_VOICES
from shared.model_file import load_model
from shared.runtime.storage import private_folder, write_file, write_record

REPORT_EVERY_S = 0.5


@dataclass(frozen=True)
class Progress:
    """New words, or how much of the audio the pipeline has taken in."""

    words: Sequence[Word] = ()
    reached_s: float = 0.0


def begin(out: Path, name: str, visit: Visit, settings: Settings, file_name: str | None = None) -> tuple[Claim, Spool]:
    """A new folder, ready to be recorded into."""
    folder, model, recipe = new_folder(out, name), settings.model, settings.recipe
    plan = Plan(
        visit,
        settings.script,
        recipe.whisper,
        settings.diariser,
        settings.speakers,
        model.name if model else None,
        file_name,
        recipe.voice_model,
    )
    private_folder(folder / SPOOL)
    claim = Claim(folder)
    try:
        if model:
            write_file(folder / MODEL, model.content)
        (folder / STREAM).touch(mode=0o600)
        write_record(folder / PLAN, plan)
    except BaseException:
        claim.delete()
        raise
    return claim, Spool(folder / STREAM)


def preload(settings: Settings) -> None:
    # The recorder's own process imports this module too, and must stay free of the models' libraries.
    from edge.interviews import hearing

    hearing.preload(settings)


def finish(folder: Path, wait: Callable[[], None] | None, prompt: bool, report: Callable[[Progress], None]) -> Result:
    """Run the pipeline on the spool. `wait` is as for `read_spool`, and `prompt` asks for words without delay."""
    from edge.interviews.create import fill
    from edge.interviews.hearing import with_script
    from edge.interviews.visits import bring_in_step

    plan = read_plan(folder)
    model = load_model(folder / MODEL, plan.model_name) if plan.model_name else None
    settings = for_recipe(None, model, plan.whisper, plan.diariser, speakers=plan.speakers, voice_model=BUILT_IN_VOICES)
    settings = with_script(
        replace(settings, recipe=replace(settings.recipe, voice_model=plan.voice_model)), plan.script
    )
    source = Source(path=plan.file_name, hints=Guidance(speakers=plan.speakers))
    for scratch in folder.glob(".*.part"):  # of a run that was killed
        scratch.unlink()
    with closing(read_spool(folder / STREAM, wait)) as spooled:  # Windows can't delete an open file
        stream = _reporting(spooled, report)
        fill(folder, stream, plan.visit, settings, source, lambda words: report(Progress(words)), live=prompt)
    if folders_of(folder.parent, {plan.visit.subject}) != [folder]:  # a first visit's report is right as it is
        bring_in_step(folder.parent, {plan.visit.subject})
    return read_result(folder / RESULT)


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
        settle(folder)
        if (folder / RESULT).exists():
            return read_result(folder / RESULT)
        if (folder / STREAM).stat().st_size == 0:
            claim.delete()
            return None
        return finish(folder, None, False, report)
    finally:
        claim.release()
