"""Which sentences are about someone in the room, as when a companion tells of the patient.

"She rings me" after "my daughter" is about the daughter. "He left the gas on", out of the blue, needs no name because
he is sitting there. So it is with "you lost your keys", "Mum gets lost", and anyone who is called by name in the talk.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from shared.language.role_cues import is_asking, plain, says_you
from shared.language.tasks import INSTRUCTIONS

_MEN = "husband|son|grandson|brother|father|dad|uncle|nephew|man|boy|lad|chap|fellow|gentleman|headmaster|king|mr"
_WOMEN = "wife|daughter|granddaughter|sister|mother|mum|mom|aunt|niece|woman|girl|lady|headmistress|queen|mrs"
_EITHER = (
    "friend|neighbou?r|partner|doctor|nurse|carer|teacher|boss|manager|minister|president|child|kid|baby|one|"
    "eldest|oldest|youngest|somebody|someone|person|cousin|dog|cat"
)
_PRONOUNS = {
    "he": (re.compile(r"\b(?:he|him|his|himself)\b"), re.compile(rf"\b(?:{_MEN}|{_EITHER})\b")),
    "she": (re.compile(r"\b(?:she|her|herself)\b"), re.compile(rf"\b(?:{_WOMEN}|{_EITHER})\b")),
}
_NAME = re.compile(r"(?<=\w )(?<!\b(?:in|on|at|to) )(?<!since )(?!\w+day\b)[A-Z][a-z]+")
_CALLED = re.compile(r", ((?!I\b)[A-Z][a-z]+)\?|^(Mum|Mom|Dad), ")
_PARENT = re.compile(r"(?<!my )\b(?:mum|mom|dad)(?:'s been| (?:has|is|does|keeps|gets|forgets|can't|won't))(?:n't)?\b")
_OF_SELF = re.compile(r"\bi\b(?! think)")
_SCENE = re.compile(
    r"\b(?:he|she|boy|girl|mother|woman|lady)(?:'s| is)(?: not| just)? "
    r"(?!getting|forgetting|losing|struggling|having|being|\w*thing)\w+ing\b"
)


def of_someone_present(sentences: Sequence[str], prompted: Iterable[bool]) -> Iterator[bool]:
    """For each sentence of a talk, whoever says it. `prompted` marks those that follow a question which is not given.

    A new question forgets who has been named. The people in a picture need no names either, so nothing counts there.
    """
    named, in_picture = set[str](), False
    called = {name for each in sentences if says_you(each) for found in _CALLED.findall(each) for name in found if name}
    for sentence, is_prompted in zip(sentences, prompted, strict=True):
        text, asks, to_listener = plain(sentence), is_asking(sentence), says_you(sentence)
        used = {key: pronoun.search(text) for key, (pronoun, _) in _PRONOUNS.items()}
        is_new_topic = asks and to_listener and not any(used.values())
        if is_new_topic or is_prompted:
            named.clear()
        if _SCENE.search(text) or INSTRUCTIONS["picture"].search(text):
            in_picture = True
        elif is_new_topic and "your" in text:
            in_picture = False
        is_present = to_listener and not asks and not _OF_SELF.search(text)
        is_present |= not asks and bool(_PARENT.search(text) or called & set(re.findall(r"\w+(?=[ '])", sentence)))
        for key, (_, noun) in _PRONOUNS.items():
            pronoun, mention = used[key], noun.search(text) or _NAME.search(sentence)
            if pronoun and key not in named and not (mention and mention.start() < pronoun.start()):
                is_present = True
            elif mention:
                named.add(key)
        yield is_present and not in_picture
