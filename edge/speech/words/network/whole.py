"""The encoder and the decoder together: sound in, and logits out."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from edge.speech.audio.spectrum import power
from edge.speech.words.network.decoder import Decoder, Pass, Step
from edge.speech.words.network.encoder import Encoder
from edge.speech.words.network.engine import Decoding, Engine
from edge.speech.words.network.memory import Memory
from edge.speech.words.network.stored import Stored
from shared.interview import SAMPLE_RATE
from shared.runtime.memory import give_back_memory
from shared.runtime.threads import threads


class Network:
    """Any number of threads may use it at once. It gives logits for the `tokens` alone."""

    def __init__(self, stored: Stored, tokens: slice = slice(None)) -> None:
        workers = min(threads(), 2)
        with ThreadPoolExecutor(1) as beside:
            decoder = beside.submit(Decoder, stored, threads() // workers, tokens)
            self._encoder, self._engine = Encoder(stored, threads() // workers), Engine(decoder.result(), workers)
        give_back_memory()
        bands = stored["encoder/conv1/weight"].shape[1]
        self._filters = FeatureExtractor.get_mel_filters(SAMPLE_RATE, 400, bands).astype(np.float32)
        self.decode = self._engine.decode

    def encode(self, audio: np.ndarray) -> tuple[np.ndarray, Memory]:
        """The states of the sound and its padding, and the decoder's memory of them."""
        return self._engine.run(lambda: self._encoded(audio))

    def read(self, tokens: Pass) -> Step:
        def once() -> Decoding[Step]:
            return (yield tokens)

        return self.decode(once())

    def _encoded(self, audio: np.ndarray) -> tuple[np.ndarray, Memory]:
        mel = np.log10(self._filters @ power(audio).T + np.float32(1e-10))
        floor = max(mel.max(initial=-10) - 8, np.float32(-10))
        return self._encoder((np.maximum(mel, floor) + 4) / 4, float(floor + 4) / 4)
