"""Write docs/features.md and the list of names from the catalogue: python -m scripts.assets.feature_docs"""

import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from shared.features.catalogue import CATALOGUE, FAMILIES, NAMES
from shared.features.feature import Feature
from shared.table.features import OUR_FEATURES

TEMPLATE = Path(__file__).with_name("features_page.md")
PAGE = Path(__file__).parents[2] / "docs" / "features.md"

# What varies in a name, what stands for it, and the same for its meaning.
PATTERNS = (
    ("^(patient|companion)(?=_)", "ROLE", "patient|companion", "speaker"),
    ("^(animals|letter)(?=_)", "TASK", "animals|words for the letter", "items"),
    ("(?<=_)(mean|min|max|sd)$", "STAT", ": [a-z ]+ over .*", ""),
    (r"((?<=mfcc)[1-9]\d*|(?<=vector_)\d)", "N", r"(?<=coefficient )\d+|(?<=axis )\d", "N"),
    (r"\d+_\d+s$", "QUARTER", r"from \d+ to \d+ s", "in a quarter of the minute"),
)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    first, *rest = (f"| {' | '.join(map(str, row))} |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *rest])


def _counts() -> str:
    beyond = sum(feature.beyond for feature in CATALOGUE)
    return f"There are {len(CATALOGUE) - beyond} features for the paper's, and {beyond} beyond them."


def _rows(features: Sequence[Feature]) -> list[tuple[str, str, str]]:
    """A row for each feature, or for all those that differ only by the `PATTERNS`."""
    rows = [(feature.name, feature.unit, feature.meaning) for feature in features]
    for part, placeholder, said, wording in PATTERNS:
        general = [(re.sub(part, placeholder, name), unit, re.sub(said, wording, text)) for name, unit, text in rows]
        merged = (like if general.count(like) > 1 else row for row, like in zip(rows, general, strict=True))
        rows = list(dict.fromkeys(merged))
    return [(f"`{name}`", unit, meaning) for name, unit, meaning in rows]


def page() -> str:
    sections: list[str] = []
    for family in FAMILIES:
        title = f"### {family.FEATURES[0].family} ({len(family.FEATURES)} features, version {family.VERSION})"
        sections += title, family.__doc__ or "", _table(["name", "unit", "meaning"], _rows(family.FEATURES))
    return Template(TEMPLATE.read_text(encoding="utf-8")).substitute(counts=_counts(), families="\n\n".join(sections))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    OUR_FEATURES.write_text("".join(f"{name}\n" for name in NAMES), newline="\n")
