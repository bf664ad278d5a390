"""The question script: what the agent asks, in order. A site can supply its own, as TOML."""

import hashlib
import tomllib
import unicodedata
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

import msgspec

from shared.runtime.errors import InputError
from shared.runtime.text import read_text

FORMAT_VERSION = 1
DEFAULT_SCRIPT = Path(__file__).parents[1] / "data" / "script.toml"

Task = Literal["conversation", "animals", "letter", "picture"]
Unit = Annotated[str, msgspec.Meta(pattern=r"\w", max_length=500)]  # the words for one thing: "boy, lad, son"
Units = Literal["garden", "cookie-theft"] | Annotated[tuple[Unit, ...], msgspec.Meta(min_length=1, max_length=200)]

_RULES = {
    "name": 'a name at its top, such as name = "our-clinic"',
    "prompts": "1 to 100 prompts, each under a line [[prompts]]",
    "id": "an id of up to 40 letters a to z, digits, _ and -",
    "text": "a text of 1 to 1,000 characters",
    "task": f"a task that is one of {', '.join(get_args(Task))}",
    "timer_s": "a timer_s that is a number of seconds, above 0 and up to 600",
    "units": 'units that are "garden", "cookie-theft", or a list such as ["boy, lad", "kite"]',
}


@dataclass(frozen=True)
class Prompt:
    """`audio` and `picture` name files beside the script. `timer_s` makes it a timed task."""

    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9_-]{1,40}$")]
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=1000)]
    task: Task = "conversation"
    timer_s: Annotated[float, msgspec.Meta(gt=0, le=600)] | None = None
    audio: str | None = None
    picture: str | None = None
    units: Units | None = None  # what there is to tell of the picture


@dataclass(frozen=True)
class Script:
    name: str
    prompts: Annotated[tuple[Prompt, ...], msgspec.Meta(min_length=1, max_length=100)]
    format_version: int = FORMAT_VERSION

    @property
    def identity(self) -> str:
        """The script's name in a recipe. It changes with the wording, order, tasks, timers and units."""
        asked = [
            (prompt.id, prompt.text, prompt.task, prompt.timer_s, *([prompt.units] if prompt.units else []))
            for prompt in self.prompts
        ]
        return f"{self.name}@{hashlib.sha256(msgspec.json.encode(asked)).hexdigest()[:12]}"


Part = TypeVar("Part", Prompt, Script)


def read_script(path: Path = DEFAULT_SCRIPT) -> Script:
    """Spacing, and the letter case of keys, ids and tasks, change nothing: not the script's identity either."""
    text = unicodedata.normalize("NFC", read_text(path)).replace("\xa0", " ")
    try:
        written = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'The script {path} is not valid: {error}. Put each text on one line, in plain "straight" quotation marks, '
            "as docs/formats.md shows."
        ) from None
    if isinstance(version := written.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"The script {path} has format {version}, which is too new. Upgrade memvoice.")
    if isinstance(prompts := written.get("prompts"), list):
        written["prompts"] = [
            _checked(prompt, Prompt, f"Prompt {number} of the script {path}")
            for number, prompt in enumerate(prompts, 1)
        ]
    script = _checked(written, Script, f"The script {path}")
    ids = [prompt.id for prompt in script.prompts]
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise InputError(f"The script {path} uses the id {repeated[0]} twice. Give each prompt its own.")
    return script


def _checked(entry: object, kind: type[Part], place: str) -> Part:
    if isinstance(entry, dict):
        entry = {key.lower(): _tidy(key.lower(), value) for key, value in entry.items()}
        known = [field.name for field in fields(kind)]
        if unknown := [key for key in entry if key not in known]:
            raise InputError(f"{place} has the unknown key {unknown[0]!r}. Use: {', '.join(known)}.")
    try:
        return msgspec.convert(entry, kind, strict=False)
    except msgspec.ValidationError as error:
        key = next((key for key in _RULES if f"`$.{key}" in str(error) or f"`{key}`" in str(error)), None)
        need = f"needs {_RULES[key]}" if key else f"is not valid: {error}"
        raise InputError(f"{place} {need}. Mend it as docs/formats.md shows.") from None


def _tidy(key: str, value: object) -> object:
    if key == "units" and isinstance(value, list):
        return [_tidy(key, unit) for unit in value]
    if not isinstance(value, str) or key in ("audio", "picture"):
        return value
    return " ".join((value.lower() if key in ("id", "task", "units") else value).split())
