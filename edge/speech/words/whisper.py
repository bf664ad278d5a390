"""Whisper as a recogniser. One pass of the encoder serves decoding, word times and the chances of given texts."""

import logging
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from edge.speech.audio.spectrum import power
from edge.speech.frames import FRAME
from edge.speech.words.batching import Batcher
from edge.speech.words.recogniser import WINDOW, Recognised, Transcript
from edge.speech.words.whisper_source import weights
from shared.interview import SAMPLE_RATE
from shared.runtime.threads import threads

_BATCH = 3  # windows. Decoding three costs far less than thrice one, but each takes memory.
# A window that isn't full is encoded only so far past its speech. With less, Whisper can't stop, and repeats itself.
_SILENT_TAIL, _SHORTEST, _NEARLY_FULL = 400, 1100, 2600
_LEAD = 7  # frames by which attention runs ahead of the sound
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


class _Decoding(NamedTuple):
    """What the windows of a batch have in common."""

    prompt: tuple[int, ...]
    steps: int  # of the encoder's output
    most_tokens: int


class Whisper:
    def __init__(self, identity: str) -> None:
        cores = min(threads(), 4)
        self.readers = cores * _BATCH
        self.cores = ThreadPoolExecutor(cores, "whisper")  # the model's own queue would not show what waits in it
        self.decoder = Batcher(self._decode, self.cores, _BATCH)
        folder = weights(identity)
        is_small = (folder / "model.bin").stat().st_size < 150e6
        self.beams = 2 if is_small else 1  # a search mends base.en's slips, but only makes small.en skip more
        # Reusing its buffers saves a quarter of the encoder's time. With a larger model, memory is the scarcer.
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "128" if is_small else "0")
        ctranslate2.set_log_level(logging.ERROR)
        # A second thread slows one window's decoding down, so the cores read a window each.
        self.model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", inter_threads=cores, intra_threads=threads() // cores
        )
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer = Tokenizer(vocabulary, self.model.is_multilingual, "transcribe", "en")
        self._filters = FeatureExtractor.get_mel_filters(SAMPLE_RATE, 400, self.model.n_mels).astype(np.float32)
        self.first_token = cache(lambda text: self.tokenizer.encode(f" {text}")[0])
        # Numbers are written as they are said, so that they count as the words that they are.
        numerals = [index for token, index in vocabulary.get_vocab().items() if _NUMERAL.fullmatch(token)]
        self.suppressed = sorted({-1, *self.tokenizer.non_speech_tokens, *numerals})

    def take_in(self, audio: np.ndarray) -> "_Clip":
        frames = len(audio) // FRAME
        padded = max(frames + _SILENT_TAIL, _SHORTEST)
        return _Clip(self, self.encode(audio, padded if padded < _NEARLY_FULL else WINDOW), frames)

    def encode(self, audio: np.ndarray, frames: int) -> ctranslate2.StorageView:
        mel = np.full((len(self._filters), frames + frames % 2), 1e-10, np.float32)
        mel[:, : len(audio) // FRAME] += self._filters @ power(audio).T
        mel = np.log10(mel)
        scaled = (np.maximum(mel, mel.max() - 8)[None] + 4) / 4
        return self.cores.submit(self.model.encode, ctranslate2.StorageView.from_array(scaled)).result()

    def languages(self, audio: np.ndarray, frames: int) -> dict[str, float]:
        """The chance of each language, by its code. Only a multilingual Whisper can tell."""
        (chances,) = self.model.detect_language(self.encode(audio, frames))
        return {token.strip("<|>"): chance for token, chance in chances}

    def _decode(self, how: _Decoding, encoded: Sequence[ctranslate2.StorageView]) -> list[tuple[list[int], float]]:
        """Each window's tokens, and the chance that it holds speech."""
        results = self.model.generate(
            ctranslate2.StorageView.from_array(np.concatenate([np.asarray(each) for each in encoded])),
            [list(how.prompt)] * len(encoded),
            beam_size=self.beams,
            max_length=min(2 * max(how.most_tokens, len(how.prompt)), 448),
            suppress_tokens=self.suppressed,
            return_no_speech_prob=True,
        )
        eot = self.tokenizer.eot
        return [
            ([token for token in each.sequences_ids[0] if token < eot], 1 - each.no_speech_prob) for each in results
        ]


@dataclass(frozen=True)
class _Clip:
    whisper: Whisper
    encoded: ctranslate2.StorageView
    frames: int
    _done: dict[str, Transcript] = field(default_factory=dict)

    def transcribe(self, style: str) -> Transcript:
        if style not in self._done:
            self._done[style] = self._decode(style)
        return self._done[style]

    def _decode(self, style: str) -> Transcript:
        prompt = (*self._opening(style), self.whisper.tokenizer.no_timestamps)
        most_tokens = min(40 * (1 + (self.frames + 240) // 480), 220)  # nobody speaks so fast; it cuts a loop short
        tokens, speech = self.whisper.decoder.do(_Decoding(prompt, self.encoded.shape[1], most_tokens), self.encoded)
        return Transcript(self._timed(tokens) if tokens else [], speech)

    def log_chance(self, text: str, style: str) -> float:
        tokens = self.whisper.tokenizer.encode(f" {text}")
        return float(np.log(np.maximum(self._aligned(tokens, style).text_token_probs, 1e-12)).sum())

    def log_chances_of_start(self, texts: Sequence[str], style: str) -> np.ndarray:
        tokenizer = self.whisper.tokenizer
        prompt = [*self._opening(style), tokenizer.no_timestamps]
        (result,) = self.whisper.model.generate(
            self.encoded, [prompt], beam_size=1, max_length=2 * len(prompt), return_logits_vocab=True
        )
        logits = np.array(result.logits[0][0]).ravel()
        return logits[[self.whisper.first_token(text) for text in texts]] - np.logaddexp.reduce(logits)

    def _opening(self, style: str) -> list[int]:
        tokenizer = self.whisper.tokenizer
        return [*([tokenizer.sot_prev, *tokenizer.encode(f" {style}")] if style else []), *tokenizer.sot_sequence]

    def _aligned(self, tokens: list[int], style: str) -> Any:
        whisper, opening = self.whisper, self._opening(style)
        return whisper.cores.submit(whisper.model.align, self.encoded, opening, [tokens], self.frames).result()[0]

    def _timed(self, tokens: list[int]) -> list[Recognised]:
        aligned = self._aligned(tokens, "")
        path = np.array(aligned.alignments)  # rows of (token, 20 ms step)
        starts = _LEAD + 2 * path[np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1), 1]
        words: list[Recognised] = []
        at = 0
        for text, own in zip(*self.whisper.tokenizer.split_tokens_on_unicode(tokens), strict=True):
            start, end, sure = int(starts[at]), int(starts[at + len(own)]), aligned.text_token_probs[at]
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
