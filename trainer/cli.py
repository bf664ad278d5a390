"""The `trainer` command."""

from shared.runtime.command import new_app, run
from trainer.commands import adapt, evaluate, export, fit, keygen, paper, validate

app = new_app("Train, evaluate and exchange models. A research tool, not a medical device.")
for command in (fit, evaluate, paper, keygen, export, validate, adapt):
    command.register(app)


def main() -> None:
    run(app, extra="trainer")
