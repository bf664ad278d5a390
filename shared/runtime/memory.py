"""Keep glibc from hoarding freed memory."""

import ctypes
import os
import platform

# Each setting's variable, its number for `mallopt`, and its value.
_SMALL_HEAP = ("MALLOC_ARENA_MAX", -8, 1), ("MALLOC_MMAP_THRESHOLD_", -3, 1 << 20)


def keep_heap_small() -> None:
    """For this process and its children. A heap keeps the most that it ever held, so have one, with no large array."""
    if platform.libc_ver()[0] == "glibc":
        for variable, number, value in _SMALL_HEAP:
            os.environ[variable] = str(value)
            ctypes.CDLL(None).mallopt(number, value)


def give_back_memory() -> None:
    """glibc keeps the holes between blocks that are still in use. After loading a network they are as large as it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
