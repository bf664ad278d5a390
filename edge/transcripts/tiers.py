"""Whose speech a tier of Praat or ELAN holds."""

import re
from pathlib import Path

from shared.language.speaker_names import OTHER_TIER, SPEECH_TIER, role_named
from shared.runtime.errors import InputError


class Tiers:
    """Ask it only about tiers that hold text."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first: dict[str, object] = {}

    def speaker(self, tier: object, name: str, participant: str = "") -> str | None:
        """None for phones, notes and the like. `tier` tells this one from another of the same name."""
        if OTHER_TIER.fullmatch(name):
            return None
        named = SPEECH_TIER.sub("", name)
        # With a file per speaker, the tier is often just "Speaker" and the file's name ends in who it is.
        speaker = named if role_named(named) else participant or named or re.split(r"[\s_-]", self._path.stem)[-1]
        if (first := self._first.setdefault(speaker.casefold(), tier)) != tier:
            raise InputError(
                f"In {self._path}, tiers {first} and {tier} are one speaker's, so the words would count twice. "
                "Remove the one that was not corrected, or name each after its speaker."
            )
        return speaker
