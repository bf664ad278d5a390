"""WebVTT: captions for a media player, and the transcripts of Teams (`<v Name>text`) and Zoom (`Name: text`)."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import webvtt

from edge.transcripts.passage import NAMELESS, Media, Passage, checked
from shared.runtime.errors import InputError
from shared.runtime.text import read_text

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?(?:\s([^>]*))?>")
_NAMED = re.compile(r'([^":?!][^:?!]{0,80}): (.*)')
_TIMING = re.compile(r"^.*\d\s*-->.*$", re.M)
_UNPADDED = re.compile(r"^\s*\d:\d:\d+\.\d+ -->", re.M)


def read(path: Path) -> list[Passage]:
    text = read_text(path).strip()
    if _UNPADDED.search(text):  # older Teams pads no field, so 0:0:2.90 is 2 s and 90 ms
        text = _TIMING.sub(lambda line: re.sub(r"(?<=\.)\d+", lambda ms: ms[0].zfill(3), line[0]), text)
    try:
        captions = webvtt.from_string(text).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        raise InputError(f"{path} is not WebVTT, or has a time that can't be read. Download it again.") from None
    if len(captions) < len(_TIMING.findall(text)):  # the library passes over such a caption
        raise InputError(f"{path} has a caption with no text or a time that can't be read. Mend or delete it.")
    passages = [
        checked(
            Passage(name, caption.start_time.in_milliseconds() / 1000, caption.end_time.in_milliseconds() / 1000, said),
            f"Caption {number} of {path}",
        )
        for number, caption in enumerate(captions, 1)
        for name, said in _voices(caption.raw_text)
    ]
    return passages if _VOICE.search(text) else _with_leading_names(passages)


def _voices(raw: str) -> list[tuple[str, str]]:
    parts = [_plain(part or "") for part in ["", *_VOICE.split(raw)]]
    return [(name or NAMELESS, said) for name, said in zip(parts[::2], parts[1::2], strict=True) if said]


def _plain(raw: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", raw)).split())


def _with_leading_names(passages: list[Passage]) -> list[Passage]:
    """Zoom leaves some captions unnamed, and one of those can hold a colon of its own."""
    found = [_NAMED.fullmatch(passage.text) for passage in passages]
    counts = Counter(each[1] for each in found if each)
    names = {name for name, count in counts.items() if count > 1 or _is_like_a_name(name)}
    if not any(found[:1]) and 2 * sum(counts[name] for name in names) < len(passages):
        return passages
    return [
        replace(passage, speaker=each[1].strip(), text=each[2]) if each and each[1] in names else passage
        for passage, each in zip(passages, found, strict=True)
    ]


def _is_like_a_name(text: str) -> bool:
    """Most of its words, if it has more than two, hold a capital or are numbers."""
    words = text.split()
    return len(words) <= 2 or 2 * sum(word.islower() for word in words) < len(words)


def write(path: Path, passages: Sequence[Passage], media: Media) -> None:
    captions = [
        webvtt.Caption(_clock(said.start_s), _clock(said.end_s), f"<v {said.speaker}>{html.escape(said.text, False)}")
        for said in passages
    ]
    path.write_bytes(webvtt.WebVTT(captions=captions).content.encode())


def _clock(time_s: float) -> str:
    minutes, ms = divmod(round(time_s * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{ms / 1000:06.3f}"
