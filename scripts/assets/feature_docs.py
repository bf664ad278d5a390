"""Write docs/features.md and the list of names from the catalogue: python -m scripts.assets.feature_docs"""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from string import Template

from shared.features.catalogue import CATALOGUE, FAMILIES, NAMES
from shared.features.feature import STATISTICS, Feature
from shared.table.reading import OUR_FEATURES

TEMPLATE = Path(__file__).with_name("features_page.md")
PAGE = Path(__file__).parents[2] / "docs" / "features.md"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def _counts() -> str:
    def row(name: str, features: Sequence[Feature]) -> list[object]:
        beyond = sum(feature.beyond for feature in features)
        return [name, sum(feature.original for feature in features), len(features) - beyond, beyond]

    rows = [row(family.FEATURES[0].family, family.FEATURES) for family in FAMILIES]
    return _table(["family", "of the original 78", "of the paper's 324", "further"], [*rows, row("all", CATALOGUE)])


def _stem(feature: Feature) -> str:
    """The name without its statistic, for the features that come as several statistics of one measure."""
    is_summary = any(f": {statistic.word} over the " in feature.meaning for statistic in STATISTICS)
    return feature.name.rpartition("_")[0] if is_summary else feature.name


def _row(stem: str, features: Sequence[Feature]) -> list[str]:
    def shown(feature: Feature, text: str) -> str:
        return f"**`{text}`**" if feature.original else f"`{text}`"

    first = features[0]
    if len(features) == 1:
        return [shown(first, stem), first.unit, first.meaning]
    endings = " ".join(shown(feature, feature.name.removeprefix(stem)) for feature in features)
    return [f"`{stem}` + {endings}", first.unit, first.meaning.replace(": mean over", ", over")]


def page() -> str:
    sections: list[str] = []
    for family in FAMILIES:
        rows = [_row(stem, list(features)) for stem, features in groupby(family.FEATURES, _stem)]
        title = f"### {family.FEATURES[0].family} (version {family.VERSION})"
        sections += title, family.__doc__ or "", _table(["name", "unit", "meaning"], rows)
    return Template(TEMPLATE.read_text(encoding="utf-8")).substitute(counts=_counts(), families="\n\n".join(sections))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    OUR_FEATURES.write_text("".join(f"{name}\n" for name in NAMES), newline="\n")
