"""Talk about the task, which is neither right nor wrong."""

import re

from shared.language import word_lists
from shared.language.fluency.phrases import Token, around, word_set
from shared.language.tagger import lexicon

LINKS = word_set("a an the and or then also plus oh ah ooh well so okay ok right yes yeah no now hmm mm er um uh")
TALK = word_set("""
    i i'm i've i'd i'll me my we we've you you've your it it's its that that's this these those they they're them he she
    there there's what what's which who how why where when is are was were be been am do does did don't didn't doesn't
    have has had haven't can can't cannot could couldn't will won't would should must not
    might may shall of with to in on at for from
    about as if but because let let's think thinking know see say said saying mentioned done got get go going gone
    remember forget forgotten mean suppose like else more any some all other others another one ones already again
    twice just really very many much lots sorry dear god gosh goodness blank stuck hard difficult enough up out come
    comes mind time minute word words letter begin begins beginning start starts starting animal animals thing things
    name names sort sorts kind kinds type types course maybe wait hang next finished stop too here isn't thank thanks
    better
""")
RECALLING = word_set("said say mentioned done had already")
# Valid responses that are also the small change of talk, as in "that's probably all" and "things that fly".
TWO_FACED = word_set("probably perhaps possibly please pardon pretty people places place proper person plenty fly")
TWO_FACED |= word_set("kid kids steer lab ass bitch human")


def is_no_response(tokens: list[Token], at: int) -> bool:
    """A word broken off ("ele-"), or one that serves the talk around it."""
    token = tokens[at]
    return (
        token.word.text.strip().endswith("-")
        or (token.text in TWO_FACED and not TALK.isdisjoint(around(tokens, at, -1, 1)))
        or (token.text == "bear" and around(tokens, at, 1) in (["with"], ["in"]))
    )


def is_recalled(tokens: list[Token], at: int, length: int) -> bool:
    """Whether the speaker mentions a word ("I said dog", "dog, I've had that") and does not offer it again."""
    before = around(tokens, at, -3, -2, -1)
    while before and before[-1] in LINKS:
        before.pop()
    after = " ".join(token.text for token in tokens[at + length : at + length + 5])
    noticed = re.match(
        r"(no |oh )?(already|again|(i|i've|did i|have i) (already )?(said|say|had|done) (that|it))", after
    )
    return bool(noticed) or (bool(before) and before[-1] in TALK and not RECALLING.isdisjoint(before))


def is_aside(tokens: list[Token], at: int, letter: str | None) -> bool:
    """Whether a token that earns nothing is talk about the task, as against a wrong response."""
    text = tokens[at].text
    if text in TALK | LINKS or len(text) < 2 or is_no_response(tokens, at):
        return True
    if not TALK.isdisjoint(around(tokens, at, -2, -1, 1)):
        return True
    if letter:
        return False
    describes_next = any(after in word_lists.animals() for after in around(tokens, at, 1))
    return describes_next or not lexicon().get(text, "NN").startswith("NN")
