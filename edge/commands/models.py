"""`edge models`."""

from pathlib import Path
from typing import Annotated

import typer

from edge.commands import options
from shared.runtime.command import new_app, say
from shared.runtime.errors import InputError

models = new_app("Import models from other sites, choose the default, and carry speech models to an offline laptop.")


@models.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A file made by `trainer export`.")],
    name: Annotated[str | None, typer.Option(help="Install it under this name, not the sender's.")] = None,
    use: Annotated[bool, typer.Option(help="Make it the default for interviews.")] = True,
) -> None:
    """Check a signed model, show its card and install it."""
    from edge.site import installed
    from shared.model_file.standing import why_no_score

    before = installed.read_defaults().current
    name, package = installed.import_model(file, name, as_default=use)
    print(package.card)
    say(f"Installed {name}. It is signed by {package.signer.name}, and its {package.vectors} test vectors pass.")
    if package.manifest.simulated:
        say(f"It was trained on simulated data, so it is never the default. To try it, give --model {name}.")
    elif package.manifest.recipe is None:
        say(f"It has no recipe, so it scores tables only: edge predict TABLE --model {name}")
    elif reason := why_no_score(package.model.info):
        kept = f" The default is still {before}." if before not in (None, name) else ""
        say(f"It will score no one. {reason}{kept}")
    elif use:
        back = f" To go back to {before}: edge models use --previous" if before not in (None, name) else ""
        say(f"It is now the default. `edge doctor` checks that this laptop has all that it needs.{back}")


@models.command("list")
def list_() -> None:
    """List the installed models. A star marks the default."""
    from edge.site import installed

    names, default = installed.installed_names(), installed.read_defaults().current
    if not names:
        say("No model is installed. Add one with `edge models import FILE`.")
    for name in names:
        print(f"{'*' if name == default else ' '} {name:{max(map(len, names))}}  {installed.summary(name)}")


@models.command()
def show(model: Annotated[str | None, typer.Argument(help="An installed model or a signed file.")] = None) -> None:
    """Show a model's card, by default that of the default model."""
    from edge.site import installed
    from shared.exchange.package import read_package

    model = model or installed.read_defaults().current
    if model is None:
        raise InputError("This site has no default model. Name one from `edge models list`.")
    package = read_package(Path(model)) if Path(model).is_file() else installed.read_installed(model)
    print(package.card)
    print(f"Signed by {package.signer.name}, {package.signer.fingerprint}")


@models.command()
def use(
    name: Annotated[str | None, typer.Argument(help="An installed model.")] = None,
    previous: Annotated[bool, typer.Option("--previous", help="Go back to the earlier default.")] = False,
    none: Annotated[bool, typer.Option("--none", help="Record and measure without scoring.")] = False,
) -> None:
    """Choose the model that scores interviews when no --model is given."""
    from edge.site import installed
    from shared.model_file.standing import why_no_score

    if [name is not None, previous, none].count(True) != 1:
        raise InputError("Give one of a model's name, --previous and --none.")
    if previous:
        name = installed.use_previous()
    else:
        installed.use(name)
    print(f"The default is now {name}: {installed.summary(name)}" if name else "There is now no default model.")
    if name is None:
        return
    info = installed.read_installed(name).model.info
    if info.recipe is None:
        say("It cannot score recordings, so `edge listen` and `edge analyse` will need another --model.")
    elif reason := why_no_score(info):
        say(f"It will score no one. {reason}")


@models.command()
def remove(name: Annotated[str, typer.Argument(help="An installed model.")]) -> None:
    """Remove an installed model. The scores that it gave stay as they are."""
    from edge.site import installed

    installed.remove(name)
    print(f"Removed {name}.")
    if installed.read_defaults().current is None:
        say("There is no default model, so interviews get no score. Choose one with `edge models use`.")


@models.command()
def trust(
    key: Annotated[Path | None, typer.Argument(help="The sender's .pub file. Without it, list the keys.")] = None,
    name: Annotated[str | None, typer.Option(help="Trust it under this name, not the sender's.")] = None,
    fingerprint: Annotated[str | None, typer.Option(help="Refuse the key unless it has this fingerprint.")] = None,
    revoke: Annotated[str | None, typer.Option(help="Stop trusting the key of this name, and its models.")] = None,
) -> None:
    """Trust another site's public key, list the trusted keys, or revoke one."""
    from edge.site import installed
    from shared.exchange import keys

    if revoke and key:
        raise InputError("Give a key to trust or --revoke, not both.")
    if revoke:
        unusable = installed.revoke_key(revoke)
        print(
            f"Revoked {revoke}." + (f" These models can no longer be used: {', '.join(unusable)}" if unusable else "")
        )
    elif key:
        offered = keys.read_public_key(key)
        trusted = keys.trust(keys.PublicKey(offered.raw, name or offered.name), fingerprint)
        print(f"Trusting {trusted.name}, {trusted.fingerprint}")
        if not fingerprint:
            say("Check this fingerprint with the sender, by telephone, before you import their models.")
    else:
        lines = [f"{known.name}  {known.fingerprint}" for known in keys.trusted_keys()]
        print("\n".join(lines) or "No key is trusted yet.")


@models.command()
def pack(
    out: Annotated[Path, typer.Argument(help="The file to write.")] = Path("speech-models.zip"),
    model: options.Model = None,
    whisper: options.Whisper = None,
    voice_model: options.VoiceModel = None,
    script: options.Script = None,
) -> None:
    """Put the speech models that a model needs into one file, for a laptop that is never online."""
    from edge.site import settings, speech_pack

    chosen = settings.settings_for(model=model, whisper=whisper, script=script, voice_model=voice_model)
    if chosen.diariser:
        raise InputError(
            "A pack cannot hold pyannote.audio's pipelines, as they are pickles. Copy its folder yourself."
        )
    names = speech_pack.write_pack(settings.speech_model_folders(chosen), out)
    say(f"Packed {len(names)} speech models, {out.stat().st_size / 1e6:.0f} MB, SHA-256 {speech_pack.digest(out)}")
    say(f"On the laptop, run: edge models unpack {out.name}")
    print(out)


@models.command()
def unpack(
    file: Annotated[Path, typer.Argument(help="A file made by `edge models pack`.")],
    sha256: Annotated[str | None, typer.Option("--sha256", help="Refuse it unless it has this digest.")] = None,
) -> None:
    """Install the speech models in a pack."""
    from edge.site import speech_pack

    for name, fresh in speech_pack.install_pack(file, sha256).items():
        print(f"{'Installed' if fresh else 'Already had'} {name}")


def register(app: typer.Typer) -> None:
    app.add_typer(models, name="models")
