"""How many words of each part of speech a turn holds, for each speaker."""

from collections import Counter
from functools import partial

from shared.features.feature import STATISTICS, lowest, summaries
from shared.features.speech import Speech
from shared.interview import MEASURED_ROLES, Role
from shared.language.tagger import tag
from shared.language.text import sentences
from shared.language.word_classes import GROUP_OF, GROUPS

VERSION = 2


def tagged(speech: Speech, role: Role) -> list[list[tuple[str, str | None]]]:
    """The words of each turn of talk, with their groups."""
    return [
        [(word, GROUP_OF.get(penn)) for sentence in sentences(turn.words) for word, penn in tag(sentence)]
        for turn in speech.worded(role)
    ]


def tallies(speech: Speech, role: Role) -> list[Counter[str | None]]:
    return [Counter(group for _, group in turn) for turn in speech.once(tagged, role)]


def content_words(speech: Speech) -> list[str]:
    """The patient's nouns, verbs, adjectives and adverbs."""
    content = ("nouns", "verbs", "adjectives", "adverbs")
    return [word for turn in speech.once(tagged, "patient") for word, group in turn if group in content]


def _counts(group: str, speech: Speech, role: Role) -> list[int]:
    return [tally[group] for tally in speech.once(tallies, role)]


FEATURES = [
    feature
    for role in MEASURED_ROLES
    for group, (meaning, _) in GROUPS.items()
    for feature in summaries(
        "lexical",
        role,
        group,
        "words",
        f"{meaning} in a turn",
        partial(_counts, group),
        # Nobody says "there is" in every turn, so that minimum would always be zero.
        statistics=[statistic for statistic in STATISTICS if (group, statistic) != ("existentials", lowest)],
    )
]
