"""The conditional GAN. It has no encoder, so it draws a row for each label that it is given."""

from trainer.generators.base import Generator, Sizes
from trainer.networks.budget import Budget
from trainer.networks.layers import Pass, forward, total
from trainer.networks.loop import Adam, Networks, Pool
from trainer.networks.runtime import tf

LABEL_GAIN = 3.0  # a one-hot label would otherwise be drowned by the noise beside it


def sizes(columns: int, classes: int, budget: Budget) -> Sizes:
    return {
        "generator": (budget.latent + classes, budget.hidden, columns),
        "discriminator": (columns, budget.hidden, classes),
    }


def generate(networks: Networks, batch: Pool, run: Pass) -> tf.Tensor:
    members, rows, classes = tf.unstack(tf.shape(batch.targets), 3)
    noise = run.normal([members, rows, tf.shape(networks["generator"]["w1"])[1] - classes])
    return forward(networks["generator"], tf.concat([noise, LABEL_GAIN * batch.targets], -1), run)


def objective(networks: Networks, batch: Pool, run: Pass) -> dict[tuple[str, ...], tf.Tensor]:
    # The discriminator has a real-or-fake output for each class, and the label picks one. It has no batch
    # normalisation, which would hide from it how real and fake batches differ.
    real, fake = (
        tf.reduce_sum(forward(networks["discriminator"], rows, run, normalise=False) * batch.targets, axis=-1)
        for rows in (batch.rows, generate(networks, batch, run))
    )
    return {
        ("discriminator",): total(tf.nn.softplus(-real) + tf.nn.softplus(fake)),
        ("generator",): total(tf.nn.softplus(-fake)),
    }


CGAN = Generator(sizes, objective, generate, Adam(rate=0.005, momentum=0.5, anneal=True))
