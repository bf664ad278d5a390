"""`trainer paper`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Machines, Out, Reading, Seed, option


def paper(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="A table, a folder of MNIST's idx files, or 'mnist' to download them. Default: the simulated cohort.",
        ),
    ] = None,
    *,
    fold: Annotated[int | None, option("K", "Only this fold of a table, 1 to 5.")] = None,
    people: Annotated[int | None, option("N", "Use a balanced sample of this many of a table's people.")] = None,
    seed: Seed = 0,
    out: Out = Path("models/paper"),
    reading: Reading,
    machines: Machines,
) -> None:
    """Make the paper's tables and figures, with honest and leaking scores side by side."""
    from shared.runtime.command import say
    from shared.runtime.errors import InputError
    from trainer.data.families import choose_features
    from trainer.reproduction import experiments, mnist, tables
    from trainer.study import fitting, outputs

    running = machines.running(out)
    outputs.check_out(out)
    source = source or fitting.DEMO_COHORT
    with running as run:
        if source.is_dir() or (str(source).lower() == "mnist" and not source.exists()):
            if fold is not None or people is not None or reading != Reading():
                raise InputError("MNIST-1500 has one fixed split. Leave out --fold, --people and the columns' options.")
            found = experiments.on_mnist(source if source.is_dir() else mnist.download(), seed=seed, run=run)
        else:
            data, chosen = reading.read(source)
            found = experiments.on_table(choose_features(data, **chosen), fold=fold, people=people, seed=seed, run=run)
        files = tables.files(found)
        outputs.write_outputs(out, files)
    print(tables.for_terminal(found))
    say(f"Wrote {', '.join(sorted(files))} in {out}.")
