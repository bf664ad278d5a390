"""Ways to make new rows. A new one is a module here, a line below and a title in `trainer.methods.names`."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from trainer.data.rows import Rows
from trainer.generators import controls
from trainer.generators.base import Sampler
from trainer.generators.cgan import CGAN
from trainer.generators.vae import VAE
from trainer.generators.vae_sgan import VAE_SGAN
from trainer.networks.budget import Budget

SOURCES: dict[str, Callable[[Rows, Sequence[NDArray], Budget, np.random.Generator], Sampler]] = {
    "vae": VAE,
    "cgan": CGAN,
    "vae-sgan": VAE_SGAN,
    "copies": controls.copies,
    "noise": controls.noise,
    "smote": controls.smote,
}
