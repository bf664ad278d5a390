"""A fitted model as one signed file for another site."""

import datetime
import hashlib
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jinja2 import Environment, PackageLoader, StrictUndefined

from shared.exchange.names import plain_name
from shared.exchange.package import build_package
from shared.exchange.store import SUFFIX
from shared.model_file import FEWEST_PEOPLE, Model
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError
from shared.runtime.storage import write_file
from trainer.study.points import points

MAX_ABOUT_LENGTH = 20_000


def export_model(
    model: Model, key: Ed25519PrivateKey, out: Path = Path(), name: str | None = None, about: str = ""
) -> Path:
    """Write the signed file as `out`, or into it if it is a folder or has no suffix. `about` goes on the card."""
    if min(model.info.cohort.people.values(), default=0) < FEWEST_PEOPLE:
        raise InputError(
            f"{model.name} has a class of fewer than {FEWEST_PEOPLE} people, who could be singled out. "
            "Fit it again without that class, or with more people in it."
        )
    if len(about) > MAX_ABOUT_LENGTH:
        raise InputError(f"The text for the card is over the limit of {MAX_ABOUT_LENGTH:,} characters. Shorten it.")
    # Not named after its folder: nothing about this machine's paths may travel.
    name = plain_name(name or f"model-{hashlib.sha256(model.content).hexdigest()[:8]}")
    today = datetime.date.today().isoformat()
    content = build_package(model, name, today, model_card(model, name, today, about), key)
    path = out / f"{name}{SUFFIX}" if out.is_dir() or not out.suffix else out
    if path.is_file() and path.suffix.lower() != SUFFIX:
        raise InputError(f"{path} exists and is not a {SUFFIX} file. Give another name with `out=`.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, content)
    return path


def model_card(model: Model, name: str, date: str, about: str = "") -> str:
    """Markdown that also reads well in a terminal. All its figures come from the model's own description."""
    pages = Environment(
        loader=PackageLoader("trainer.sites", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters["points"] = lambda score: "-" if score is None else points(score)
    info = model.info
    ranked = sorted(zip(info.features, info.importance, strict=True), key=lambda pair: -pair[1])
    return pages.get_template("card.md").render(
        name=name,
        date=date,
        about=about.strip(),
        info=info,
        barred=why_no_score(info),
        results=info.results,
        cohort=info.cohort,
        used=[pair for pair in ranked if pair[1] > 0],
        width=max(map(len, ("class", *info.classes))),
        sha256=hashlib.sha256(model.content).hexdigest(),
        fewest=FEWEST_PEOPLE,
    )
