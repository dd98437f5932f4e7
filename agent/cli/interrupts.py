"""Handles SIGINT, SIGTERM and SIGHUP for commands that must save their work."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_once() -> Iterator[Callable[[], None]]:
    """The first signal raises KeyboardInterrupt, and later ones are ignored.

    Yields a function that makes the first signal ignored too.
    """
    is_ignoring = False

    def ignore_interrupts() -> None:
        nonlocal is_ignoring
        is_ignoring = True

    def handle_signal(*_: object) -> None:
        if not is_ignoring:
            ignore_interrupts()
            raise KeyboardInterrupt

    signal_numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal_numbers.append(signal.SIGHUP)
    previous_handlers = {number: signal.signal(number, handle_signal) for number in signal_numbers}
    try:
        yield ignore_interrupts
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
