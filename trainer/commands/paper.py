"""`trainer paper`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands import options


def register(app: typer.Typer) -> None:
    @app.command()
    def paper(
        source: Annotated[
            Path | None,
            typer.Argument(
                metavar="[SOURCE]",
                help="A table, a folder of MNIST's idx files, or 'mnist' to download them. "
                "Default: the simulated cohort.",
            ),
        ] = None,
        fold: Annotated[int | None, typer.Option(metavar="K", help="Only this fold of a table, 1 to 5.")] = None,
        people: Annotated[
            int | None, typer.Option(metavar="N", help="Use a balanced sample of this many of a table's people.")
        ] = None,
        seed: options.Seed = 0,
        out: options.Out = Path("models/paper"),
        subject: options.Subject = "subject",
        label: options.Label = "label",
        keep: options.Keep = None,
        ignore: options.Ignore = None,
        workers: options.Workers = None,
        scheduler: options.Scheduler = None,
        tls: options.Tls = None,
    ) -> None:
        """Make the paper's tables and figures, with honest and leaking scores side by side."""
        from shared.runtime.command import say
        from shared.runtime.errors import InputError
        from shared.runtime.jobs import Compute
        from shared.table import read_table
        from trainer.reproduction import experiments, mnist, tables
        from trainer.study import fitting, outputs
        from trainer.study.runner import resumable

        compute = Compute(scheduler, tls, workers)
        outputs.check_out(out)
        source = source or fitting.DEMO_COHORT
        with resumable(out, compute) as run:
            if source.is_dir() or (str(source).lower() == "mnist" and not source.exists()):
                if fold is not None or people is not None or keep or ignore:
                    raise InputError("MNIST-1500 has one fixed split. Leave out --fold, --people, --keep and --ignore.")
                found = experiments.on_mnist(source if source.is_dir() else mnist.download(), seed=seed, run=run)
            else:
                data = read_table(source, subject=subject, label=label, keep=keep or (), ignore=ignore or ())
                found = experiments.on_table(data, fold=fold, people=people, seed=seed, run=run)
            files = tables.files(found)
            outputs.write_outputs(out, files)
        print(tables.for_terminal(found))
        say(f"Wrote {', '.join(sorted(files))} in {out}.")
