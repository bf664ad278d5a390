"""From a window's spectrum to its states, and the keys and values through which the decoder hears them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import onnxruntime
from onnx import TensorProto

from edge.speech.words.network import thinning
from edge.speech.words.network.graph import Layers
from edge.speech.words.network.memory import Memory, remembered
from edge.speech.words.network.stored import Stored

STEP = 2  # frames to each of the encoder's states
# By the encoder's depth, the most steps that go into a layer. Merging costs `base` words, and larger sizes are untried.
_MERGES = {12: {2: 1000, 5: 750}}
_EDGE = 4  # steps of padding, which the convolutions need in order to give one that hears nothing else


class Encoder:
    def __init__(self, stored: Stored, threads: int) -> None:
        self._places, layers = stored["encoder/position_encodings/encodings"], stored.layers("encoder")
        self._limits = {0: len(self._places)} | _MERGES.get(len(layers), {})
        cuts = [*self._limits, len(layers)]
        self._front, self._back = _front(stored, threads), _back(stored, threads)
        self._stages = [_stage(stored, layers[start:end], threads) for start, end in pairwise(cuts)]

    def __call__(self, mel: np.ndarray, silence: float) -> Memory:
        """From the spectrum (bands, frames), and the value that pads it."""
        counts = thinning.sampled_padding(mel.shape[1] // STEP, len(self._places))
        x, counts = self._through(mel, silence, counts, list(self._limits.values()))
        return Memory(self._back.run(None, {"x": x[None]})[1:], counts)

    def states(self, mel: np.ndarray, silence: float) -> np.ndarray:
        """All of them (steps, width), from a pass that leaves out nothing."""
        whole = len(self._places)
        x, _ = self._through(mel, silence, np.ones(whole, int), [whole] * len(self._stages))
        return self._back.run(None, {"x": x[None]})[0][0]

    def _through(
        self, mel: np.ndarray, silence: float, counts: np.ndarray, limits: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray]:
        whole, at = len(self._places), thinning.middles(counts)
        steps = min(mel.shape[1] // STEP + _EDGE, whole)
        mel = np.pad(mel, ((0, 0), (0, STEP * steps - mel.shape[1])), constant_values=silence)
        picks = np.where(at == whole - 1, steps - 1, np.minimum(at, steps - 2))
        given = {"mel": mel[None], "picks": picks, "places": self._places[at].astype(np.float32)}
        (x,) = self._front.run(None, given)
        for stage, most in zip(self._stages, limits, strict=True):
            x, counts = thinning.merged(x, counts, most)
            x = stage.run(None, {"x": x[None], "log_weights": np.log(counts, dtype=np.float32)[:, None, None]})[0][0]
        return x, counts


def _front(stored: Stored, threads: int) -> onnxruntime.InferenceSession:
    graph = Layers(stored, "encoder")
    x = graph.takes("mel")
    for stride in (1, 2):
        weight, bias = (stored.floats(f"encoder/conv{stride}/{part}") for part in ("weight", "bias"))
        x = graph("Gelu", graph("Conv", x, weight, bias, pads=[1, 1], strides=[stride]))
    x = graph("Gather", graph("Transpose", graph("Squeeze", x, [0])), graph.takes("picks", TensorProto.INT64))
    return graph.session([graph("Add", x, graph.takes("places"))], threads)


def _stage(stored: Stored, layers: Sequence[str], threads: int) -> onnxruntime.InferenceSession:
    """The quick kernel of attention takes no bias, so each head gets one more number, whose product is the bias."""
    graph = Layers(stored, "encoder")
    x, size = graph.takes("x"), graph.width // graph.heads
    weights = graph("Expand", graph.takes("log_weights"), [1, graph.heads, 1])
    extras = graph("Expand", np.float32(size**0.5), graph("Shape", weights)), weights
    for layer in layers:
        name = f"{layer}/self_attention"
        *parts, values = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0", 3)
        queries, keys = (
            graph("Reshape", graph("Concat", graph.by_head(part), extra, axis=2), [1, -1, graph.width + graph.heads])
            for part, extra in zip(parts, extras, strict=True)
        )
        heard = graph("MultiHeadAttention", queries, keys, values, num_heads=graph.heads, scale=size**-0.5)
        x = graph.feed_forward(graph.added(x, heard, f"{name}/linear_1"), layer)
    return graph.session([graph("Identity", x)], threads)


def _back(stored: Stored, threads: int) -> onnxruntime.InferenceSession:
    graph = Layers(stored, "decoder")
    states = graph.normalised(graph.takes("x"), "encoder")
    in_bytes = graph.in_bytes(states)
    memory = [
        part
        for layer in stored.layers("decoder")
        for part in remembered(graph, *graph.linears(in_bytes, f"{layer}/attention/linear_1", 2))
    ]
    return graph.session([states, *memory], threads)
