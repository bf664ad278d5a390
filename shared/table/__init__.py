"""Users' sheets, and the training table that is read from one."""

from shared.table.reading import Table, read_table

__all__ = ["Table", "read_table"]
