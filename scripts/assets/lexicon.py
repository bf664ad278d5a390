"""Build the tagger's lexicon from the one that TextBlob bundles: python -m scripts.assets.lexicon

Importing TextBlob takes seconds, and the tagger needs only each word's commonest tag.
"""

import gzip
from importlib.resources import files
from itertools import groupby

from textblob.en import lexicon

from shared.language.text import tokens_of
from shared.language.word_lists import LEXICON


def can_be_looked_up(word: str) -> bool:
    """The tagger asks for tokens and the halves of contractions, in lower case or with a capital."""
    return word in (word.lower(), word.title()) and tokens_of(word) == [word.lower().removeprefix("'")]


def main() -> None:
    source = (files("textblob.en") / "en-lexicon.txt").read_text(encoding="utf-8").splitlines()
    header = ["# Made by scripts/assets/lexicon.py from TextBlob's en-lexicon.txt, whose notice follows."]
    header += [f"# {line.removeprefix(';;;').strip()}".strip() for line in source if line.startswith(";;;")]
    tagged = sorted((tag, word) for word, tag in lexicon.items() if can_be_looked_up(word))
    rows = ["\t".join([tag, *(word for _, word in pairs)]) for tag, pairs in groupby(tagged, lambda pair: pair[0])]
    LEXICON.write_bytes(gzip.compress("".join(f"{line}\n" for line in header + rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
