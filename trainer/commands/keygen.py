"""`trainer keygen`."""

from pathlib import Path
from typing import Annotated

import typer


def keygen(
    name: Annotated[str, typer.Option(help="Your site's name, as other sites will see it.")] = "site",
    out: Annotated[Path, typer.Option(help="The public key's file, or a folder for NAME.pub.")] = Path(),
    key: Annotated[Path | None, typer.Option(help="Keep the private key here, not in the site's store.")] = None,
    passphrase: Annotated[bool, typer.Option("--passphrase", help="Ask for a passphrase to lock it with.")] = False,
) -> None:
    """Make this site's signing key. If it has one, write the public half again."""
    from shared.exchange import keys
    from shared.exchange.names import plain_name
    from shared.runtime.command import say

    name, private_path = plain_name(name), key or keys.signing_key_path()
    if private_path.exists() and not passphrase:
        private = keys.read_signing_key(private_path, lambda: typer.prompt("Passphrase", hide_input=True, err=True))
        say(f"This site already has a signing key, which stays as it is: {private_path}")
    else:
        secret = typer.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True) if passphrase else None
        private = keys.create_signing_key(private_path, secret)
        say(f"Made the private key {private_path}. Back it up, and never send it to anyone.")
    public = keys.PublicKey(private.public_key().public_bytes_raw(), name)
    path = keys.write_public_key(public, out)
    say(f"Send {path.name} to other sites, and read them its fingerprint by telephone: {public.fingerprint}")
    print(path)
