"""From a window's spectrum to its states, and the keys and values through which the decoder hears them."""

import numpy as np

from edge.speech.words.network.graph import Layers
from edge.speech.words.network.stored import Stored

_ORDERS = [2, 0, 3, 1], [2, 0, 1, 3]  # keys are (heads, 1, n, steps), and values (heads, 1, steps, n)


class Encoder:
    def __init__(self, stored: Stored, threads: int) -> None:
        graph = Layers(stored, "encoder")
        self._places = stored["encoder/position_encodings/encodings"]
        x = graph.takes("mel")
        for stride in (1, 2):
            weight, bias = (stored.floats(f"encoder/conv{stride}/{part}") for part in ("weight", "bias"))
            x = graph("Gelu", graph("Conv", x, weight, bias, pads=[1, 1], strides=[stride]))
        x = graph("Add", graph("Transpose", graph("Squeeze", x, [0]), perm=[1, 0]), graph.takes("places"))
        for layer in stored.layers("encoder"):
            name = f"{layer}/self_attention"
            parts = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0", 3)
            heard = graph(
                "MultiHeadAttention", *(graph("Unsqueeze", each, [0]) for each in parts), num_heads=graph.heads
            )
            x = graph.feed_forward(graph.added(x, heard, f"{name}/linear_1"), layer)
        states = graph.normalised(x, "encoder")
        in_bytes, heads = graph.in_bytes(states), int(stored["decoder/num_heads"])
        memory = [
            graph("Transpose", graph("Reshape", part, [1, -1, heads, graph.width // heads]), perm=order)
            for layer in stored.layers("decoder")
            for part, order in zip(graph.linears(in_bytes, f"{layer}/attention/linear_1", 2), _ORDERS, strict=True)
        ]
        self._session = graph.session([states, *memory], threads)

    def __call__(self, mel: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """From (bands, 2 * steps), the states (steps, width), and the memory: each layer's keys and values."""
        places = self._places[: mel.shape[1] // 2].astype(np.float32, copy=False)
        states, *memory = self._session.run(None, {"mel": mel[None], "places": places})
        return states, memory
