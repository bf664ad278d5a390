"""A first, rough grouping of phrases by their sound alone, with more groups than there are voices."""

import numpy as np

from edge.speech.versions import MAX_VOICES
from edge.speech.voices.evidence import Evidence

LEAST_VOICE = 150  # frames

_FOUNDER = 30  # frames; a shorter phrase says too little to found a group
_SEEDS = 48
_PLAINLY_ALIKE = 0.65
_FEWEST_GROUPS = 4  # so that the last joins are weighed, however alike the voices


def members_of(labels: np.ndarray) -> np.ndarray:
    """(phrases, groups), from each phrase's group, or -1 for none."""
    return (labels[:, None] == np.unique(labels[labels >= 0])).astype(float)


def _seeded(evidence: Evidence, free: np.ndarray) -> np.ndarray:
    """Groups for the `free` phrases. Each starts at the one least like those before, so a brief voice gets one."""
    if len(free) <= _SEEDS:
        return np.arange(len(free))
    points, seeds = evidence.points[free], [int(evidence.frames[free].argmax())]
    while len(seeds) < _SEEDS:
        seeds.append(int((evidence.clarity[free] ** 2 * (1 - (points @ points[seeds].T).max(axis=1))).argmax()))
    nearest = (points @ points[seeds].T).argmax(axis=1)
    for _ in range(3):
        centres = members_of(nearest).T @ points
        nearest = (points @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1)
    return nearest


def first_groups(evidence: Evidence, sampled: np.ndarray, count: int | None = None) -> np.ndarray:
    """Each phrase's group, or -1. The sampled voices keep their numbers."""
    free = np.flatnonzero((sampled < 0) & (evidence.worded >= min(_FOUNDER, evidence.worded[sampled < 0].max())))
    labels = np.full(len(sampled), -1)
    labels[free] = _seeded(evidence, free)
    members, at_least = members_of(labels), max(count or 1, _FEWEST_GROUPS)
    while members.shape[1] > at_least:
        likeness = np.triu(evidence.likeness(members)[0] + 2, 1) - 2
        if likeness.max() < _PLAINLY_ALIKE and (evidence.frames @ members >= LEAST_VOICE).sum() <= MAX_VOICES:
            break
        first, second = divmod(int(likeness.argmax()), len(likeness))
        members[:, first] += members[:, second]
        members = np.delete(members, second, axis=1)
    # The scraps that are left make one more group. They may be someone who only ever says a word.
    frames = evidence.frames @ members
    scrap = (frames < LEAST_VOICE) & (np.argsort(np.argsort(-frames, kind="stable")) >= at_least)
    labels[free] = np.where(scrap, len(frames), np.arange(len(frames)))[members[free].argmax(axis=1)]
    return np.where(labels >= 0, labels + sampled.max() + 1, sampled)
