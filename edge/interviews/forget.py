"""Remove a person who has withdrawn."""

import shutil
from contextlib import suppress

from edge.interviews.holdings import Holdings, find_holdings
from edge.store.folder import SCRATCH
from edge.store.journal import is_locked, lock_in, remove_contents, remove_empty
from edge.store.plan import in_use
from edge.store.tables import without_subject
from shared.runtime.errors import InputError
from shared.runtime.places import strike_off


def forget(held: Holdings) -> Holdings:
    """Remove all that was found, and give what a new search finds. The interviews go last, as they lead to the rest."""
    for folder in held.folders:
        if in_use(folder) or (folder.name.startswith(SCRATCH) and is_locked(folder)):
            raise InputError(f"{folder} is being recorded or analysed. Let that end first.")
    for path in held.files:
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            strike_off(path)
    for table in held.tables:
        with suppress(OSError, InputError):
            without_subject(table, held.subject)
    for folder in held.folders:
        with suppress(OSError):
            with lock_in(folder):
                remove_contents(folder)
            remove_empty(folder.resolve())
            if folder.is_symlink():
                folder.unlink()
    left = find_holdings(held.subject, [folder.parent for folder in held.folders])
    left.folders += [folder for folder in held.folders if folder.exists() and folder not in left.folders]
    left.files += [path for path in held.files if path.exists() and path not in left.files]
    return left
