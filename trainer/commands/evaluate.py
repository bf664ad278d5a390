"""`trainer evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Machines, Out, Reading, Screening, Seed, Split, Target, listed, option


def evaluate(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV or xlsx.")],
    *,
    repeats: Annotated[int | None, option("R", "Repeats of five-fold cross-validation. Default: 5.")] = None,
    people: Annotated[int | None, option("N", "Draw a balanced sample of this many for each repeat.")] = None,
    methods: Annotated[str, option("A,B", "Only these. The first is compared with the rest, and questioned.")] = "",
    target: Target = None,
    split: Split = None,
    screening: Screening,
    compare: Annotated[str | None, option("COLUMN", "Compare this score alone, speech alone and both.")] = None,
    by: Annotated[list[str] | None, option("COLUMN", "Break the results down by this column. May be repeated.")] = None,
    leave_out: Annotated[bool, typer.Option("--leave-out", help="Leave out each family and task in turn.")] = False,
    learning_curve: Annotated[bool, typer.Option("--learning-curve", help="Also learn from fewer people.")] = False,
    margin: Annotated[
        float | None, option("POINTS", "Say how many people an interval of this much either way needs. Default: 5.")
    ] = None,
    permutations: Annotated[int, option("N", "Test the first method against N shuffles of the outcomes.")] = 0,
    seed: Seed = 0,
    out: Out = Path("models/evaluation"),
    reading: Reading,
    machines: Machines,
) -> None:
    """Compare methods and baselines on the same people, and answer a study's questions. An interrupted run resumes."""
    from shared.runtime.command import say
    from trainer.report import page, words
    from trainer.study import evaluation, outputs

    running = machines.running(out)
    outputs.check_out(out, holds_model=False)
    data, chosen = reading.read(table, target, split)
    with running as run:
        study = evaluation.evaluate(
            data,
            methods=methods.replace(",", " ").split(),
            repeats=repeats,
            people=people,
            compare=compare,
            by=listed(by, whole=data.descriptions),
            leave_out=leave_out,
            learning_curve=learning_curve,
            margin=margin,
            permutations=permutations,
            seed=seed,
            run=run,
            **chosen,
            **screening.arguments(data),
        )
        outputs.write_outputs(out, page.files(study.summary, study.scatter, study.predictions))
    print(words.for_terminal(study.summary))
    say(f"Wrote {out / outputs.REPORT}, with {outputs.RESULTS}, {outputs.PREDICTIONS} and {outputs.PARTS} beside it.")
