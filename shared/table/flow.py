"""The flow of participants into a table. It lies beside the table, and holds only counts."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shared.runtime.errors import InputError
from shared.runtime.storage import read_record

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Step:
    """`people` counts those who lost their last visit for this reason, so the steps add up."""

    reason: str
    people: int
    visits: int


@dataclass(frozen=True)
class Flow:
    """The first step is everyone who was considered and the last is the table. Those between were left out."""

    steps: tuple[Step, ...]
    digests: tuple[str, ...]  # of the table as written, and of the one that it replaced, should that write have failed
    format_version: int = FORMAT_VERSION


def flow_path(table: Path) -> Path:
    return table.with_suffix(".flow.json")


def read_flow(table: Path) -> Flow | None:
    with suppress(InputError):
        return read_record(flow_path(table), Flow, FORMAT_VERSION)
    return None


def steps_into(table: Path, rows: int) -> tuple[Step, ...]:
    """None once rows have been added or deleted by hand, as the counts would then be wrong."""
    flow = read_flow(table)
    return flow.steps if flow and flow.steps and flow.steps[-1].visits == rows else ()
