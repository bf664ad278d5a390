"""Every feature, in the order of the columns of `features.csv`. Importing this loads no model and no word list.

The paper gives counts and no names, so its 324 are our reconstruction.
"""

from shared.features import embeddings
from shared.features.families import (
    acoustic,
    content,
    conversation,
    fluency,
    fluency_course,
    language,
    lexical,
    mfcc,
    timing,
    voice,
    word_vector,
)
from shared.features.feature import Feature

__all__ = ["BY_NAME", "CATALOGUE", "FAMILIES", "NAMES", "ORIGINAL", "PAPER", "VERSIONS", "Feature"]

FAMILIES = (
    conversation,
    acoustic,
    lexical,
    word_vector,
    fluency,
    mfcc,
    timing,
    language,
    fluency_course,
    content,
    voice,
)

CATALOGUE: tuple[Feature, ...] = tuple(feature for family in FAMILIES for feature in family.FEATURES)
VERSIONS: dict[str, int] = {family.FEATURES[0].family: family.VERSION for family in FAMILIES} | embeddings.VERSIONS

NAMES = tuple(feature.name for feature in CATALOGUE)
# With the embeddings, which no `features.csv` holds.
BY_NAME: dict[str, Feature | embeddings.Embedding] = {
    **dict(zip(NAMES, CATALOGUE, strict=True)),
    **embeddings.BY_COLUMN,
}
PAPER = tuple(feature.name for feature in CATALOGUE if not feature.beyond)
ORIGINAL = tuple(feature.name for feature in CATALOGUE if feature.original)
