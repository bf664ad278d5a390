"""A site's Ed25519 signing key, and the public keys that it trusts."""

import base64
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from shared.exchange.names import is_name, plain_name
from shared.runtime.errors import InputError
from shared.runtime.storage import home, private_folder, write_file
from shared.runtime.text import read_text

MAX_KEY_BYTES = 10_000


@dataclass(frozen=True)
class PublicKey:
    raw: bytes
    name: str = ""

    @property
    def line(self) -> str:
        """The key as OpenSSH writes it: one line, which can be pasted into an email."""
        key = Ed25519PublicKey.from_public_bytes(self.raw)
        return f"{key.public_bytes(forms.Encoding.OpenSSH, forms.PublicFormat.OpenSSH).decode()} {self.name}".strip()

    @property
    def fingerprint(self) -> str:
        """What two sites compare by telephone. `ssh-keygen -l` prints the same."""
        digest = hashlib.sha256(base64.b64decode(self.line.split()[1])).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def signing_key_path() -> Path:
    return home() / "signing-key.pem"


def create_signing_key(path: Path, passphrase: str | None = None) -> Ed25519PrivateKey:
    """Make a key that only the owner can read. One that is already there is never replaced."""
    from filelock import FileLock

    key = Ed25519PrivateKey.generate()
    lock = forms.BestAvailableEncryption(passphrase.encode()) if passphrase else forms.NoEncryption()
    private_folder(path.parent)
    with FileLock(private_folder(home()) / "keys.lock"):
        if path.exists():
            raise InputError(f"{path} exists, and other sites may trust it. Name a new file with `key=`.")
        write_file(path, key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, lock))
    return key


def read_signing_key(path: Path, passphrase: Callable[[], str]) -> Ed25519PrivateKey:
    """`passphrase` is asked only if the key has one."""
    if not path.is_file():
        raise InputError(f"There is no signing key {path}. Make one with `trainer keygen`, or name yours with `key=`.")
    content = path.read_bytes() if path.stat().st_size <= MAX_KEY_BYTES else b""
    secret = passphrase().encode() if b"ENCRYPTED PRIVATE KEY" in content else None
    try:
        key = forms.load_pem_private_key(content, secret)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if isinstance(key, Ed25519PrivateKey):
        return key
    if secret is not None:
        raise InputError(f"That passphrase does not open {path}. Try again.")
    raise InputError(f"{path} is not a signing key. Name the private key that `trainer keygen` made.")


def write_public_key(key: PublicKey, out: Path) -> Path:
    """Write it as `out`, or into it if it is a folder or has no suffix. No other file is replaced."""
    path = out / f"{key.name}.pub" if out.is_dir() or not out.suffix else out
    if path.exists() and path.read_bytes().split()[:2] != key.line.encode().split()[:2]:
        raise InputError(f"{path} exists and is not this site's public key. Give another name with `out=`.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, key.line + "\n")
    return path


def read_public_key(path: Path) -> PublicKey:
    """Its name is the one that the file gives, or else the file's own."""
    text = read_text(path) if not path.is_file() or path.stat().st_size <= MAX_KEY_BYTES else ""
    if "PRIVATE KEY" in text:
        raise InputError(f"{path} is a private key, which must stay with its owner. Ask for the .pub file.")
    words = text.split()
    try:
        key = forms.load_ssh_public_key(" ".join(words[:2]).encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(f"{path} is damaged or is not a public key. Ask for the .pub file that `trainer keygen` made.")
    return PublicKey(key.public_bytes_raw(), " ".join(words[2:]) or path.stem)


def trusted_keys() -> list[PublicKey]:
    paths = sorted(_trusted_folder().glob("*.pub"))
    return [PublicKey(read_public_key(path).raw, path.stem) for path in paths if is_name(path.stem)]


def trust(key: PublicKey, fingerprint: str | None = None) -> PublicKey:
    """Trust a key, and return it under the name that it has here. A name never passes to another key unasked."""
    from filelock import FileLock

    if fingerprint is not None and not key.fingerprint.endswith(":" + fingerprint.strip().rpartition(":")[2]):
        raise InputError(f"This key's fingerprint is {key.fingerprint}, not the one given. Ask the sender about it.")
    key = PublicKey(key.raw, plain_name(key.name))
    with FileLock(private_folder(home()) / "keys.lock"):
        for known in trusted_keys():
            if known.raw == key.raw:
                return known
        path = private_folder(_trusted_folder()) / f"{key.name}.pub"
        if path.exists():
            raise InputError(f"Another key is trusted as {key.name}. Give this one a name of its own with `name=`.")
        write_file(path, key.line + "\n")
    return key


def revoke(name: str) -> None:
    path = _trusted_folder() / f"{plain_name(name)}.pub"
    if not path.exists():
        raise InputError(f"No key is trusted as {name}. `edge models trust` lists them.")
    path.unlink()


def _trusted_folder() -> Path:
    return home() / "trusted"
