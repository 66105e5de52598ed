"""What the processor offers, and how to be frugal with it and with memory."""

import ctypes
import gc
import platform

from ibid_indexer.errors import IbidError

# M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX.
_MALLOC_OPTIONS = {-1: 16_000_000, -3: 4_000_000, -8: 2}


def require_supported_cpu() -> None:
    """LanceDB's x86 builds die of an illegal instruction without AVX2, so ask before importing it."""
    if platform.machine().lower() in ("x86_64", "amd64") and not _has_avx2():
        raise IbidError(
            "This processor lacks AVX2, which LanceDB needs. In a virtual machine, pass the host's "
            "CPU type through; otherwise run ibid on another machine."
        )


def _has_avx2() -> bool:
    from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

    return bool(__cpu_features__.get("AVX2", True))


def collect_garbage_seldom() -> None:
    """Indexing makes millions of small objects and few cycles, and each search for one stops every thread.

    A question leaves large cycles, though, so the older generations must not wait long for their turn.
    """
    gc.set_threshold(50_000, 1, 1)


def return_memory_promptly() -> None:
    """By default glibc keeps freed blocks of up to 32 MB for each thread, and Arrow keeps its own besides."""
    if platform.libc_ver()[0] == "glibc":
        import pyarrow as pa

        pa.set_memory_pool(pa.system_memory_pool())
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
