"""`trainer validate`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands import options


def validate(
    model: Annotated[str, typer.Argument(help="An installed model, a signed file or a model.onnx.")],
    table: Annotated[Path, typer.Argument(help="This site's people, with their classes.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write DIR/validation.json.")] = None,
    subject: options.Subject = "subject",
    label: options.Label = "label",
) -> None:
    """Say how a model does on this site's people, and which features have shifted."""
    from shared.exchange.store import open_named
    from shared.runtime.storage import as_json
    from trainer.report.validation import for_terminal
    from trainer.sites import validating
    from trainer.study import outputs

    opened = open_named(model)
    found = validating.validate(opened, validating.read_local_table(table, opened, subject, label))
    if out:
        outputs.check_out(out, holds_model=True)
        outputs.write_outputs(out, {"validation.json": as_json(found)})
    print(for_terminal(found))


def register(app: typer.Typer) -> None:
    app.command()(validate)
