"""`trainer combine`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Out, Reading, option


def combine(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="The sites' contributions and results, or their folder.")
    ],
    *,
    table: Annotated[Path | None, option("LOCAL", "This site's own people, if it has made no contribution.")] = None,
    name: Annotated[str, option("NAME", "What the card calls the site of that table.")] = "local",
    out: Out = Path("models/combined"),
    reading: Reading,
) -> None:
    """Make one model from several sites' contributions. Run it again with their results, to have it tested."""
    from shared.runtime.command import say
    from trainer.data.families import choose_features
    from trainer.report import combined as report
    from trainer.sites.together import combining
    from trainer.study import outputs

    outputs.check_out(out, holds_model=True)
    local = None
    if table:
        whole, choice = reading.read(table)
        local = choose_features(whole, **choice)
    combined = combining.combine(files, local, name)
    outputs.write_outputs(out, report.files(combined))
    print("\n".join(report.findings(combined)))
    say(f"Wrote {out / outputs.MODEL}, with {outputs.RESULTS} and {outputs.REPORT} beside it.")
