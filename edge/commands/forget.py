from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def register(app: typer.Typer) -> None:
    @app.command()
    def forget(
        subject: Annotated[str, typer.Argument(help="The code of the person who has withdrawn.")],
        out: Annotated[
            list[Path] | None, Option(metavar="DIR", help="A further folder of interviews to search.")
        ] = None,
        gone: Annotated[list[Path] | None, Option(metavar="PATH", help="A place that was deleted for good.")] = None,
        yes: Annotated[bool, Option("--yes", help="Don't ask before removing.")] = False,
    ) -> None:
        """Show, then remove for good, all that this site has made of one person."""
        from edge.interviews import forget as removal
        from edge.interviews.holdings import find_holdings
        from shared.runtime.command import say
        from shared.runtime.errors import InputError, SetupError
        from shared.runtime.places import strike_off

        for path in gone or ():
            if path.exists() and any(path.iterdir() if path.is_dir() else [path]):
                raise InputError(f"{path} is still there. Leave out --gone.")
            strike_off(path)
        held = left = find_holdings(subject, out or ())
        _show("Interviews:", held.folders)
        _show("Exports, and what interrupted runs left:", held.files)
        _show("Tables, from which their rows go. Train their models again:", held.tables)
        _show("Original recordings, which memvoice did not make. Delete these yourself:", held.recordings)
        _show("Similar codes, which are left alone. If one is the same person, forget it too:", held.near)
        if held.removable:
            if not yes:
                say(f"Remove {subject} from these {len(held.removable)} place(s)? This can't be undone. [y/N]")
                if typer.get_text_stream("stdin").readline().strip().lower() not in ("y", "yes"):
                    raise InputError("Nothing was removed. Answer y, or add --yes.")
            left = removal.forget(held)
            removed = len(set(held.removable) - set(left.removable))
            print(f"Removed from {removed} place(s). Take {subject} out of the diagnosis sheet too.")
        _show("Could not be removed:", left.removable)
        _show("Could not be searched:", (f"{path}: {why}" for path, why in left.unreached.items()))
        if left.removable or left.unreached:
            raise SetupError(
                f"Something of {subject} may remain. Plug in, close or delete what is listed, and run this again. "
                "If a place was deleted for good, name it with --gone; if it was moved, add the new one with --out."
            )
        if not held.removable:
            raise InputError(f"Nothing is held on {subject!r}. Check the code, or name another folder with --out.")


def _show(heading: str, items: Iterable[object]) -> None:
    if listed := list(items):
        print(heading, *listed, sep="\n  ")
