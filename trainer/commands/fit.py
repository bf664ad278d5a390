"""`trainer fit`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Machines, Out, Reading, Screening, Seed, Split, Target, option


def fit(
    table: Annotated[
        Path | None, typer.Argument(metavar="[TABLE]", help="CSV, TSV or xlsx. Default: the simulated cohort.")
    ] = None,
    *,
    fold: Annotated[int | None, option("K", "Train and test on fold 1 to 5 alone, for a quick look.")] = None,
    method: Annotated[
        str, option("NAME", "default, paper, dnn, vae, cgan... A wrong name lists them all.")
    ] = "default",
    target: Target = None,
    split: Split = None,
    screening: Screening,
    caption: Annotated[
        list[str] | None, option("CLASS=WORDS", "What a class means, for reports. May be repeated.")
    ] = None,
    seed: Seed = 0,
    out: Out = Path("models"),
    reading: Reading,
    machines: Machines,
) -> None:
    """Train a model on a table, and say how well it does on new people."""
    from shared.runtime.command import say
    from shared.runtime.errors import InputError
    from trainer.report import page, words
    from trainer.study import fitting, outputs

    running = machines.running(out)
    outputs.check_out(out, holds_model=True)
    if any("=" not in text for text in caption or ()):
        raise InputError('Write a caption as --caption ND="no dementia".')
    captions = {name.strip(): meaning for name, _, meaning in (text.partition("=") for text in caption or ())}
    data, chosen = reading.read(table or fitting.DEMO_COHORT, target, split)
    if table is None:
        say("No table was named, so this trains on the built-in cohort of simulated interviews.")
    with running as run:
        result = fitting.fit(
            data, method=method, fold=fold, captions=captions, seed=seed, run=run, **chosen, **screening.arguments(data)
        )
        files = page.files(result.summary, result.scatter, result.predictions)
        outputs.write_outputs(out, {outputs.MODEL: result.model.content} | files)
    print(words.for_terminal(result.summary))
    say(f"Wrote {out / outputs.MODEL}, with {outputs.REPORT}, {outputs.RESULTS} and {outputs.PREDICTIONS} beside it.")
