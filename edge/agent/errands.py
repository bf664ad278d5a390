"""The office's slow work, which runs in the second process. Each errand ends with a sentence for the nurse."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from edge.agent.doctor import Finding, examine
from edge.agent.visits import parts_of
from edge.interviews import revise
from edge.interviews.changes import Change, describe_undone
from edge.interviews.forget import forget
from edge.interviews.history import read_history
from edge.interviews.holdings import Holdings, find_holdings
from edge.interviews.recover import recover
from edge.scoring.result import Result
from edge.scoring.stored import open_interview
from edge.site import installed
from edge.site.settings import Settings
from edge.store.folder import safe_name
from shared.exchange import envelope, keys
from shared.interview.edits import Details
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError, SetupError


@dataclass(frozen=True)
class Mended:
    name: str  # the folder's, which changes if it showed a code that was mended
    said: str


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def mend(folder: Path, change: Change) -> Mended:
    for part in _other_parts(folder) if isinstance(change, Details) else ():
        revise.mend(part, change)
    revised = revise.mend(folder, change)
    return _mended(revised, "Saved." if revised.changed else "It was so already.")


def undo(folder: Path) -> Mended:
    last = read_history(folder).steps[-1:]
    for part in _other_parts(folder):
        if last and isinstance(last[0][0], Details) and read_history(part).steps[-1:] == last:
            revise.undo(part)
    revised = revise.undo(folder)
    return _mended(revised, describe_undone(revised.undone))


def _other_parts(folder: Path) -> list[Path]:
    """The details belong to the whole visit, which may be a recording for each task."""
    return [folder.parent / name for name in parts_of(folder, open_interview(folder).result) if name != folder.name]


def _mended(revised: revise.Revised, said: str) -> Mended:
    return Mended(revised.stored.folder.name, f"{said} {_standing(revised.stored.result)}")


def _standing(result: Result) -> str:
    return "The visit has no score." if result.withheld else "The report is ready."


def rescore(folder: Path, choose: Callable[[], Settings]) -> str:
    return _mended(revise.rescore(folder, choose()), "Done.").said


def finish(folder: Path) -> str:
    result = recover(folder)
    return f"Finished. {_standing(result)}" if result else "It had ended before its first sound, and has been removed."


def check(choose: Callable[[], Settings], out: Path, microphone: str | None, loudspeaker: str | None) -> list[Finding]:
    return list(examine(choose, out, microphone, loudspeaker))


def describe_holdings(subject: str, out: Path) -> str:
    held = _holdings(subject, out)
    similar = f" Similar codes are left alone: {', '.join(held.near)}." if held.near else ""
    if not held.removable:
        raise InputError(f"Nothing was found of {subject}.{similar}{_unreached(held)}")
    return (
        f"Interviews: {len(held.folders)}. Exports and leftovers: {len(held.files)}. "
        f"Tables with their rows: {len(held.tables)}.{similar}"
    )


def withdraw(subject: str, out: Path) -> str:
    held = _holdings(subject, out)
    left = forget(held)
    if left.removable or left.unreached:
        stuck = f" Could not be removed: {', '.join(map(str, left.removable))}." if left.removable else ""
        raise SetupError(f"Something of {subject} may remain.{stuck}{_unreached(left)} Mend that, and try again.")
    if not held.removable:
        raise InputError(f"Nothing was found of {subject}.")
    said = f"{subject} has been withdrawn. Take them out of the diagnosis sheet too."
    if held.tables:
        said += " Models that were trained on their rows must be trained again."
    if held.recordings:
        said += f" Delete the original recordings yourself: {', '.join(map(str, held.recordings))}"
    return said


def _holdings(subject: str, out: Path) -> Holdings:
    return find_holdings(subject, [out] if out.is_dir() else [])


def _unreached(held: Holdings) -> str:
    return "".join(f" Could not be searched: {path} ({why})." for path, why in held.unreached.items())


def read_key(file: Upload) -> keys.PublicKey:
    with _as_file(file) as path:
        return keys.read_public_key(path)


def import_model(file: Upload) -> str:
    signer = envelope.claimed_key(file.content)
    if signer and signer not in [key.raw for key in keys.trusted_keys()]:
        raise InputError("This laptop does not yet trust the model's sender. Get their public key, and add it first.")
    with _as_file(file) as path:
        name, package = installed.import_model(path)
    info = package.model.info
    if installed.read_defaults().current == name:
        return f"Installed {name}, from {package.signer.name}. It is now in use. {why_no_score(info) or ''}".strip()
    if info.simulated or info.recipe is None:
        reason = "It was trained on simulated data." if info.simulated else "It scores tables only."
        return f"Installed {name}, but it will not score visits. {reason}"
    return f"Installed {name}, but the earlier model stays in use. {why_no_score(info)}"


@contextmanager
def _as_file(file: Upload) -> Iterator[Path]:
    """Messages then name the file as the nurse knows it."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / safe_name(file.name)
        path.write_bytes(file.content)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), file.name)) from None
