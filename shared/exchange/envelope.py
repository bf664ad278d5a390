"""A zip archive whose comment signs every byte before it.

Anyone can open the archive to see what it holds. memvoice checks the signature first, so it never unpacks a
stranger's bytes.
"""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from shared.exchange.keys import PublicKey
from shared.model_file import MAX_MODEL_BYTES
from shared.runtime.errors import InputError

FORMAT_VERSION = 1
MAX_BYTES = MAX_MODEL_BYTES + 20 * 2**20
ZIP_MARK = b"PK\x03\x04"

_SIGNATURE_DIGITS = 128
_COMMENT = re.compile(rb"memvoice-signed (\d{1,6}) ed25519 ([0-9a-f]{64}) ([0-9a-f]{128})\Z")


def seal(members: Mapping[str, bytes], key: Ed25519PrivateKey) -> bytes:
    """Members carry no date, owner or folder, so equal content gives equal bytes."""
    opening = f"memvoice-signed {FORMAT_VERSION} ed25519 {key.public_key().public_bytes_raw().hex()} "
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
        archive.comment = opening.encode() + b"0" * _SIGNATURE_DIGITS
    signed = buffer.getvalue()[:-_SIGNATURE_DIGITS]
    return signed + key.sign(signed).hex().encode()


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise _oversized(path)
    return path.read_bytes()


def unseal(content: bytes, trusted: Sequence[PublicKey], source: object) -> tuple[dict[str, bytes], PublicKey]:
    """The members and the trusted key that signed them. `source` names the file in errors."""
    signer = _signer(content, source)
    known = next((key for key in trusted if key.raw == signer.raw), None)
    if known is None:
        raise InputError(
            f"{source} is signed by a key that this site does not trust ({signer.fingerprint}). "
            "Get the sender's public key by another route, and run `edge models trust KEY.pub`."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise _oversized(source)
            if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                raise zipfile.BadZipFile
            return {member.filename: archive.read(member) for member in members}, known
    except (zipfile.BadZipFile, RuntimeError, EOFError, UnicodeError):
        raise InputError(f"{source} was damaged before it was signed. Ask the sender to export it again.") from None


def claimed_key(content: bytes) -> bytes | None:
    """The key that a file says it was signed with. Nothing is verified."""
    comment = _COMMENT.search(content[-1000:])
    return bytes.fromhex(comment[2].decode()) if comment else None


def _signer(content: bytes, source: object) -> PublicKey:
    again = "Ask the sender for a fresh copy."
    tail = content[-1000:]
    version = re.search(rb"memvoice-signed (\d{1,6}) ", tail)
    if version and int(version[1]) > FORMAT_VERSION:
        raise InputError(
            f"{source} has a newer format, {int(version[1])}; this release reads up to {FORMAT_VERSION}. "
            "Upgrade memvoice."
        )
    comment = _COMMENT.search(tail)
    if comment is None:
        if version or not content or (content.startswith(ZIP_MARK) and b"PK\x05\x06\0\0\0\0" not in tail):
            raise InputError(f"{source} is truncated or damaged: its signature is not whole. {again}")
        raise InputError(f"{source} is not signed. Ask the sender for the file that `trainer export` makes, unopened.")
    raw, signature = bytes.fromhex(comment[2].decode()), bytes.fromhex(comment[3].decode())
    try:
        Ed25519PublicKey.from_public_bytes(raw).verify(signature, content[:-_SIGNATURE_DIGITS])
    except InvalidSignature:
        raise InputError(f"{source} was altered after it was signed: the signature does not match. {again}") from None
    return PublicKey(raw)


def _oversized(source: object) -> InputError:
    return InputError(f"{source} is oversized: the limit for a signed model is {MAX_BYTES >> 20} MB. Check the file.")
