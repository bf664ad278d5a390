"""Whisper as a recogniser. One pass of the encoder serves decoding, word times and the chances of given texts."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer

from edge.speech.frames import FRAME
from edge.speech.words.network import timing
from edge.speech.words.network.decoder import SEATS, Pass, Step
from edge.speech.words.network.encoder import STEP
from edge.speech.words.network.engine import Decoding
from edge.speech.words.network.memory import Memory
from edge.speech.words.network.search import greedy, log_chances, widely
from edge.speech.words.network.stored import Stored
from edge.speech.words.network.whole import Network
from edge.speech.words.recogniser import Recognised, Transcript
from edge.speech.words.whisper_source import weights

_LEAD = 7  # frames by which attention runs ahead of the sound
_LONGEST_STYLE = 200  # tokens, which leaves the text its half of the decoder's 448 places
_NUMERAL = re.compile(r"[^<]*([0-9$%]|Â£).*")  # of tokens as the vocabulary spells them


def _sounded(words: list[Recognised]) -> list[Recognised]:
    """When Whisper writes a phrase again that was said once, the copy aligns to no sound at all."""
    kept: list[Recognised] = []
    runs = [(silent, list(run)) for silent, run in groupby(words, lambda word: word.end == word.start)]
    for index, (silent, run) in enumerate(runs):
        copies_last = index == len(runs) - 1 and kept and kept[-1].text == run[0].text
        if not (silent and (len(run) > 2 or copies_last)):
            kept += run
    return kept


class Whisper:
    readers = SEATS

    def __init__(self, identity: str) -> None:
        folder = weights(identity)
        stored, config = Stored(folder / "model.bin"), json.loads((folder / "config.json").read_bytes())
        self.network = Network(stored)
        # A search mends base.en's slips, but only makes small.en skip more.
        self.beams = 2 if len(stored.layers("encoder")) <= 6 else 1
        self.alignment_heads: list[list[int]] = config["alignment_heads"]
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        size, self.width = stored["decoder/embeddings/weight"].shape
        self.tokenizer = Tokenizer(vocabulary, size >= 51865, "transcribe", "en")  # the English ones have a token less
        self.first_token = cache(lambda text: self.tokenizer.encode(f" {text}")[0])
        # Numbers are written as they are said, so that they count as the words that they are.
        numerals = [index for token, index in vocabulary.get_vocab().items() if _NUMERAL.fullmatch(token)]
        self.barred = np.zeros((2, size), np.float32)  # for the first token, and for the others
        self.barred[:, [*(config.get("suppress_ids") or []), *self.tokenizer.non_speech_tokens, *numerals]] = -np.inf
        self.barred[0, config.get("suppress_ids_begin") or []] = -np.inf

    def take_in(self, audio: np.ndarray, draft: str = "") -> "_Clip":
        return _Clip(self, self.network.encode(audio)[1], len(audio) // FRAME, [self.tokenizer.encode(f" {draft}")])


@dataclass(frozen=True)
class _Clip:
    whisper: Whisper
    memory: Memory
    frames: int
    drafts: list[list[int]]
    _done: dict[str, Transcript] = field(default_factory=dict)
    _words: dict[tuple[int, ...], list[Recognised]] = field(default_factory=dict)

    def transcribe(self, style: str) -> Transcript:
        if style not in self._done:
            found, speech = self.whisper.network.decode(self._search(style))
            tokens = [token for token in found if token < self.whisper.tokenizer.eot]
            if (key := tuple(tokens)) not in self._words:
                self._words[key] = self._timed(tokens) if tokens else []
                self.drafts.append(tokens)
            self._done[style] = Transcript(self._words[key], speech)
        return self._done[style]

    def log_chances(self, texts: Sequence[str], style: str) -> np.ndarray:
        spelt = [self.whisper.tokenizer.encode(f" {text}") for text in texts]
        chances = self._chances(self._read(style, *spelt), *spelt)
        return np.array([np.log(np.maximum(own, 1e-12)).sum() for own in chances])

    def log_chances_of_start(self, texts: Sequence[str], style: str) -> np.ndarray:
        return log_chances(self._read(style).logits[0])[[self.whisper.first_token(text) for text in texts]]

    def _search(self, style: str) -> Decoding[tuple[list[int], float]]:
        """The likeliest tokens, and the chance that the sound is speech."""
        whisper, tokenizer = self.whisper, self.whisper.tokenizer
        step = yield Pass.opening(self.memory, self._opening(style), 1 + len(tokenizer.sot_sequence))
        speech = float(1 - np.exp(log_chances(step.logits[0])[tokenizer.no_speech]))
        most = min(40 * (1 + (self.frames + 240) // 480), 220)  # nobody speaks so fast; it cuts a loop short
        if whisper.beams > 1:
            return (yield from widely(step, whisper.barred, tokenizer.eot, most, whisper.beams)), speech
        return (yield from greedy(step, whisper.barred, tokenizer.eot, most, self.drafts)), speech

    def _opening(self, style: str) -> list[int]:
        """The style, and the marks that open a text."""
        tokenizer = self.whisper.tokenizer
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {style}")[-_LONGEST_STYLE:]] if style else []
        return [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]

    def _read(self, style: str, *texts: Sequence[int]) -> Step:
        return self.whisper.network.read(Pass.opening(self.memory, self._opening(style), 1, *texts))

    def _chances(self, step: Step, *texts: Sequence[int]) -> Iterator[np.ndarray]:
        """Of each token of the `texts` that were read, among the tokens of text."""
        logits, at = step.logits[:, : self.whisper.tokenizer.eot], 1
        for text in texts:
            rows = [0, *range(at, at + len(text) - 1)]
            yield np.exp([log_chances(logits[row])[token] for row, token in zip(rows, text, strict=True)])
            at += len(text)

    def _starts(self, step: Step, count: int) -> np.ndarray:
        """The frames at which the last `count` tokens of a pass start, and then their end."""
        steps = max(self.frames // STEP, 1)
        heads = (
            (step.queries[layer][:, head], self.memory.keys(layer, head)[:, :steps])
            for layer, head in self.whisper.alignment_heads
        )
        return _LEAD + STEP * timing.starts(timing.fit(heads)[-count - 1 :])

    def _timed(self, tokens: list[int]) -> list[Recognised]:
        step = self._read("", tokens)
        starts, (chances,) = self._starts(step, len(tokens)), self._chances(step, tokens)
        words: list[Recognised] = []
        at = 0
        for text, own in zip(*self.whisper.tokenizer.split_tokens_on_unicode(tokens), strict=True):
            start, end, sure = int(starts[at]), int(starts[at + len(own)]), float(chances[at])
            at += len(own)
            if text.startswith(" ") or not words or (words[-1].text.endswith(("..", "--")) and text[:1].isalnum()):
                words.append(Recognised(text.strip(), start, end, sure))
            else:
                last = words[-1]
                # Punctuation takes up the silence after a word, which is no part of it.
                words[-1] = Recognised(
                    last.text + text, last.start, end if text[-1:].isalnum() else last.end, last.probability
                )
        return _sounded([word for word in words if any(character.isalnum() for character in word.text)])


@cache
def load(identity: str) -> Whisper:
    return Whisper(identity)
