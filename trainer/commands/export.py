"""`trainer export`."""

from pathlib import Path
from typing import Annotated

import typer

from trainer.commands.options import Key, signing_key


def export(
    model: Annotated[str, typer.Argument(help="A model.onnx, or the folder that holds it.")] = "models",
    out: Annotated[Path, typer.Option(help="The signed file, or a folder for NAME.memvoice.")] = Path(),
    name: Annotated[str | None, typer.Option(help="What other sites will call the model.")] = None,
    about: Annotated[
        Path | None, typer.Option(help="Text for the card: setting, dates, who was eligible, how they were diagnosed.")
    ] = None,
    key: Key = None,
) -> None:
    """Sign a model, with its card and test vectors, as one file for other sites."""
    from shared.exchange import keys
    from shared.exchange.store import open_named
    from shared.runtime.command import say
    from shared.runtime.text import read_text
    from trainer.sites.exporting import export_model

    fitted, text = open_named(model), read_text(about) if about else ""
    private = signing_key(key)
    path = export_model(fitted, private, out, name, text)
    if fitted.info.simulated:
        say("This model was trained on simulated data. Its card says so, and no site can make it the default.")
    say(f"Signed with {keys.PublicKey(private.public_key().public_bytes_raw()).fingerprint}.")
    print(path)
