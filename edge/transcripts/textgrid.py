"""Praat TextGrids, read and written by Praat itself: one interval tier per speaker. ELAN opens and saves them too."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from edge.transcripts.passage import Media, Passage, checked
from edge.transcripts.tiers import Tiers
from shared.runtime.errors import InputError


def read(path: Path) -> list[Passage]:
    try:
        with warnings.catch_warnings(action="ignore"):
            grid = parselmouth.read(str(path))
    except (parselmouth.PraatError, UnicodeError):
        grid = None
    if not isinstance(grid, parselmouth.TextGrid):
        raise InputError(f"Praat can't read {path} as a TextGrid: it is cut short or damaged. Save it again.")
    passages, tiers = [], Tiers(path)
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if not call(grid, "Is interval tier", tier):
            continue
        name = call(grid, "Get tier name", tier).strip()
        for interval in range(1, call(grid, "Get number of intervals", tier) + 1):
            text = call(grid, "Get label of interval", tier, interval).strip()
            if text and (speaker := tiers.speaker(tier, name)):
                start_s = call(grid, "Get start time of interval", tier, interval)
                end_s = call(grid, "Get end time of interval", tier, interval)
                place = f"Interval {interval} of tier {tier} in {path}"
                passages.append(checked(Passage(speaker, start_s, end_s, text), place))
    return passages


def write(path: Path, passages: Sequence[Passage], media: Media) -> None:
    # Each role has a tier even if it never spoke, so that there is somewhere to move its words to.
    tiers = list(dict.fromkeys(["patient", "companion", "agent", *(passage.speaker for passage in passages)]))
    end_s = max([media.duration_s, 0.001, *(passage.end_s for passage in passages)])
    grid = call("Create TextGrid", 0, end_s, " ".join(tiers), "")
    boundaries = {speaker: {0.0, end_s} for speaker in tiers}
    for passage in passages:
        tier = tiers.index(passage.speaker) + 1
        for time_s in {passage.start_s, passage.end_s} - boundaries[passage.speaker]:
            call(grid, "Insert boundary", tier, time_s)
            boundaries[passage.speaker].add(time_s)
        interval = call(grid, "Get interval at time", tier, (passage.start_s + passage.end_s) / 2)
        call(grid, "Set interval text", tier, interval, passage.text)
    grid.save_as_text_file(str(path))
