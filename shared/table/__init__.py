"""Users' sheets, and the training table that is read from one."""

from shared.table.reading import read_table
from shared.table.table import Table

__all__ = ["Table", "read_table"]
