from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def register(app: typer.Typer) -> None:
    @app.command()
    def mend(
        folder: Annotated[Path, typer.Argument(help="One interview's folder.")],
        subject: Annotated[str | None, Option(metavar="CODE", help="The right code. The old one is erased.")] = None,
        date: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="When it was recorded.")] = None,
        age: Annotated[str | None, Option(metavar="YEARS", help='The patient\'s age; "" if not known.')] = None,
        sex: Annotated[str | None, Option(metavar="F|M", help="The patient's sex.")] = None,
        education: Annotated[str | None, Option(metavar="YEARS", help="Years of education.")] = None,
        swap: Annotated[str | None, Option(metavar="A,B", help="Exchange two roles: patient,companion")] = None,
        confirm_roles: Annotated[
            bool, Option("--confirm-roles", help="You have listened, and they are right.")
        ] = False,
        undo: Annotated[bool, Option("--undo", help="Take back the latest edit or correction.")] = False,
        model: Annotated[str | None, Option(metavar="M", help="Score with this model, not its own.")] = None,
    ) -> None:
        """Put right an interview's details or roles, and score it again with its own model."""
        from edge.commands.printing import show_result
        from edge.interviews.changes import Change, ConfirmRoles, describe_undone, read_swap
        from edge.interviews.details import read_details
        from edge.interviews.revise import Revision, revise
        from edge.site.installed import find_model
        from shared.interview.edits import Details
        from shared.runtime.command import say
        from shared.runtime.errors import InputError

        details = read_details(subject, date, age, sex, education)
        changes: list[Change] = [details] if details != Details() else []
        changes += [read_swap(swap)] if swap is not None else [ConfirmRoles()] * confirm_roles
        if undo == bool(changes):
            raise InputError("Give what to mend, or --undo alone. `edge mend --help` lists the choices.")
        revised = revise(folder, Revision(tuple(changes), undo, model=find_model(model) if model else None))
        if undo:
            say(describe_undone(revised.undone))
        elif not revised.changed:
            say("It was so already, and nothing has changed.")
        if revised.stored.folder != folder.resolve():
            say(f"The folder's name showed the old code, so it is now {revised.stored.folder}")
        show_result(revised.stored.folder, revised.stored.result)
