"""The one file that goes from site to site: a model, its manifest, its card and its test vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shared import __version__
from shared.exchange import envelope
from shared.exchange.keys import PublicKey, trusted_keys
from shared.exchange.names import is_name
from shared.interview.recipe import FORMAT_VERSION as RECIPE_VERSION
from shared.interview.recipe import Recipe
from shared.model_file import Model, open_model
from shared.runtime.errors import InputError
from shared.runtime.storage import decode_record

FORMAT_VERSION = 1
MEMBERS = MANIFEST, MODEL, CARD, VECTORS = "manifest.json", "model.onnx", "card.md", "vectors.json"
TOLERANCE = 1e-4  # processors round float32 sums differently; for an estimate, as a share of its size


@dataclass(frozen=True)
class Manifest:
    name: str
    exported: str  # the date
    model_sha256: str
    classes: tuple[str, ...]
    recipe: Recipe | None
    simulated: bool
    release: str = __version__
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class Vectors:
    """Made-up rows, with the probabilities (or the one estimate) that they had where the model was exported."""

    rows: tuple[tuple[float | None, ...], ...]
    probabilities: tuple[tuple[float, ...], ...]
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class Package:
    manifest: Manifest
    model: Model
    card: str
    signer: PublicKey
    vectors: int  # how many were run


def build_package(model: Model, name: str, exported: str, card: str, key: Ed25519PrivateKey) -> bytes:
    members = {
        MANIFEST: msgspec.json.format(msgspec.json.encode(_manifest(model, name, exported)), indent=1),
        MODEL: model.content,
        CARD: card.encode(),
        VECTORS: msgspec.json.encode(_make_vectors(model)),
    }
    return envelope.seal(members, key)


def read_package(path: Path, name: str | None = None) -> Package:
    """Open a file that a key trusted at this site has signed."""
    return open_package(envelope.read_bytes(path), trusted_keys(), path, name)


def open_package(content: bytes, trusted: Sequence[PublicKey], source: object, name: str | None = None) -> Package:
    """Check the signature, the format, the graph and the test vectors, in that order."""
    members, signer = envelope.unseal(content, trusted, source)
    again = "Ask the sender to export it again."
    manifest = decode_record(members.get(MANIFEST, b""), Manifest, FORMAT_VERSION, source)
    if set(members) != set(MEMBERS):
        raise InputError(f"{source} should hold just {', '.join(MEMBERS)}. {again}")
    if manifest.recipe and manifest.recipe.format_version > RECIPE_VERSION:
        raise InputError(f"{source} has a recipe in a newer format than this release reads. Upgrade memvoice.")
    model = open_model(members[MODEL], name or manifest.name, source)
    if not is_name(manifest.name) or manifest != _manifest(model, manifest.name, manifest.exported, manifest.release):
        raise InputError(f"{source} has a manifest that does not describe its model. {again}")
    vectors = decode_record(members[VECTORS], Vectors, FORMAT_VERSION, source)
    if not _passes(model, vectors):
        raise InputError(
            f"{source} fails its own test vectors: here it gives other results than at the sender's. "
            "Use the same release of memvoice at both sites."
        )
    # The card goes to a terminal, which would obey control characters.
    card = "".join(c for c in members[CARD].decode(errors="replace") if c.isprintable() or c == "\n")
    return Package(manifest, model, card, signer, len(vectors.rows))


def _manifest(model: Model, name: str, exported: str, release: str = __version__) -> Manifest:
    info, digest = model.info, hashlib.sha256(model.content).hexdigest()
    return Manifest(name, exported, digest, info.classes, info.recipe, info.simulated, release)


def _make_vectors(model: Model) -> Vectors:
    """Random rows about the averages that the model already states, so they tell nothing more about anyone."""
    spreads = model.info.cohort.overall
    mean = np.array([spread.mean if spread else 0.0 for spread in spreads])
    sd = np.array([spread.sd if spread else 1.0 for spread in spreads])
    random = np.random.default_rng(0)
    missing = np.array([0, 0, 0, 0, 0.1, 0.1, 0.5, 1])[:, None]
    rows = mean + sd * random.normal(size=(len(missing), len(spreads)))
    rows[random.random(rows.shape) < missing] = np.nan  # stored as null
    return Vectors(tuple(map(tuple, rows.tolist())), tuple(map(tuple, model.predict(rows).round(7).tolist())))


def _passes(model: Model, vectors: Vectors) -> bool:
    target = model.info.target
    relative, absolute = (TOLERANCE, TOLERANCE * target.reach + 1e-7) if target else (0, TOLERANCE)
    return (
        len(vectors.rows) == len(vectors.probabilities)
        and {len(row) for row in vectors.rows} == {len(model.info.features)}
        and {len(row) for row in vectors.probabilities} == {model.info.outputs}
        and np.allclose(model.predict(np.array(vectors.rows, dtype=float)), vectors.probabilities, relative, absolute)
    )
