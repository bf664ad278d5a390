"""The parts of speech that are counted."""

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
GROUP_OF = {penn: group for group, (_, tags) in GROUPS.items() for penn in tags.split()}
