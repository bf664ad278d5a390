"""`trainer contribute`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Key, Reading, option, signing_key


def contribute(
    table: Annotated[Path, typer.Argument(help="This site's people, with their classes.")],
    *,
    name: Annotated[str, option("NAME", "This site's name. Keep it for every later contribution.")],
    out: Annotated[Path, option("DIR", "Where NAME.contribution goes.")] = Path(),
    reading: Reading,
    key: Key = None,
) -> None:
    """Sign this site's averages, and no row, as one file for `trainer combine`."""
    from shared.runtime.command import say
    from trainer.data.families import choose_features
    from trainer.sites.together import contribution, files

    private, (whole, choice) = signing_key(key), reading.read(table)
    given = contribution.contribute(choose_features(whole, **choice), name)
    path, groups = files.write_signed(given, private, out), len(given.averages["mixes"])
    if given.simulated:
        say("The table is simulated, and any model made with it will be marked so.")
    if groups == 1:
        say("These people form one group, so they add to what is known of the spread, but compare no classes.")
    say(
        f"It holds rounded averages over {groups} group(s) of five or more people. Someone who has a person's own "
        f"measurements can tell whether they took part: simple attacks reach an AUC of {given.exposure.membership:.2f} "
        f"(0.5 is guessing, and 1 is certainty; an ordinary model gives {given.model_exposure.membership:.2f}). "
        "Send it only under an agreement."
    )
    print(path)
