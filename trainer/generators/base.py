"""What a generator is, and how a stack of them is trained and sampled."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trainer.data.rows import Rows
from trainer.generators import Sampler
from trainer.networks.budget import Budget
from trainer.networks.layers import Pass, new_network, noise_bank, noise_offsets
from trainer.networks.loop import Adam, Networks, Objective, Pool, batches, train
from trainer.networks.runtime import tf

REFERENCE_ROWS = 128
ROWS_AT_ONCE = 256
Sizes = dict[str, tuple[int, int, int]]


@dataclass(frozen=True)
class Generator:
    sizes: Callable[[int, int, Budget], Sizes]  # its networks, from the numbers of columns and classes
    objective: Objective
    generate: Callable[[Networks, Pool, Pass], tf.Tensor]
    adam: Adam

    def __call__(
        self, rows: Rows, learn: Sequence[NDArray[np.floating]], budget: Budget, rng: np.random.Generator
    ) -> Sampler:
        """Train one fresh generator for each set of weights over the scaled `rows`."""
        members, columns = len(learn), rows.values.shape[1]
        pool = Pool.of(rows.values, rows.labels, rows.classes)
        sizes = self.sizes(columns, rows.classes, budget)
        fresh = {name: new_network(members, each, rng) for name, each in sizes.items()}
        picks = batches(learn, budget.steps, budget.batch, rng)
        (networks,) = deque(train(self.objective, fresh, pool, picks, self.adam, rng), maxlen=1)
        reference = pool.take(batches(learn, 1, REFERENCE_ROWS, rng)[0])
        bank = noise_bank(members * (REFERENCE_ROWS + ROWS_AT_ONCE) * budget.latent)

        def sample(wanted: Rows) -> NDArray[np.float32]:
            source = Pool.of(wanted.values, wanted.labels, wanted.classes)
            made = np.empty((members, len(wanted), columns), np.float32)
            for start in range(0, len(wanted), ROWS_AT_ONCE):
                block = np.arange(start, min(start + ROWS_AT_ONCE, len(wanted)))
                taken = source.take(np.tile(block, (members, 1)))
                both = Pool(*(tf.concat(parts, axis=1) for parts in zip(reference, taken, strict=True)))
                run = Pass(bank, noise_offsets(bank, 1, rng)[0], REFERENCE_ROWS)
                made[:, block] = self.generate(networks, both, run).numpy()[:, REFERENCE_ROWS:]
            return made

        return sample
