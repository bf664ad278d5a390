"""From tokens and a window's memory to the logits of the tokens that come next, for several windows at once.

A step's time goes into fetching the weights, so windows share one. No window's numbers depend on its company: the
shared layers work row by row in whole numbers, and each window has attention of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from onnx import TensorProto

from edge.speech.words.network.graph import ZERO, Layers
from edge.speech.words.network.memory import Memory, recalled
from edge.speech.words.network.stored import Stored

SEATS = 4


@dataclass(frozen=True)
class Pass:
    """Tokens to read. Rival texts lie in one row, and each token sees only those of its own."""

    memory: Memory
    tokens: Sequence[int]
    wanted: int  # for how many of the last tokens to give logits
    sees: np.ndarray  # (tokens, all tokens so far)
    past: Sequence[np.ndarray] = ()

    @classmethod
    def opening(cls, memory: Memory, tokens: Sequence[int], wanted: int, *endings: Sequence[int]) -> "Pass":
        """Each of the `endings` follows the tokens. Logits are given for all of theirs."""
        sees = _apart([tokens, *endings])
        sees[len(tokens) :, : len(tokens)] = True
        return cls(memory, [*chain(tokens, *endings)], wanted + len(sees) - len(tokens), sees)


@dataclass(frozen=True)
class Step:
    memory: Memory
    sees: np.ndarray  # as in its pass
    logits: np.ndarray  # (tokens wanted, vocabulary)
    queries: Sequence[np.ndarray]  # what each layer asked of the sound, (tokens, heads, n)
    past: Sequence[np.ndarray]  # each layer's keys and values, (1, heads, all tokens so far, n)

    def then(self, endings: Sequence[Sequence[int]], parents: Sequence[int]) -> Pass:
        """Each ending goes on with the text that its parent, a row of the logits, ends."""
        before = self.sees[-len(self.logits) :][np.repeat(parents, list(map(len, endings)))]
        return Pass(self.memory, [*chain(*endings)], len(before), np.c_[before, _apart(endings)], self.past)


def _apart(texts: Sequence[Sequence[int]]) -> np.ndarray:
    owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    return np.tri(len(owners), dtype=bool) & (owners == owners[:, None])


class Decoder:
    def __init__(self, stored: Stored, threads: int, tokens: slice) -> None:
        graph = Layers(stored, "decoder")
        self._places = stored["decoder/position_encodings/encodings"]
        self._embeddings, self._steps = stored.rounded("decoder/embeddings/weight")
        self._layers, self._heads = len(stored.layers("decoder")), graph.heads
        size = graph.width // graph.heads
        self._no_past = [np.zeros((1, graph.heads, 0, size), np.float32)] * 2 * self._layers
        self._nobody = Pass.opening(Memory.empty(self._layers, graph.heads, size), [], 0)
        x, rows = graph.takes("tokens"), graph.takes("rows", TensorProto.INT64)
        queries: list[str] = []
        present: list[list[str]] = [[] for _ in range(SEATS)]

        def by_seat(values: str) -> list[str]:
            return graph.several(SEATS, "Split", values, rows, axis=1)

        for index, layer in enumerate(stored.layers("decoder")):
            name, pair, read = f"{layer}/self_attention", (2 * index, 2 * index + 1), []
            parts = graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0", 3)
            seated = list(map(by_seat, parts))
            for seat, own in enumerate(zip(*seated, strict=True)):
                past = (graph.takes(f"past_{seat}_{at}") for at in pair)
                given = *own, "", "", graph.takes(f"sees_{seat}"), *past
                result, *kept = graph.several(3, "MultiHeadAttention", *given, num_heads=graph.heads)
                read.append(result)
                present[seat] += kept
            x, name = graph.added(x, graph("Concat", *read, axis=1), f"{name}/linear_1"), f"{layer}/attention"
            queries += graph.linears(graph.in_bytes(graph.normalised(x, name)), f"{name}/linear_0")
            asked, units = graph.scaled(graph("Transpose", graph.by_head(queries[-1]), perm=[1, 0, 2]), 2, ZERO)
            seated = [by_seat(asked), by_seat(graph("Mul", units, np.float32(size**-0.5)))]
            heard = [
                recalled(graph, f"memory_{seat}", index, *own) for seat, own in enumerate(zip(*seated, strict=True))
            ]
            joined = graph(
                "Reshape", graph("Transpose", graph("Concat", *heard, axis=1), perm=[1, 0, 2]), [1, -1, graph.width]
            )
            x = graph.feed_forward(graph.added(x, joined, f"{name}/linear_2"), layer)
        x = graph("Gather", x, graph.takes("wanted", TensorProto.INT64), axis=1)
        logits = graph.product(graph.in_bytes(graph.normalised(x, "decoder")), "decoder/projection", tokens)
        self._session = graph.session([logits, *queries, *(name for own in present for name in own)], threads)

    def __call__(self, passes: Sequence[Pass]) -> list[Step]:
        seated = [*passes, *[self._nobody] * (SEATS - len(passes))]
        ids = np.concatenate([each.tokens for each in seated]).astype(int)
        places = self._places[np.concatenate([each.sees.sum(axis=1) - 1 for each in seated])]
        rows = np.array([len(each.tokens) for each in seated], np.int64)
        ends = np.cumsum(rows)
        given = {
            "tokens": (self._embeddings[ids] * self._steps[ids, None] + places).astype(np.float32)[None],
            "rows": rows,
            "wanted": np.concatenate([np.arange(end - e.wanted, end) for e, end in zip(seated, ends, strict=True)]),
        }
        for seat, each in enumerate(seated):
            given[f"sees_{seat}"] = np.where(each.sees, np.float32(0), np.float32(-1e30))[None, None]
            given |= {f"past_{seat}_{at}": part for at, part in enumerate(each.past or self._no_past)}
            given |= each.memory.inputs(f"memory_{seat}", len(each.tokens))
        logits, *rest = self._session.run(None, given)
        queries, present = rest[: self._layers], rest[self._layers :]
        own_logits = np.split(logits[0], np.cumsum([each.wanted for each in passes]))
        return [
            Step(
                each.memory,
                each.sees,
                own_logits[seat],
                [
                    part[0, ends[seat] - rows[seat] : ends[seat]].reshape(rows[seat], self._heads, -1)
                    for part in queries
                ],
                present[2 * self._layers * seat :][: 2 * self._layers],
            )
            for seat, each in enumerate(passes)
        ]
