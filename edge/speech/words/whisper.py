"""Whisper as a recogniser. One pass of the encoder serves decoding, word times and the chances of given texts."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from edge.speech.audio.spectrum import power
from edge.speech.frames import FRAME
from edge.speech.words.network import timing
from edge.speech.words.network.decoder import Decoder, Step
from edge.speech.words.network.encoder import Encoder
from edge.speech.words.network.search import likeliest, log_chances
from edge.speech.words.network.stored import Stored
from edge.speech.words.recogniser import WINDOW, Recognised, Transcript
from edge.speech.words.whisper_source import weights
from shared.interview import SAMPLE_RATE
from shared.runtime.memory import give_back_memory
from shared.runtime.threads import threads

STEP = 2  # frames to each of the encoder's states
# A window that isn't full is encoded only so far past its speech. With less, Whisper can't stop, and repeats itself.
_SILENT_TAIL, _SHORTEST = 400, 1100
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
    def __init__(self, identity: str) -> None:
        self.readers = min(threads(), 4)  # one window's decoding can't keep two cores busy
        folder = weights(identity)
        stored, config = Stored(folder / "model.bin"), json.loads((folder / "config.json").read_bytes())
        with ThreadPoolExecutor(1) as beside:
            decoder = beside.submit(Decoder, stored, threads() // self.readers)
            self._encoder, self.decoder = Encoder(stored, threads() // self.readers), decoder.result()
        give_back_memory()
        # A search mends base.en's slips, but only makes small.en skip more.
        self.beams = 2 if len(stored.layers("encoder")) <= 6 else 1
        self.alignment_heads: list[list[int]] = config["alignment_heads"]
        self._languages: list[int] = config.get("lang_ids") or []
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        size, bands = len(stored["decoder/embeddings/weight"]), stored["encoder/conv1/weight"].shape[1]
        self.tokenizer = Tokenizer(vocabulary, size >= 51865, "transcribe", "en")  # the English ones have a token less
        self._filters = FeatureExtractor.get_mel_filters(SAMPLE_RATE, 400, bands).astype(np.float32)
        self.first_token = cache(lambda text: self.tokenizer.encode(f" {text}")[0])
        # Numbers are written as they are said, so that they count as the words that they are.
        numerals = [index for token, index in vocabulary.get_vocab().items() if _NUMERAL.fullmatch(token)]
        self.barred = np.zeros(size, np.float32)
        self.barred[[*(config.get("suppress_ids") or []), *self.tokenizer.non_speech_tokens, *numerals]] = -np.inf
        self.barred_first: list[int] = config.get("suppress_ids_begin") or []

    def take_in(self, audio: np.ndarray) -> "_Clip":
        frames = len(audio) // FRAME
        _, memory = self.encode(audio, min(max(frames + _SILENT_TAIL, _SHORTEST), WINDOW))
        return _Clip(self, memory, frames)

    def encode(self, audio: np.ndarray, frames: int) -> tuple[np.ndarray, list[np.ndarray]]:
        """The states of the sound, padded to `frames`, and the decoder's memory of them."""
        mel = np.full((len(self._filters), frames + frames % STEP), 1e-10, np.float32)
        mel[:, : len(audio) // FRAME] += self._filters @ power(audio).T
        mel = np.log10(mel)
        return self._encoder((np.maximum(mel, mel.max() - 8) + 4) / 4)

    def languages(self, audio: np.ndarray, frames: int) -> dict[str, float]:
        """The chance of each language, by its code. Only a multilingual Whisper can tell."""
        logits = self.decoder(self.encode(audio, frames)[1], [[self.tokenizer.sot]]).logits[0, 0, self._languages]
        codes = (self.tokenizer.tokenizer.id_to_token(token).strip("<|>") for token in self._languages)
        return dict(zip(codes, np.exp(log_chances(logits)).tolist(), strict=True))


@dataclass(frozen=True)
class _Clip:
    whisper: Whisper
    memory: Sequence[np.ndarray]
    frames: int
    _done: dict[str, Transcript] = field(default_factory=dict)

    def transcribe(self, style: str) -> Transcript:
        if style not in self._done:
            self._done[style] = self._decode(style)
        return self._done[style]

    def log_chance(self, text: str, style: str) -> float:
        tokens = self.whisper.tokenizer.encode(f" {text}")
        return float(np.log(np.maximum(self._chances(self._read(style, tokens), tokens), 1e-12)).sum())

    def log_chances_of_start(self, texts: Sequence[str], style: str) -> np.ndarray:
        return log_chances(self._read(style).logits[0, -1])[[self.whisper.first_token(text) for text in texts]]

    def _decode(self, style: str) -> Transcript:
        whisper, tokenizer, step = self.whisper, self.whisper.tokenizer, self._read(style)
        silence = np.exp(log_chances(step.logits[0, -1 - len(tokenizer.sot_sequence)])[tokenizer.no_speech])

        def advance(tokens: Sequence[int], parents: Sequence[int]) -> np.ndarray:
            nonlocal step
            step = whisper.decoder(self.memory, [[token] for token in tokens], step, parents)
            return step.logits[:, 0] + whisper.barred

        first = step.logits[:, -1] + whisper.barred
        first[:, whisper.barred_first] = -np.inf
        most = min(40 * (1 + (self.frames + 240) // 480), 220)  # nobody speaks so fast; it cuts a loop short
        found = likeliest(first, advance, tokenizer.eot, whisper.beams, most)
        tokens = [token for token in found if token < tokenizer.eot]
        return Transcript(self._timed(tokens) if tokens else [], float(1 - silence))

    def _read(self, style: str, tokens: Sequence[int] = ()) -> Step:
        """One pass over the style, the marks that open a text, and these tokens."""
        tokenizer = self.whisper.tokenizer
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {style}")[-_LONGEST_STYLE:]] if style else []
        return self.whisper.decoder(self.memory, [[*before, *tokenizer.sot_sequence, tokenizer.no_timestamps, *tokens]])

    def _chances(self, step: Step, tokens: Sequence[int]) -> np.ndarray:
        """Of each of the `tokens` that end a pass, among the tokens of text."""
        logits = step.logits[0, -len(tokens) - 1 : -1, : self.whisper.tokenizer.eot]
        return np.exp([log_chances(row)[token] for row, token in zip(logits, tokens, strict=True)])

    def _starts(self, step: Step, count: int) -> np.ndarray:
        """The frames at which the last `count` tokens of a pass start, and then their end."""
        steps = max(self.frames // STEP, 1)
        fits = timing.fit(
            (step.queries[layer][head, 0], self.memory[2 * layer][head, 0, :, :steps])
            for layer, head in self.whisper.alignment_heads
        )
        return _LEAD + STEP * timing.starts(fits[-count - 1 :])

    def _timed(self, tokens: list[int]) -> list[Recognised]:
        step = self._read("", tokens)
        starts, chances = self._starts(step, len(tokens)), self._chances(step, tokens)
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
