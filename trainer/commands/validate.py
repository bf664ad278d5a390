"""`trainer validate`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Columns, Key, option, signing_key


def validate(
    model: Annotated[str, typer.Argument(help="An installed model, a signed file or a model.onnx.")],
    table: Annotated[Path, typer.Argument(help="This site's people, with their classes or scores.")],
    *,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write DIR/validation.json.")] = None,
    columns: Columns,
    target: Annotated[
        str | None, option("COLUMN", "The column of scores, if it is not named as the model's was.")
    ] = None,
    key: Key = None,
) -> None:
    """Say how a model does on this site's people, and which features have shifted."""
    from shared.exchange.store import open_named
    from shared.runtime.command import as_options, say
    from shared.runtime.storage import as_json
    from trainer.report.validation import for_terminal
    from trainer.sites import validating
    from trainer.sites.local import read_local_table
    from trainer.sites.together import files, results
    from trainer.study import outputs

    opened = open_named(model)
    local = read_local_table(table, opened, columns.subject, columns.label, target)
    found = validating.validate(opened, local)
    if out:
        outputs.check_out(out, holds_model=True)
        outputs.write_outputs(out, {"validation.json": as_json(found)})
    print(as_options(for_terminal(found)))
    if opened.info.combination and opened.info.combination.left_out:
        path = files.write_signed(results.site_result(opened, local), signing_key(key), out or Path())
        say(f"Return {path} to the site that is combining. It holds counts and averages, and no row.")
