"""CHAT, the format of CLAN and TalkBank, through PyLangAcq."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pylangacq

from edge.transcripts.passage import Media, Passage, checked, spoken_words
from shared.interview import UNINTELLIGIBLE
from shared.language.fillers import CONTINUERS, is_filler
from shared.language.speaker_names import role_named
from shared.runtime.errors import InputError
from shared.runtime.text import read_text

PARTICIPANTS = {
    "patient": ("PAR", "Participant"),
    "companion": ("COM", "Relative"),
    "agent": ("INV", "Investigator"),
    "other": ("OTH", "Unidentified"),
}
UNTIMED_WORD_S = 0.3
MAX_SPELT_OUT = 100_000  # characters in an utterance, once the library has written out each "[x 3]"

_BULLET = re.compile(r'\x15(?:%\w+:"[^"]*"_)?(\d{1,12})_(\d{1,12})\x15')
_REPEATED = re.compile(r"\[x\s*\+?(\d+)\s*\]")
_INTERJECTION = re.compile(r"&\*\w+:\S+")  # another speaker's "mhm", written inside this one's line
_MISTYPED_SPEAKER = re.compile(r"^(\*(?![^\s:]+:)|[A-Z]{3}\d?:\s)", re.M)
_PART_WORD = re.compile(r"(?<![^\s<])&(?![-=])([^\s>]+)")  # &+fr and &~gaga; older corpora have &fr, and also &uh


def read(path: Path) -> list[Passage]:
    text = _INTERJECTION.sub("", read_text(path)).replace("•", "\x15")  # CLAN shows its time marks as bullets
    text = _PART_WORD.sub(_unless_fragment, text)
    if not re.search(r"^\s*@End\s*$", text, re.M):
        raise InputError(f"{path} has no @End line, so it is cut short or is not CHAT. Save it again from CLAN.")
    if slip := _MISTYPED_SPEAKER.search(text):  # the library would drop the line, or give it to the speaker before
        line = text.count("\n", 0, slip.start()) + 1
        raise InputError(f"Line {line} of {path} is not CHAT. Begin it with a star, a code and a colon, as in *PAR:")
    # Not strict: the dementia corpora were transcribed under older rules.
    chat = pylangacq.CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    names = _speakers(chat)
    passages, timed = [], []
    for number, utterance in enumerate(chat.utterances(), 1):
        if utterance.participant and utterance.tiers:
            main = utterance.tiers[utterance.participant]
            if len(main) * math.prod(max(float(count), 1) for count in _REPEATED.findall(main)) > MAX_SPELT_OUT:
                raise InputError(f"Utterance {number} of {path} is far too long, or repeated too often. Mend it.")
            marks = _marks(main)
            passage = Passage(
                names.get(utterance.participant, utterance.participant),
                marks[0][0] if marks else 0.0,
                marks[-1][1] if marks else 0.0,
                _plain(utterance.audible or ""),
                _marks(utterance.tiers.get("%wor", "")),
            )
            passages.append(checked(passage, f"Utterance {number} of {path}"))
            timed.append(bool(marks))
    if sum(timed) * 2 < len(timed):
        raise InputError(
            f"{path} has no times for {timed.count(False)} of its {len(timed)} utterances. "
            "Link it to the audio in CLAN, or correct a file made by `edge transcript`."
        )
    return _placed(passages, timed)


def _unless_fragment(found: re.Match[str]) -> str:
    """A fragment is no word. "www" is left out later, and until then holds its place before a code such as [/]."""
    sound = found[1].replace(":", "")
    return found[0] if sound.isalpha() and (is_filler(sound) or sound in CONTINUERS) else "www"


def _speakers(chat: pylangacq.CHAT) -> dict[str, str]:
    """Each code's role, where that tells its speaker apart. Aligners call everyone Participant, or Unidentified."""
    speaking = {utterance.participant for utterance in chat.utterances()}
    people = [person for person in chat.participants() if person.code in speaking]
    roles = {person.code: role_named(person.code) or role_named(person.role) for person in people}
    vague = ("patient", "other") if list(roles.values()).count("patient") != 1 else ()
    return {code: role if role and role not in vague else code for code, role in roles.items()}


def _marks(tier: str) -> tuple[tuple[float, float], ...]:
    return tuple((int(start) / 1000, int(end) / 1000) for start, end in _BULLET.findall(tier))


def _plain(audible: str) -> str:
    """Ordinary spelling for what CHAT marks inside and after words."""
    text = re.sub(r"\+\.\.\.", "...", audible)
    text = re.sub(r"(?<!\S)\+\S*\?", "?", text)
    text = re.sub(r"(?<!\S)(\+\S*|&=\S+)", "", text)
    return " ".join(spoken_words(re.sub(r"[:^↑↓⌈⌉⌊⌋°∆∇]", "", re.sub(r"[+_]", " ", text))))


def _placed(passages: list[Passage], timed: list[bool]) -> list[Passage]:
    """An utterance typed in without a time mark follows the one before it."""
    for index, passage in enumerate(passages):
        if not timed[index]:
            start_s = passages[index - 1].end_s if index else 0.0
            passages[index] = replace(
                passage, start_s=start_s, end_s=start_s + UNTIMED_WORD_S * len(passage.text.split())
            )
    return passages


def write(path: Path, passages: Sequence[Passage], media: Media) -> None:
    people = PARTICIPANTS.values()
    lines = [
        "@UTF8",
        "@Begin",
        "@Languages:\teng",
        "@Participants:\t" + ", ".join(f"{code} {role}" for code, role in people),
        *(f"@ID:\teng|memvoice|{code}|||||{role}|||" for code, role in people),
        f"@Media:\t{media.name}, audio",
    ]
    for passage in passages:
        words = passage.text.split()
        said = [(word, _spelt(word), span) for word, span in zip(words, passage.times, strict=True) if _spelt(word)]
        if not said:
            continue
        main = " ".join(
            ("&-" if is_filler(word) else "") + spelt + " ," * word.endswith(",") for word, spelt, _ in said
        )
        end = _terminator(words[-1])
        lines.append(f"*{PARTICIPANTS[passage.speaker][0]}:\t{main} {end} {_bullet(passage.start_s, passage.end_s)}")
        lines.append("%wor:\t" + " ".join(f"{spelt} {_bullet(*span)}" for _, spelt, span in said) + f" {end}")
    chat = pylangacq.CHAT.from_strs(["\n".join([*lines, "@End\n"])], strict=False, mor_tier=None, gra_tier=None)
    path.write_bytes(chat.to_strs()[0].encode())


def _spelt(word: str) -> str:
    """The word without the marks to which CHAT gives a meaning of its own."""
    if word == UNINTELLIGIBLE:
        return "xxx"
    spelt = re.sub(r"[^\w'.-]|_", "", word.replace("\u2019", "'")).strip(".")
    if not any(character.isalnum() for character in spelt):
        return ""
    return spelt.lower() if is_filler(word) else spelt


def _terminator(word: str) -> str:
    if word.endswith(("...", "…")):
        return "+..."
    return word[-1] if word[-1] in ".?!" else "+."  # "+." is a break that is not the end of a sentence


def _bullet(start_s: float, end_s: float) -> str:
    return f"\x15{round(start_s * 1000)}_{round(end_s * 1000)}\x15"
