"""Simulate the demo cohort and the sample interview. Needs piper-tts.

python -m scripts.simulator [STAGE...] [--again] [--first N]
"""

from enum import StrEnum
from typing import Annotated

import typer

from edge.interviews.hearing import preload
from edge.site.settings import for_recipe
from scripts.simulator import checking, people, shipping, stages
from shared.interview.recipe import BUILT_IN_VOICES
from shared.runtime.command import say

WHISPER = "base.en"


class Stage(StrEnum):
    synthesis = "synthesis"
    pipeline = "pipeline"
    features = "features"
    check = "check"
    ship = "ship"


def main(
    chosen: Annotated[
        list[Stage] | None, typer.Argument(metavar="[STAGE]...", help=f"{', '.join(Stage)}. Default: all but features.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Redo what the cache already holds.")] = False,
    first: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N people.")] = None,
) -> None:
    """Simulate the demo cohort and the sample interview."""
    chosen = chosen or [stage for stage in Stage if stage != Stage.features]
    cohort = people.cohort()[:first]
    if Stage.synthesis in chosen:
        for person in (people.sample(), *cohort):
            say(f"Synthesis: {person.visit.subject}")
            stages.synthesise(person, again=again)
    if Stage.features in chosen:
        for person in filter(stages.is_processed, cohort):
            say(f"Features: {person.visit.subject}")
            stages.measure_again(person)
    if Stage.pipeline in chosen:
        settings = for_recipe(None, whisper=WHISPER, voice_model=BUILT_IN_VOICES)  # so that it runs anywhere
        preload(settings)
        for person in cohort:
            say(f"Pipeline: {person.visit.subject}")
            stages.run_pipeline(person, settings, again=again)
    if Stage.check in chosen:
        print(checking.table(cohort))
    if Stage.ship in chosen:
        shipping.write_cohort(people.cohort())
        shipping.write_sample(people.sample())
        shipping.write_model()


if __name__ == "__main__":
    typer.run(main)
