"""`trainer evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands import options


def register(app: typer.Typer) -> None:
    @app.command()
    def evaluate(
        table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV or xlsx.")],
        repeats: Annotated[int, typer.Option(metavar="R", help="Repeats of five-fold cross-validation.")] = 5,
        people: Annotated[
            int | None, typer.Option(metavar="N", help="Draw a balanced sample of this many for each repeat.")
        ] = None,
        methods: Annotated[
            str,
            typer.Option(metavar="A,B", help="Only these; the first is compared with the rest."),
        ] = "",
        permutations: Annotated[
            int, typer.Option(metavar="N", help="Test the first method against N shuffles of the classes.")
        ] = 0,
        seed: options.Seed = 0,
        out: options.Out = Path("models/evaluation"),
        subject: options.Subject = "subject",
        label: options.Label = "label",
        keep: options.Keep = None,
        ignore: options.Ignore = None,
        workers: options.Workers = None,
        scheduler: options.Scheduler = None,
        tls: options.Tls = None,
    ) -> None:
        """Compare methods and baselines on the same people. An interrupted run resumes."""
        from shared.runtime.command import say
        from shared.runtime.jobs import Compute
        from shared.table import read_table
        from trainer.report import page, words
        from trainer.study import evaluation, outputs
        from trainer.study.runner import resumable

        compute = Compute(scheduler, tls, workers)
        outputs.check_out(out, holds_model=False)
        data = read_table(table, subject=subject, label=label, keep=keep or (), ignore=ignore or ())
        names = methods.replace(",", " ").split()
        with resumable(out, compute) as run:
            result = evaluation.evaluate(
                data, methods=names, repeats=repeats, people=people, permutations=permutations, seed=seed, run=run
            )
            outputs.write_outputs(out, page.files(result.summary, result.scatter))
        print(words.for_terminal(result.summary))
        say(f"Wrote {out / outputs.REPORT}, with {outputs.RESULTS} beside it.")
