"""The same numbers from NumPy and scikit-learn on any count of cores."""

import contextlib
import warnings
from collections.abc import Iterator

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits


@contextlib.contextmanager
def repeatable() -> Iterator[None]:
    """One thread fixes the order of sums. RFE's passing fits need not converge, so they don't warn."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        yield
