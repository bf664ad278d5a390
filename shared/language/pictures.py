"""What there is to tell of a picture: its information units, and the words that tell each.

A unit is its wordings with commas between. "a + b" needs both in one sentence, and "/" offers a choice of words.
The lists are model-written. Cookie Theft's follows the usual people, places, things and actions.
"""

from collections.abc import Sequence
from functools import cache

from shared.language import word_lists
from shared.language.text import tokens_of

_WOMAN, _BOY = "woman/lady/mother/mum/mom/mummy/mommy/mama/wife/housewife", "boy/lad/son/brother"
_GIRL, _FALL = "girl/lass/daughter/sister", "fall/tip/topple/tilt/wobble/wobbly/unsteady/tumble/teeter/lean/slip"

UNITS = {
    "garden": (
        *(_WOMAN, _BOY, _GIRL, "man/father/dad/husband/grandad/granddad/grandfather/grandpa/gentleman/chap/fellow"),
        *("dog/puppy", "cat/kitten", "bird/bluebird", "garden/yard/backyard/lawn", "fence", "tree", "apple/fruit"),
        *("kite", "ladder/stepladder, step ladder", "laundry/clothes/shirt/trousers/jeans, the washing, her washing"),
        *("line/clothesline", "sock/stocking", "basket", "barbecue/barbeque/bbq/grill", "sausage/banger, hot dog"),
        *("deckchair/chair/lounger", "book/newspaper/paper", "flower/plant/flowerpot/pot", "watering can", "ball"),
        *("sun/sunny/sunshine", "cloud/cloudy", "rain/rainy/shower", "wind/windy/breeze/breezy/gust"),
        "hang/peg, put/bring/take + washing/laundry/clothes",
        "blow/fly + sock/stocking/away/off",
        "reach/climb, get/rescue/fetch/retrieve + kite",
        "stuck/caught/tangled + kite/tree",
        f"{_FALL} + {_BOY}/ladder/stepladder/he",
        "steal/pinch/nick/snatch, run/take/got + sausage/banger",
        "asleep/sleep/snore/doze/nap/snooze",
        "burn/smoke/flame/fire",
        f"water + {_GIRL}/flower/plant/pot",
        "overflow/spill/puddle",
        "watch/stalk/eye/stare/after + bird",
        "fall/drop + apple/fruit",
    ),
    "cookie-theft": (
        *(_WOMAN, _BOY, _GIRL, "kitchen", "outside/garden/yard/lawn/path/driveway/tree/bush/shrub/grass"),
        *("cookie/biscuit", "jar/tin", "stool/footstool", "sink/basin", "plate", "dish/cup/saucer/crockery"),
        *("cloth/dishcloth/towel/rag", "water", "window", "cupboard/cabinet/shelf", "curtain/drape"),
        *("tap/faucet", "floor", "counter/countertop/worktop"),
        "steal/pinch/nick/raid, take/get/reach/grab/sneak + cookie/biscuit/jar",
        f"{_FALL} + {_BOY}/stool/he/over/off",
        "dry/wash/wipe, doing + dish",
        "overflow/spill/flood/puddle, run/pour/splash + water/over/sink/tap/faucet",
        f"ask/want/laugh/giggle/shush/finger/hand/reach/wait + {_GIRL}",
        "oblivious/unaware/unconcerned/daydream/distracted/ignore, not/isn't/doesn't/hasn't + notice/attention/aware",
    ),
}
# Things that belong to one of these pictures and to few others. Two of them give it away.
_SIGNS = {
    "garden": ("kite", "ladder", "barbecue/barbeque/grill", "sausage", "sock", "washing + line", "deckchair", "apple"),
    "cookie-theft": ("cookie/biscuit", "stool", "sink", "jar", "dish/plate", "overflow", "kitchen"),
}
_FEWEST_SIGNS = 2


def _forms(token: str) -> set[str | None]:
    """Any inflection will do, so "stole" tells "steal"."""
    bare = token.removesuffix("'s")
    return {bare, word_lists.roots().get(bare)}


@cache
def _phrase(wording: str) -> list[set[str]]:
    return [set(tokens_of(choices)) for choices in wording.replace("-", " ").split()]


def _is_in(phrase: Sequence[set[str]], forms: Sequence[set[str | None]]) -> bool:
    return any(
        all(form & choices for form, choices in zip(forms[at:], phrase, strict=False))
        for at in range(len(forms) - len(phrase) + 1 if phrase else 0)
    )


def told(units: Sequence[str], sentences: Sequence[Sequence[str]]) -> int:
    """How many of the units the sentences tell. Each counts once."""
    forms = [list(map(_forms, sentence)) for sentence in sentences]
    return sum(
        any(
            all(_is_in(_phrase(part), said) for part in wording.split("+"))
            for wording in unit.split(",")
            for said in forms
        )
        for unit in units
    )


def recognised(sentences: Sequence[Sequence[str]]) -> str | None:
    """Which of the built-in pictures a description is of, if it is plain."""
    signs = {picture: told(units, sentences) for picture, units in _SIGNS.items()}
    best = max(signs, key=signs.__getitem__)
    return best if signs[best] >= _FEWEST_SIGNS else None
