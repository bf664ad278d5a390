"""How many words of each part of speech a turn holds, for each speaker."""

from collections import Counter
from functools import partial

from shared.features.feature import STATISTICS, lowest, summaries
from shared.features.material import Material
from shared.interview import MEASURED_ROLES, Role
from shared.language.tagger import tag
from shared.language.text import sentences

VERSION = 1

# name: (meaning, Penn Treebank tags)
GROUPS = {
    "nouns": ("Nouns and names", "NN NNS NNP NNPS"),
    "verbs": ("Verbs, with auxiliaries and modals", "VB VBD VBG VBN VBP VBZ MD"),
    "adjectives": ("Adjectives", "JJ JJR JJS"),
    "adverbs": ("Adverbs and particles", "RB RBR RBS RP"),
    "pronouns": ("Pronouns", "PRP PRP$"),
    "determiners": ('Determiners ("the", "some")', "DT PDT"),
    "prepositions": ('Prepositions and linking words ("in", "because")', "IN TO"),
    "conjunctions": ('Conjunctions ("and", "but")', "CC"),
    "numbers": ("Numbers", "CD"),
    "wh_words": ('Wh-words ("who", "when")', "WDT WP WP$ WRB"),
    "interjections": ('Interjections ("oh", "yes"), fillers apart', "UH"),
    "existentials": ('Uses of "there is" and the like', "EX"),
}
_GROUP_OF = {penn: group for group, (_, tags) in GROUPS.items() for penn in tags.split()}


def tagged(material: Material, role: Role) -> list[list[tuple[str, str | None]]]:
    """The words of each turn of talk, with their groups."""
    return [
        [(word, _GROUP_OF.get(penn)) for sentence in sentences(turn.words) for word, penn in tag(sentence)]
        for turn in material.talk(role)
    ]


def tallies(material: Material, role: Role) -> list[Counter[str | None]]:
    return [Counter(group for _, group in turn) for turn in material.once(tagged, role)]


def content_words(material: Material) -> list[str]:
    """The patient's nouns, verbs, adjectives and adverbs."""
    content = ("nouns", "verbs", "adjectives", "adverbs")
    return [word for turn in material.once(tagged, "patient") for word, group in turn if group in content]


def _counts(group: str, material: Material, role: Role) -> list[int]:
    return [tally[group] for tally in material.once(tallies, role)]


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
