from pathlib import Path
from typing import Annotated

import typer

from edge.commands import options


def register(app: typer.Typer) -> None:
    @app.command()
    def recover(
        folder: Annotated[
            Path | None, typer.Argument(help="One interview's folder, or a folder of them. Default: all under --out.")
        ] = None,
        out: options.Out = None,
    ) -> None:
        """Finish interviews that were cut short, from what reached the disk."""
        from edge.commands.printing import show_result
        from edge.interviews import recover as finish
        from edge.store.folder import store
        from edge.store.plan import PLAN, cut_short
        from shared.runtime.command import say
        from shared.runtime.errors import InputError, describe

        place = folder or out
        if place and not place.is_dir():
            raise InputError(f"There is no folder {place}. Check the path.")
        folders = [place] if place and (place / PLAN).exists() else cut_short(place or store())
        if not folders:
            say(f"Nothing in {place or store()} was cut short.")
        status = 0
        for each in folders:
            say(f"Finishing {each}")
            try:
                result = finish.recover(each)
            except Exception as error:  # one damaged interview must not hold up the others
                say(f"Error: {describe(error)}")
                status = max(status, 2 if isinstance(error, InputError) else 1)
            else:
                show_result(each, result) if result else say("It ended before its first sound, and has been removed.")
        raise typer.Exit(status)
