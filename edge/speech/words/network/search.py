"""The likeliest text, by a beam search."""

from collections.abc import Generator, Sequence

import numpy as np

# It gives each beam's newest token and the beam that it goes on with, and is sent the next logits (beams, vocabulary).
Search = Generator[tuple[Sequence[int], Sequence[int]], np.ndarray, list[int]]


def log_chances(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def likeliest(logits: np.ndarray, end: int, beams: int, most: int) -> Search:
    """From the first token's `logits` (1, vocabulary). Texts that have ended compete by their mean log chance."""
    texts: list[list[int]] = [[]]
    ended: list[tuple[float, list[int]]] = []
    scores = np.zeros(1, np.float32)
    for length in range(1, most + 1):
        totals = (scores[:, None] + log_chances(logits)).ravel()
        best = np.argpartition(totals, -2 * beams)[-2 * beams :].tolist()
        ranked = [(*divmod(at, logits.shape[1]), totals[at]) for at in sorted(best, key=lambda at: (-totals[at], at))]
        for parent, token, total in ranked[:beams]:
            if token == end or length == most:
                ended.append((total / max(length - 1, 1), texts[parent] + [token] * (token != end)))
        if len(ended) >= beams:
            break
        parents, tokens, going = zip(*[each for each in ranked if each[1] != end][:beams], strict=True)
        texts, scores = (
            [[*texts[parent], token] for parent, token in zip(parents, tokens, strict=True)],
            np.array(going),
        )
        logits = yield tokens, parents
    return max(ended, key=lambda each: each[0])[1]
