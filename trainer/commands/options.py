"""Options that several commands share. Those that go together are one dataclass, which a command takes whole."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    from shared.table import Table
    from trainer.study.runner import Runner


def option(metavar: str, words: str) -> Any:
    return typer.Option(metavar=metavar, help=words)


Seed = Annotated[int, option("N", "The same seed gives the same result.")]
Out = Annotated[Path, option("DIR", "Where the results go.")]
Key = Annotated[Path | None, option("FILE", "The private key, if it is not in the site's store.")]
Split = Annotated[str | None, option("COLUMN", "Use this column's own train and test people, in place of folds.")]
Target = Annotated[str | None, option("COLUMN", "Estimate this score, such as MMSE, in place of the class.")]


@dataclass(frozen=True)
class Columns:
    subject: Annotated[str, option("COLUMN", "The column of people's codes.")] = "subject"
    label: Annotated[str, option("COLUMN", "The column of classes.")] = "label"


@dataclass(frozen=True)
class Reading(Columns):
    features: Annotated[
        list[str] | None, option("FAMILY,...", "Only these families, tasks, columns or patterns, such as 'patient_*'.")
    ] = None
    keep: Annotated[
        list[str] | None, option("COLUMN", "Use this column, such as age, as a feature. May be repeated.")
    ] = None
    ignore: Annotated[
        list[str] | None, option("COLUMN", "Leave out this column, family, task or pattern. May be repeated.")
    ] = None

    def read(self, path: Path, target: str | None = None, split: str | None = None) -> tuple["Table", dict[str, Any]]:
        """The table, and the `features` and `ignore` that are still to be applied to it."""
        from shared.table import read_table
        from trainer.data.families import names_a_group

        # A single column is left out as the file is read, since it may hold anything.
        groups = [text for text in self.ignore or () if any(map(names_a_group, listed([text])))]
        single, keep = [text for text in self.ignore or () if text not in groups], self.keep or []
        table = read_table(
            path, subject=self.subject, label=self.label, keep=keep, ignore=single, target=target, split=split
        )
        return table, {"features": listed(self.features) + keep if self.features else [], "ignore": listed(groups)}


@dataclass(frozen=True)
class Screening:
    positive: Annotated[list[str] | None, option("A,B", "Screen for these classes against the rest.")] = None
    sensitivity: Annotated[float | None, option("SHARE", "The sensitivity to set the threshold for. Default: 0.9.")] = (
        None
    )
    prevalence: Annotated[
        float | None, option("SHARE", "Of those classes, for predictive values. Default: the table's.")
    ] = None

    def arguments(self, table: "Table") -> dict[str, Any]:
        return vars(self) | {"positive": listed(self.positive, whole=table.labels.tolist())}


@dataclass(frozen=True)
class Machines:
    workers: Annotated[int | None, option("N", "Processes on this machine. Default: one a core, up to 8.")] = None
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask cluster; tls:// beyond this machine.")] = None
    tls: Annotated[Path | None, option("DIR", "Holds the cluster's ca.pem, and your cert.pem and key.pem.")] = None

    def running(self, out: Path) -> "AbstractContextManager[Runner]":
        """A bad choice of machines is refused at once. Nothing starts until the block is entered."""
        from shared.runtime.jobs import Compute
        from trainer.study.runner import resumable

        return resumable(out, Compute(self.scheduler, self.tls, self.workers), _bar)


@contextmanager
def _bar(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """A progress bar, which redraws seldom when it goes to a log."""
    from tqdm import tqdm

    with tqdm(total=total, desc="Training", unit=unit, mininterval=0.1 if sys.stderr.isatty() else 30) as bar:
        yield bar.update


def signing_key(path: Path | None) -> "Ed25519PrivateKey":
    from shared.exchange import keys

    return keys.read_signing_key(
        path or keys.signing_key_path(), lambda: typer.prompt("Passphrase", hide_input=True, err=True)
    )


def listed(texts: Iterable[str] | None, whole: Iterable[str] = ()) -> list[str]:
    """The names in options that may be repeated and hold commas. Those in `whole` have a comma of their own."""
    names = set(whole)
    return [
        name.strip() for text in texts or () for name in ([text] if text in names else text.split(",")) if name.strip()
    ]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of a command's dataclasses as options, as it has no groups of its own."""
    own = inspect.signature(command).parameters
    groups = {
        name: each.annotation
        for name, each in own.items()
        if isinstance(each.annotation, type) and is_dataclass(each.annotation)
    }
    fields = {name: inspect.signature(kind).parameters for name, kind in groups.items()}

    @wraps(command)
    def run(**given: Any) -> None:
        made = {name: kind(**{field: given.pop(field) for field in fields[name]}) for name, kind in groups.items()}
        command(**given, **made)

    flat = [field for name, each in own.items() for field in fields.get(name, {name: each}).values()]
    vars(run)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run
