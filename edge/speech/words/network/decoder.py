"""From tokens and a window's memory to the logits of the tokens that come next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from edge.speech.words.network.graph import Layers
from edge.speech.words.network.stored import Stored


@dataclass(frozen=True)
class Step:
    logits: np.ndarray  # (texts, tokens, vocabulary)
    queries: Sequence[np.ndarray]  # what each layer asked of the sound, (heads, texts, tokens, n)
    past: Sequence[np.ndarray]  # each layer's keys and values, (texts, heads, all tokens so far, n)


class Decoder:
    def __init__(self, stored: Stored, threads: int) -> None:
        graph = Layers(stored, "decoder")
        self._places = stored["decoder/position_encodings/encodings"]
        self._embeddings, self._steps = stored.rounded("decoder/embeddings/weight")
        self._layers, self._heads = len(stored.layers("decoder")), graph.heads
        tokens, parents = graph.takes("tokens"), graph.takes("parents", TensorProto.INT64)
        x, by_text = graph("Reshape", tokens, [-1, graph.width]), graph("Shape", tokens)
        by_head = graph("Concat", graph("Shape", tokens, end=2), [graph.heads, -1], axis=0)
        scale = np.float32((graph.width // graph.heads) ** -0.5)
        queries, present = [], []
        for index, layer in enumerate(stored.layers("decoder")):
            name, pair = f"{layer}/self_attention", (2 * index, 2 * index + 1)
            parts = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0", 3)
            past = [graph("Gather", graph.takes(f"past_{at}"), parents) for at in pair]
            parts = [*(graph("Reshape", each, by_text) for each in parts), "", "", "", *past]
            read, *kept = graph.several(3, "MultiHeadAttention", *parts, num_heads=graph.heads, unidirectional=1)
            x, name = graph.added(x, read, f"{name}/linear_1"), f"{layer}/attention"
            (query,) = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0")
            query = graph("Transpose", graph("Reshape", graph("Mul", query, scale), by_head), perm=[2, 0, 1, 3])
            # The time goes into fetching the memory. Head by head, a second beam finds it in the cache.
            keys, values = (graph.takes(f"memory_{at}") for at in pair)
            heard = graph("MatMul", graph("Softmax", graph("MatMul", query, keys)), values)
            heard = graph("Transpose", heard, perm=[1, 2, 0, 3])
            x = graph.feed_forward(graph.added(x, heard, f"{name}/linear_2"), layer)
            queries.append(query)
            present += kept
        logits = graph.product(graph.in_bytes(graph.normalised(x, "decoder")), "decoder/projection")
        self._session = graph.session([logits, *queries, *present], threads)

    def __call__(
        self,
        memory: Sequence[np.ndarray],
        tokens: Sequence[Sequence[int]],
        last: Step | None = None,
        parents: Sequence[int] = (0,),
    ) -> Step:
        """Each row of `tokens` goes on with the text of the `last` step that its entry in `parents` names."""
        ids, width = np.array(tokens), self._embeddings.shape[1]
        past = last.past if last else [np.zeros((1, self._heads, 0, width // self._heads), np.float32)] * len(memory)
        places = self._places[past[0].shape[2] :][: ids.shape[1]].astype(np.float32, copy=False)
        given = {
            "tokens": self._embeddings[ids] * self._steps[ids, None] + places,
            "parents": np.array(parents, np.int64),
        }
        given |= {f"past_{at}": each for at, each in enumerate(past)}
        given |= {f"memory_{at}": each for at, each in enumerate(memory)}
        logits, *rest = self._session.run(None, given)
        return Step(logits.reshape(*ids.shape, -1), rest[: self._layers], rest[self._layers :])
