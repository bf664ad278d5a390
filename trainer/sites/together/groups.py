"""A site's people in groups of five or more, each as nearly of one class as it can be."""

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from trainer.data.rows import Rows
from trainer.data.splits import seeded


def form_groups(rows: Rows, site: str) -> list[Rows]:
    """No one is in two groups, so no group's average can be taken from another's to leave a few people.

    A small class borrows people from the largest group, or else joins the next smallest. Its average is then a known
    mixture, which the combining site can solve for. Sites break ties differently, so that their mixtures differ.
    """
    people = np.unique(rows.people, return_inverse=True)[1]
    visits = np.zeros((rows.headcount, rows.classes))
    np.add.at(visits, (people, rows.labels), 1)
    usual = visits.argmax(axis=1)
    order = seeded(site, "groups").permutation(rows.classes)
    groups = [members for label in order if (members := np.flatnonzero(usual == label).tolist())]
    groups.sort(key=len)
    while len(groups) > 1 and (needed := FEWEST_PEOPLE - len(groups[0])) > 0:
        if len(groups[-1]) - needed >= FEWEST_PEOPLE:
            groups[0], groups[-1] = groups[0] + groups[-1][:needed], groups[-1][needed:]
        else:
            groups[:2] = [groups[0] + groups[1]]
        groups.sort(key=len)
    return [rows.take(np.isin(people, members)) for members in groups]


def class_mix(rows: Rows) -> NDArray[np.float64]:
    """People by class. Someone whose class changed between visits is shared out."""
    return np.bincount(rows.labels, rows.weights, rows.classes).astype(float).round(6)
