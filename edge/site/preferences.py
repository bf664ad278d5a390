"""The site's own settings: the case mix that it sees, and whether scores are hidden from its staff."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec
from filelock import FileLock

from shared.runtime.errors import InputError
from shared.runtime.storage import home, private_folder, read_record, write_record

FORMAT_VERSION = 1
FILE_NAME = "site.json"

Share = Annotated[float, msgspec.Meta(gt=0, le=1)]

_ENTRY = re.compile(r"\s*([^=:,;\s][^=:,;]*?)\s*[=:]\s*(\d+(?:[.,]\d+)?|\.\d+)\s*(%?)(?:\s*[,;]|\s+|$)")
_EXAMPLE = 'Write it like "FMD=30, HC=10, MCI=25, ND=35".'


@dataclass(frozen=True)
class Site:
    """`case_mix` is each class's share of the people who come. None leaves each model its own."""

    case_mix: dict[str, Share] | None = None
    hide_scores: bool = False
    format_version: int = FORMAT_VERSION

    def mix_for(self, classes: Sequence[str]) -> dict[str, float] | None:
        """The case mix under these classes' names, or None unless it names exactly those, in any letter case."""
        mix = {name.casefold(): share for name, share in (self.case_mix or {}).items()}
        fits = sorted(name.casefold() for name in classes) == sorted(mix)
        return {name: mix[name.casefold()] for name in classes} if fits else None


def read_site() -> Site:
    path = home() / FILE_NAME
    if not path.exists():
        return Site()
    try:
        return read_record(path, Site, FORMAT_VERSION)
    except InputError as error:
        raise InputError(f"{error} Or delete it, and set the site up again with `edge site`.") from None


def change_site(**changes: Any) -> Site:
    """Change some fields of `Site`, and keep the others."""
    with FileLock(private_folder(home()) / f".{FILE_NAME}.lock"):
        site = replace(read_site(), **changes)
        write_record(home() / FILE_NAME, site)
    return site


def parse_case_mix(text: str) -> dict[str, float]:
    """Shares that add up to 1, from `CLASS=NUMBER` pairs. The numbers may be counts, percentages or shares."""
    entries = _ENTRY.findall(text)
    if _ENTRY.sub("", text).strip() or len(entries) < 2:
        raise InputError(f"The case mix must give two or more classes, each with a number above zero. {_EXAMPLE}")
    amounts: dict[str, float] = {}
    for name, number, _ in entries:
        if name.casefold() in map(str.casefold, amounts):
            raise InputError(f"The case mix names {name} twice. Give each class once.")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
            raise InputError(f"In the case mix, {name}={number} can be read in two ways. Write it without the comma.")
        amounts[name] = float(number.replace(",", "."))
        if not 0 < amounts[name] < 1e9:
            raise InputError(f"In the case mix, {name} needs a number above zero and below a billion. {_EXAMPLE}")
    total = math.fsum(amounts.values())
    if any(percent for _, _, percent in entries) and abs(total - 100) > len(entries) / 2:
        raise InputError(f"The percentages in the case mix add up to {total:g}. Make them add up to 100.")
    return {name: amount / total for name, amount in amounts.items()}


def percent(share: float) -> str:
    """A whole percentage that never claims certainty."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{max(share, 0.01):.0%}"


def describe_shares(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {percent(share)}" for name, share in shares.items())


def describe_site(site: Site, classes: Sequence[str] | None) -> str:
    """The settings in words. `classes` are those of the default model, if there is one."""
    mix = describe_shares(site.case_mix) if site.case_mix else "not set, so each model assumes its own"
    if site.case_mix and classes and not site.mix_for(classes):
        mix += f" (NOT USED by the default model, whose classes are {', '.join(classes)})"
    return f"Case mix: {mix}\nScores: {'hidden' if site.hide_scores else 'shown'}"
