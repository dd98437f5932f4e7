"""Limits numerical libraries to one thread, since hosts and the arena give a bot one core."""

import os
from contextlib import AbstractContextManager, nullcontext

SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def limit_thread_count() -> None:
    """Limits this process permanently."""
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)  # for libraries that are not loaded yet
    limit_loaded_thread_pools()


def limit_loaded_thread_pools() -> AbstractContextManager[object]:
    """Limits the loaded libraries immediately. Exiting the returned context restores them."""
    try:
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
    except ImportError:  # may be missing on a host
        return nullcontext()
    return threadpool_limits(1)  # type: ignore[no-any-return]
