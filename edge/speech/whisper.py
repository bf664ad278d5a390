"""Whisper on one window: one pass of the encoder serves both decoding and word times."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from edge.speech.recogniser import WINDOW, Recognised
from edge.speech.segmentation import FRAME
from edge.speech.spectrum import power
from edge.speech.whisper_source import weights
from shared.interview import SAMPLE_RATE
from shared.runtime.threads import threads

_BEAMS = 3
_SILENT_TAIL = 400  # a window that isn't full is encoded only this far past its speech; with less, Whisper can't stop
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


class Whisper:
    def __init__(self, identity: str) -> None:
        self.readers = min(threads(), 4)  # how many windows it can read at once
        folder = weights(identity)
        # Reusing its buffers saves a quarter of the encoder's time. With a larger model, memory is the scarcer.
        is_small = (folder / "model.bin").stat().st_size < 150e6
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "128" if is_small else "0")
        ctranslate2.set_log_level(logging.ERROR)
        # A second thread slows one window's decoding down, so the cores read a window each.
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", inter_threads=self.readers, intra_threads=threads() // self.readers
        )
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", "en")
        self._filters = FeatureExtractor.get_mel_filters(SAMPLE_RATE, 400, self._model.n_mels).astype(np.float32)
        # Numbers are written as they are said, so that they count as the words that they are.
        numerals = [index for token, index in vocabulary.get_vocab().items() if _NUMERAL.fullmatch(token)]
        self._suppressed = sorted({-1, *self._tokenizer.non_speech_tokens, *numerals})

    def readings(self, audio: np.ndarray, styles: Iterable[str]) -> Iterator[list[Recognised]]:
        frames = len(audio) // FRAME
        encoded = self.encode(audio, min(frames + _SILENT_TAIL, WINDOW))
        return (self._decode(encoded, frames, style) for style in styles)

    def encode(self, audio: np.ndarray, frames: int) -> ctranslate2.StorageView:
        mel = np.full((len(self._filters), frames + frames % 2), 1e-10, np.float32)
        mel[:, : len(audio) // FRAME] += self._filters @ power(audio).T
        mel = np.log10(mel)
        return self._model.encode(ctranslate2.StorageView.from_array((np.maximum(mel, mel.max() - 8)[None] + 4) / 4))

    def _decode(self, encoded: ctranslate2.StorageView, frames: int, style: str) -> list[Recognised]:
        """The words of the first `frames`, written like `style`.

        There is no sampling, so the same audio always gives the same words.
        """
        tokenizer = self._tokenizer
        before = [tokenizer.sot_prev, *tokenizer.encode(" " + style)] if style else []
        prompt = [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        most_tokens = min(20 + frames // 12, 220)  # nobody speaks this fast, so it only cuts a loop short
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS,
            max_length=min(2 * max(most_tokens, len(prompt)), 448),
            suppress_tokens=self._suppressed,
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        return self._timed(encoded, frames, tokens) if tokens else []

    def _timed(self, encoded: ctranslate2.StorageView, frames: int, tokens: list[int]) -> list[Recognised]:
        (aligned,) = self._model.align(encoded, self._tokenizer.sot_sequence, [tokens], frames)
        path = np.array(aligned.alignments)  # rows of (token, 20 ms step)
        starts = _LEAD + 2 * path[np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1), 1]
        words: list[Recognised] = []
        at = 0
        for text, own in zip(*self._tokenizer.split_tokens_on_unicode(tokens), strict=True):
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

    def english_probability(self, audio: np.ndarray, frames: int) -> float:
        (languages,) = self._model.detect_language(self.encode(audio, frames))
        return dict(languages)["<|en|>"]


@cache
def load(identity: str) -> Whisper:
    return Whisper(identity)


Heard = Recognised
