"""The likeliest text, greedily or by a beam search. `barred` is added to the logits, with a row for the first token."""

from collections.abc import Sequence

import numpy as np

from edge.speech.words.network.decoder import Step
from edge.speech.words.network.engine import Decoding

_GUESSED = 12  # tokens


def log_chances(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def guess(text: Sequence[int], drafts: Sequence[Sequence[int]]) -> Sequence[int]:
    """What follows where a draft, or the text itself, last ran as the text now ends."""
    marked = [-1, *text]
    for source, reach in (*(([-1, *draft], 2) for draft in reversed(drafts)), (marked, 3)):
        for at in range(len(source) - 1):
            if source[: at + 1][-reach:] == marked[-reach:]:
                return source[at + 1 :][:_GUESSED]
    return []


def greedy(step: Step, barred: np.ndarray, end: int, most: int, drafts: Sequence[Sequence[int]]) -> Decoding[list[int]]:
    """From a `step` whose last logits are the first token's. Several guessed tokens are tried for the price of one."""
    text: list[int] = []
    row, ahead = len(step.logits) - 1, list[int]()
    while len(text) < most and (token := int((step.logits[row] + barred[min(len(text), 1)]).argmax())) != end:
        text.append(token)
        if ahead and ahead.pop(0) == token:
            row += 1
        else:
            ahead = [*guess(text, drafts)]
            step, row = (yield step.then([[token, *ahead]], [row])), 0
    return text


def widely(step: Step, barred: np.ndarray, end: int, most: int, beams: int) -> Decoding[list[int]]:
    """From a `step` whose last logits are the first token's. Texts that have ended compete by their mean log chance."""
    texts: list[list[int]] = [[]]
    ended: list[tuple[float, list[int]]] = []
    scores = np.zeros(1, np.float32)
    for length in range(1, most + 1):
        totals = (scores[:, None] + log_chances(step.logits[-len(texts) :] + barred[min(length - 1, 1)])).ravel()
        best = np.argpartition(totals, -2 * beams)[-2 * beams :].tolist()
        ranked = [(*divmod(at, barred.shape[1]), totals[at]) for at in sorted(best, key=lambda at: (-totals[at], at))]
        for parent, token, total in ranked[:beams]:
            if token == end or length == most:
                ended.append((total / max(length - 1, 1), texts[parent] + [token] * (token != end)))
        if len(ended) >= beams:
            break
        parents, tokens, going = zip(*[each for each in ranked if each[1] != end][:beams], strict=True)
        step = yield step.then([[token] for token in tokens], [parent - len(texts) for parent in parents])
        texts = [[*texts[parent], token] for parent, token in zip(parents, tokens, strict=True)]
        scores = np.array(going)
    return max(ended, key=lambda each: each[0])[1]
