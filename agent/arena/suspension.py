"""Detects that this process was stopped, or that the machine slept."""

from threading import Event, Thread
from time import time  # unlike the monotonic clock, it runs while the machine sleeps

HEARTBEAT_SECONDS = 0.2
MAX_GAP_SECONDS = 1.0


class SuspensionMonitor:
    """Counts gaps in the heartbeat of a background thread. Call `close` to stop it."""

    def __init__(self) -> None:
        self._last_heartbeat = time()
        self._suspension_count = 0
        self._closed = Event()
        self._thread = Thread(target=self._run_heartbeat, daemon=True)
        self._thread.start()

    def count_suspensions(self) -> int:
        """Also a heartbeat, since the caller may resume before the thread does."""
        current_time = time()
        if current_time - self._last_heartbeat > MAX_GAP_SECONDS:
            self._suspension_count += 1
        self._last_heartbeat = current_time
        return self._suspension_count

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _run_heartbeat(self) -> None:
        while not self._closed.wait(HEARTBEAT_SECONDS):
            self.count_suspensions()
