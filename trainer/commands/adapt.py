"""`trainer adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Columns, Machines, Out, Seed


def adapt(
    model: Annotated[str, typer.Argument(help="An installed model, a signed file or a model.onnx.")],
    table: Annotated[Path, typer.Argument(help="This site's people: five or more in each of the model's classes.")],
    *,
    seed: Seed = 0,
    out: Out = Path("models/adapted"),
    columns: Columns,
    machines: Machines,
) -> None:
    """Fit an imported model to this site, and keep the best of adapted, imported and local-only."""
    from shared.exchange.store import open_named
    from shared.runtime.command import say
    from trainer.report import page, words
    from trainer.sites import adapting
    from trainer.sites.local import read_local_table
    from trainer.study import outputs

    running = machines.running(out)
    outputs.check_out(out, holds_model=True)
    imported = open_named(model)
    data = read_local_table(table, imported, columns.subject, columns.label)
    with running as run:
        result = adapting.adapt(imported, data, seed=seed, run=run)
        outputs.write_outputs(out, {outputs.MODEL: result.model.content} | page.files(result.summary, {}))
    print(words.for_terminal(result.summary))
    print(f"Exported: {result.chosen}. Quote the first figure for it, as the winner's own is partly luck.")
    if imported.info.recipe and not result.model.info.recipe:
        say("The table has no recipe, so this model scores tables only. `edge cohort` writes tables with one.")
    say(f"Wrote {out / outputs.MODEL}, with {outputs.RESULTS} and {outputs.REPORT} beside it.")
