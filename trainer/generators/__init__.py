"""Ways to make new rows. A new one is a module here and a line below, from which its methods follow."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trainer.data.rows import Rows
from trainer.networks.budget import Budget

Sampler = Callable[[Rows], NDArray[np.float32]]
"""Makes one new row for each row given, with the same label, for every member: (members, rows, columns)."""


@dataclass(frozen=True)
class Source:
    title: str
    code: str  # named and not imported, so that only the processes that train load TensorFlow

    def train(self, rows: Rows, learn: Sequence[NDArray], budget: Budget, rng: np.random.Generator) -> Sampler:
        """One fresh generator for each set of weights over the scaled `rows`."""
        return pkgutil.resolve_name(f"{__name__}.{self.code}")(rows, learn, budget, rng)


GENERATORS = {
    "vae": Source("VAE", "vae:VAE"),
    "cgan": Source("CGAN", "cgan:CGAN"),
    "vae-sgan": Source("VAE-SGAN", "vae_sgan:VAE_SGAN"),
}
CONTROLS = {
    "copies": Source("plain copies", "controls:copies"),
    "noise": Source("Gaussian noise", "controls:noise"),
    "smote": Source("SMOTE", "controls:smote"),
}
SOURCES = GENERATORS | CONTROLS
