"""Contributions and results as signed files, in the same envelope as a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shared.exchange import envelope
from shared.exchange.keys import trusted_keys
from shared.interview.recipe import FORMAT_VERSION as RECIPE_VERSION
from shared.runtime.errors import InputError
from shared.runtime.storage import decode_record, write_file
from trainer.sites.together import results
from trainer.sites.together.results import SiteResult

if TYPE_CHECKING:
    from trainer.sites.together.contribution import Contribution

CONTRIBUTION, RESULT = "contribution.json", "result.json"  # a file's one member
SUFFIXES = {CONTRIBUTION: ".contribution", RESULT: ".result"}
Record = TypeVar("Record")


@dataclass(frozen=True)
class Signed(Generic[Record]):
    record: Record
    signer: str  # the key's fingerprint


def write_signed(record: "Contribution | SiteResult", key: Ed25519PrivateKey, out: Path) -> Path:
    """A site's newer file takes the place of its older one."""
    kind = RESULT if isinstance(record, SiteResult) else CONTRIBUTION
    path = out / f"{record.name}{SUFFIXES[kind]}"
    out.mkdir(parents=True, exist_ok=True)
    write_file(path, envelope.seal({kind: msgspec.json.encode(record)}, key))
    return path


def read_signed(paths: Sequence[Path]) -> tuple[list[Signed["Contribution"]], list[Signed[SiteResult]]]:
    """Files that trusted keys signed, and such files in folders. One that is given twice counts once."""
    from trainer.sites.together.contribution import FORMAT_VERSION, Contribution  # a laptop only writes results

    contributions, tests, trusted = [], [], trusted_keys()
    files = {envelope.read_bytes(file): file for path in paths for file in _within(path)}
    for content, path in files.items():
        members, signer = envelope.unseal(content, trusted, path)
        if set(members) == {RESULT}:
            result = decode_record(members[RESULT], SiteResult, results.FORMAT_VERSION, path)
            tests.append(Signed(result, signer.fingerprint))
        elif set(members) == {CONTRIBUTION}:
            given = decode_record(members[CONTRIBUTION], Contribution, FORMAT_VERSION, path)
            if given.recipe and given.recipe.format_version > RECIPE_VERSION:
                raise InputError(f"{path} has a recipe in a newer format than this release reads. Upgrade memvoice.")
            contributions.append(Signed(given, signer.fingerprint))
        else:
            raise InputError(f"{path} is neither a contribution nor a result. Ask for `trainer contribute`'s file.")
    return contributions, tests


def _within(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix.lower() in SUFFIXES.values())
