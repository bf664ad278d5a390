"""From a window's spectrum to its states, and the decoder's memory of them."""

import numpy as np
from onnx import TensorProto

from edge.speech.words.network import padding
from edge.speech.words.network.graph import Layers
from edge.speech.words.network.memory import Memory, remembered
from edge.speech.words.network.stored import Stored

STEP = 2  # frames to each of the encoder's states
_EDGE = 4  # steps of padding, which the convolutions need in order to give one that hears nothing else


class Encoder:
    def __init__(self, stored: Stored, threads: int) -> None:
        graph = Layers(stored, "encoder")
        self._places = stored["encoder/position_encodings/encodings"]
        x = graph.takes("mel")
        for stride in (1, 2):
            weight, bias = (stored.floats(f"encoder/conv{stride}/{part}") for part in ("weight", "bias"))
            x = graph("Gelu", graph("Conv", x, weight, bias, pads=[1, 1], strides=[stride]))
        x = graph("Gather", graph("Transpose", x, perm=[0, 2, 1]), graph.takes("picks", TensorProto.INT64), axis=1)
        x = graph("Add", x, graph.takes("places"))
        for layer in stored.layers("encoder"):
            name = f"{layer}/self_attention"
            parts = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0", 3)
            x = graph.feed_forward(graph.added(x, _attention(graph, *parts), f"{name}/linear_1"), layer)
        states = graph.normalised(x, "encoder")
        in_bytes, decoder = graph.in_bytes(states), stored.layers("decoder")
        memory = [remembered(graph, *graph.linears(in_bytes, f"{layer}/attention/linear_1", 2)) for layer in decoder]
        self._session = graph.session([states, *(part for layer in memory for part in layer)], threads)

    def __call__(self, mel: np.ndarray, silence: float) -> tuple[np.ndarray, Memory]:
        """From the spectrum (bands, frames) and the value that pads it. The states are (steps, width)."""
        whole, sounding = len(self._places), mel.shape[1] // STEP
        counts, steps = padding.sampled(sounding, whole), min(sounding + _EDGE, whole)
        at = padding.middles(counts)
        given = {
            "mel": np.pad(mel, ((0, 0), (0, STEP * steps - mel.shape[1])), constant_values=silence)[None],
            "picks": np.where(at == whole - 1, steps - 1, np.minimum(at, steps - 2)),
            "places": self._places[at].astype(np.float32),
            "log_counts": np.log(counts, dtype=np.float32)[:, None, None],
        }
        states, *parts = self._session.run(None, given)
        return states[0], Memory(parts, counts)


def _attention(graph: Layers, queries: str, keys: str, values: str) -> str:
    """The quick kernel takes no bias, so each head gets one more number, whose product is the bias."""
    size = graph.width // graph.heads
    bias = graph("Expand", graph.takes("log_counts"), [1, graph.heads, 1])
    extras = graph("Expand", np.float32(size**0.5), graph("Shape", bias)), bias
    queries, keys = (
        graph("Reshape", graph("Concat", graph.by_head(part), extra, axis=2), [1, -1, graph.width + graph.heads])
        for part, extra in zip((queries, keys), extras, strict=True)
    )
    return graph("MultiHeadAttention", queries, keys, values, num_heads=graph.heads, scale=size**-0.5)
