"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Subject = Annotated[str, typer.Option("--subject", metavar="COLUMN", help="The column of people's codes.")]
Label = Annotated[str, typer.Option("--label", metavar="COLUMN", help="The column of classes.")]
Keep = Annotated[
    list[str] | None,
    typer.Option("--keep", metavar="COLUMN", help="Use this column, such as age, as a feature. May be repeated."),
]
Ignore = Annotated[
    list[str] | None, typer.Option("--ignore", metavar="COLUMN", help="Leave this column out. May be repeated.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the results go.")]
Workers = Annotated[
    int | None, typer.Option("--workers", metavar="N", help="Processes on this machine. Default: one a core, up to 8.")
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster; tls:// beyond this machine."),
]
Tls = Annotated[
    Path | None, typer.Option("--tls", metavar="DIR", help="Holds the cluster's ca.pem, and your cert.pem and key.pem.")
]
