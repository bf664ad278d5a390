"""The VAE-SGAN: a VAE whose reconstructions must pass, as their own class, a discriminator that also knows "fake"."""

from trainer.generators import vae
from trainer.generators.base import Generator, Sizes
from trainer.networks.budget import Budget
from trainer.networks.layers import Pass, cross_entropy, forward, total
from trainer.networks.loop import Adam, Networks, Pool
from trainer.networks.runtime import tf

ADVERSARY_WEIGHT = 0.02  # for each column, as the reconstruction loss is a sum over columns


def sizes(columns: int, classes: int, budget: Budget) -> Sizes:
    return vae.sizes(columns, classes, budget) | {"discriminator": (columns, budget.hidden, classes + 1)}


def objective(networks: Networks, batch: Pool, run: Pass) -> dict[tuple[str, ...], tf.Tensor]:
    rebuilt, bound = vae.reconstruct(networks, batch, run)
    real, fake = (forward(networks["discriminator"], rows, run, normalise=False) for rows in (batch.rows, rebuilt))
    own_class = tf.pad(batch.targets, [(0, 0), (0, 0), (0, 1)])
    fake_class = tf.pad(tf.zeros_like(batch.targets), [(0, 0), (0, 0), (0, 1)], constant_values=1)
    weight = ADVERSARY_WEIGHT * tf.cast(tf.shape(batch.rows)[-1], tf.float32)
    return {
        ("discriminator",): total(cross_entropy(real, own_class) + cross_entropy(fake, fake_class)),
        ("encoder", "decoder"): total(bound + weight * cross_entropy(fake, own_class)),
    }


VAE_SGAN = Generator(sizes, objective, vae.generate, Adam(rate=0.01, momentum=0.5, anneal=True))
