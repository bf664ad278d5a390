"""Keep glibc from hoarding freed memory."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """With a heap for each thread, each keeps the most that it ever needed. Call it before threads start."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """glibc keeps the holes between blocks that are still in use. After loading a network they are as large as it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
