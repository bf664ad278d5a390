"""Praat TextGrids, read and written by Praat itself: one interval tier per speaker. ELAN opens and saves them too."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from edge.transcripts.passage import Passage, checked
from shared.runtime.errors import InputError

_KIND_OF_TIER = re.compile(r"(^|[\s_@-]+)(words?|utterances?|speaker|transcript(ion)?|text)$", re.I)
_OTHER_TIER = re.compile(r"(.*[\s_@-])?(phones?|phonemes?|syllables?|notes?|comments?|tasks?|questions?)", re.I)


def read(path: Path) -> list[Passage]:
    try:
        with warnings.catch_warnings(action="ignore"):
            grid = parselmouth.read(str(path))
    except (parselmouth.PraatError, UnicodeError):
        grid = None
    if not isinstance(grid, parselmouth.TextGrid):
        raise InputError(f"Praat can't read {path} as a TextGrid: it is cut short or damaged. Save it again.")
    passages = []
    tiers: dict[str, int] = {}
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        name = call(grid, "Get tier name", tier).strip()
        if not call(grid, "Is interval tier", tier) or _OTHER_TIER.fullmatch(name):
            continue
        # With a file per speaker, the tier is often just "Speaker" and the file's name ends in who it is.
        speaker = _KIND_OF_TIER.sub("", name) or re.split(r"[\s_-]", path.stem)[-1]
        for interval in range(1, call(grid, "Get number of intervals", tier) + 1):
            if text := call(grid, "Get label of interval", tier, interval).strip():
                if tiers.setdefault(speaker.casefold(), tier) != tier:
                    raise InputError(
                        f"In {path}, tiers {tiers[speaker.casefold()]} and {tier} are one speaker's, so the words "
                        "would count twice. Remove the one that was not corrected, or name each after its speaker."
                    )
                start_s = call(grid, "Get start time of interval", tier, interval)
                end_s = call(grid, "Get end time of interval", tier, interval)
                place = f"Interval {interval} of tier {tier} in {path}"
                passages.append(checked(Passage(speaker, start_s, end_s, text), place))
    return passages


def write(path: Path, passages: Sequence[Passage], duration_s: float) -> None:
    # Each role has a tier even if it never spoke, so that there is somewhere to move its words to.
    tiers = list(dict.fromkeys(["patient", "companion", "agent", *(passage.speaker for passage in passages)]))
    end_s = max([duration_s, 0.001, *(passage.end_s for passage in passages)])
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
