"""`trainer fit`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands import options


def register(app: typer.Typer) -> None:
    @app.command()
    def fit(
        table: Annotated[
            Path | None, typer.Argument(metavar="[TABLE]", help="CSV, TSV or xlsx. Default: the simulated cohort.")
        ] = None,
        fold: Annotated[
            int | None, typer.Option(metavar="K", help="Train and test on fold 1 to 5 alone, for a quick look.")
        ] = None,
        method: Annotated[
            str, typer.Option(metavar="NAME", help="default, paper, dnn, vae, cgan... A wrong name lists them all.")
        ] = "default",
        seed: options.Seed = 0,
        out: options.Out = Path("models"),
        subject: options.Subject = "subject",
        label: options.Label = "label",
        keep: options.Keep = None,
        ignore: options.Ignore = None,
        workers: options.Workers = None,
        scheduler: options.Scheduler = None,
        tls: options.Tls = None,
    ) -> None:
        """Train a model on a table, and say how well it does on new people."""
        from shared.runtime.command import say
        from shared.runtime.jobs import Compute
        from shared.table import read_table
        from trainer.report import page, words
        from trainer.study import fitting, outputs
        from trainer.study.runner import resumable

        compute = Compute(scheduler, tls, workers)
        outputs.check_out(out, holds_model=True)
        path = table or fitting.DEMO_COHORT
        data = read_table(path, subject=subject, label=label, keep=keep or (), ignore=ignore or ())
        if table is None:
            say("No table was named, so this trains on the built-in cohort of simulated interviews.")
        with resumable(out, compute) as run:
            result = fitting.fit(data, method=method, fold=fold, seed=seed, run=run)
            files = page.files(result.summary, result.scatter)
            outputs.write_outputs(out, {outputs.MODEL: result.model.content} | files)
        print(words.for_terminal(result.summary))
        say(f"Wrote {out / outputs.MODEL}, with {outputs.RESULTS} and {outputs.REPORT} beside it.")
