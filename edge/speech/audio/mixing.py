"""Several channels as one, and several tracks as channels. Each event stays ahead of the sound that follows it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from shared.interview import Event

ALIKE = 0.7  # the correlation at which two channels hold one sound; if it is negative, their mean loses 8 dB or more


def mixed(stream: Iterable[np.ndarray | Event]) -> Iterator[np.ndarray | Event]:
    """The mean of the channels. One that is wired the wrong way round is turned over, lest it cancel another."""
    signs = np.ones(0, np.float32)
    for item in stream:
        if isinstance(item, Event):
            yield item
        elif item.shape[1] == 1:
            yield item[:, 0]
        elif len(item):
            signs = _signs(item, signs if len(signs) == item.shape[1] else np.ones(item.shape[1], np.float32))
            yield item @ (signs / len(signs))


def _signs(block: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Each channel follows the first one that holds the same sound, and otherwise stays as it was."""
    centred = block - block.mean(axis=0, dtype=np.float64)
    products = centred.T @ centred
    sizes = np.sqrt(products.diagonal())
    alike = np.abs(products) > ALIKE * np.outer(sizes, sizes)
    signs = before.copy()
    for channel, leader in enumerate(alike.argmax(axis=1)):
        if alike[channel, leader]:
            signs[channel] = signs[leader] * np.sign(products[channel, leader])
    return signs


def side_by_side(tracks: Sequence[Iterator[np.ndarray | Event]]) -> Iterator[np.ndarray | Event]:
    """Mono streams as blocks of (samples, tracks). A track that ends early goes on as silence."""
    held = [np.zeros(0, np.float32) for _ in tracks]
    going, cuts = set(range(len(tracks))), []
    while going:
        behind = min(going, key=lambda index: len(held[index]))
        item = next(tracks[behind], None)
        if item is None:
            going.remove(behind)
        elif not isinstance(item, Event):
            held[behind] = np.concatenate([held[behind], item])
        elif item.kind == "gap":
            cuts.append(item)
        else:
            yield item
        if ready := min((len(held[index]) for index in going), default=max(map(len, held))):
            yield np.stack([np.pad(part[:ready], (0, max(ready - len(part), 0))) for part in held], axis=1)
            held = [part[ready:] for part in held]
    if cuts:  # a file is cut short once, however many tracks it has
        yield max(cuts, key=lambda cut: cut.lost_s)
