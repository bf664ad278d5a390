"""Times for a transcript's words. A word that Whisper also heard keeps its time, and the others fit in between."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise
from typing import cast

from edge.transcripts.passage import Passage, spoken_words
from shared.features.turns import middle
from shared.interview import Role, Word, rounded
from shared.language.fillers import is_filler

SHORTEST_WORD_S = 0.1

Span = tuple[float, float]


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def timed_words(passages: Sequence[Passage], heard: Sequence[Word]) -> tuple[Word, ...]:
    """The words of passages whose speakers are roles, in order of time."""
    by_middle = sorted(heard, key=middle)
    words = []
    for passage in passages:
        first = bisect_left(by_middle, passage.start_s, key=middle)
        last = bisect_right(by_middle, passage.end_s, key=middle)
        texts = spoken_words(passage.text)
        matches = _best_matches(texts, sorted(by_middle[first:last], key=lambda word: word.start_s), passage.speaker)
        spans = passage.times if len(passage.times) == len(texts) else _spans(passage, texts, matches)
        for text, match, span in zip(texts, matches, spans, strict=True):
            start_s, end_s = (rounded(min(max(time_s, passage.start_s), passage.end_s)) for time_s in span)
            if match and match.filler and match.text.casefold() == text.casefold():
                text = match.text  # CHAT has fillers in lower case only
            words.append(Word(text, start_s, max(start_s, end_s), cast(Role, passage.speaker), is_filler(text)))
    return tuple(sorted(words, key=lambda word: word.start_s))


def _best_matches(texts: list[str], nearby: list[Word], role: str) -> list[Word | None]:
    """For each text, the heard word that it confirms or replaces. The passage may have changed speaker."""
    own = [word for word in nearby if word.role == role]
    matchers = [
        (SequenceMatcher(None, [bare(text) for text in texts], [bare(word.text) for word in pool], False), pool)
        for pool in ([own, nearby] if len(own) < len(nearby) else [own])
    ]
    matcher, pool = max(matchers, key=lambda pair: sum(block.size for block in pair[0].get_matching_blocks()))
    matches: list[Word | None] = [None] * len(texts)
    for _, start, stop, heard_start, heard_stop in matcher.get_opcodes():
        if stop - start == heard_stop - heard_start:
            matches[start:stop] = pool[heard_start:heard_stop]
    return matches


def _spans(passage: Passage, texts: list[str], matches: list[Word | None]) -> list[Span]:
    spans: list[Span] = [(word.start_s, word.end_s) if word else (0.0, 0.0) for word in matches]
    for unheard, indices in groupby(range(len(texts)), key=lambda index: matches[index] is None):
        if not unheard:
            continue
        run = list(indices)
        start, stop = run[0], run[-1] + 1
        start_s = spans[start - 1][1] if start else passage.start_s
        end_s = spans[stop][0] if stop < len(texts) else passage.end_s
        if end_s - start_s < SHORTEST_WORD_S * len(run):
            # Whisper stretches a word over what it leaves out, so the neighbour shares its time.
            if stop < len(texts):
                end_s, stop = spans[stop][1], stop + 1
            elif start:
                start_s, start = spans[start - 1][0], start - 1
        marks = [0, *accumulate(len(text) + 1 for text in texts[start:stop])]
        length_s = max(end_s - start_s, 0.0)
        spans[start:stop] = pairwise(start_s + length_s * mark / marks[-1] for mark in marks)
    return spans
