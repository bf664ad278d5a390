"""Names that sites give to models and keys. They become file names on every system, so they are kept plain."""

import re

from shared.runtime.errors import InputError

_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9])?")


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def plain_name(text: str) -> str:
    """A name as it is stored: "Leeds General" is leeds-general."""
    name = "-".join(text.lower().split())
    if not is_name(name):
        raise InputError(
            f"{text[:80]!a} cannot be a name. Use up to 64 letters (a to z), digits and hyphens, such as leeds-2027."
        )
    return name
