"""The variational autoencoder."""

from trainer.generators.base import Generator, Sizes
from trainer.networks.budget import Budget
from trainer.networks.layers import Pass, forward, total
from trainer.networks.loop import Adam, Networks, Pool
from trainer.networks.runtime import tf


def sizes(columns: int, _classes: int, budget: Budget) -> Sizes:
    return {"encoder": (columns, budget.hidden, 2 * budget.latent), "decoder": (budget.latent, budget.hidden, columns)}


def reconstruct(networks: Networks, batch: Pool, run: Pass) -> tuple[tf.Tensor, tf.Tensor]:
    """The rebuilt rows, and each one's negative evidence bound."""
    mean, log_variance = tf.split(forward(networks["encoder"], batch.rows, run), 2, axis=-1)
    log_variance = 8 * tf.tanh(log_variance / 8)  # bounded, so that an outlying row cannot overflow the exponential
    code = mean + tf.exp(log_variance / 2) * run.normal(tf.shape(mean))
    rebuilt = forward(networks["decoder"], code, run)
    divergence = tf.reduce_sum(mean * mean + tf.exp(log_variance) - log_variance - 1, axis=-1) / 2
    return rebuilt, tf.reduce_sum(tf.square(rebuilt - batch.rows), axis=-1) + divergence


def objective(networks: Networks, batch: Pool, run: Pass) -> dict[tuple[str, ...], tf.Tensor]:
    return {("encoder", "decoder"): total(reconstruct(networks, batch, run)[1])}


def generate(networks: Networks, batch: Pool, run: Pass) -> tf.Tensor:
    return reconstruct(networks, batch, run)[0]


VAE = Generator(sizes, objective, generate, Adam(rate=0.01, anneal=True))
