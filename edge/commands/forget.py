from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def forget(
        subject: Annotated[str, typer.Argument(help="The code of the person who has withdrawn.")],
        out: Annotated[
            list[Path] | None, typer.Option(metavar="DIR", help="A further folder of interviews to remove from.")
        ] = None,
        yes: Annotated[bool, typer.Option("--yes", help="Don't ask before removing.")] = False,
    ) -> None:
        """Show, then remove for good, all that this site holds on one person."""
        from edge.interviews.forget import find_holdings, remove
        from shared.runtime.command import say
        from shared.runtime.errors import InputError

        held = find_holdings(subject, out or ())
        if not (held.folders or held.elsewhere or held.tables or held.unchecked):
            raise InputError(f"Nothing is held on {subject!r}. Check the code, or name another folder with --out.")
        for folder in held.folders:
            print(f"{folder}\n  {', '.join(sorted(item.name for item in folder.iterdir()))}")
        for heading, paths in {
            "Interviews outside the store. To remove these too, name the folder above them with --out:": held.elsewhere,
            "Tables that hold them. Rebuild these with `edge cohort`, and retrain their models:": held.tables,
            "Original recordings, which are not in the store. Delete these yourself:": held.recordings,
            "Damaged, so it is not known whom they hold. Check these yourself:": held.unchecked,
        }.items():
            if paths:
                print(heading, *paths, sep="\n  ")
        if not held.folders:
            return
        if not yes:
            say(f"Remove the {len(held.folders)} interview folder(s) of {subject}? This can't be undone. [y/N]")
            if typer.get_text_stream("stdin").readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was removed. Answer y, or add --yes.")
        remove(held)
        print(f"Removed {len(held.folders)} interview folder(s). Take {subject} out of the diagnosis sheet too.")
