"""Return freed memory to the system."""

import ctypes
import platform


def give_back_memory() -> None:
    """glibc keeps the holes between blocks that are still in use. After loading a network they are as large as it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
