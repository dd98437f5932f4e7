"""pdb for a bot whose standard streams are redirected."""

import pdb
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any
from unittest.mock import patch

from ...hosts.imports import PACKAGE_NAME
from .streams import redirect_streams


class BotDebugger(pdb.Pdb):
    """Create it before the streams are redirected. `is_own_file` selects the author's code."""

    def __init__(self, is_own_file: Callable[[str], bool], is_enabled: Callable[[], bool]) -> None:
        super().__init__(skip=[f"{PACKAGE_NAME}.*"], nosigint=True)
        self._is_own_file, self._is_enabled = is_own_file, is_enabled
        self.has_quit = self._awaits_own_frame = False
        self._terminal_streams = sys.stdin, sys.stdout, sys.stderr
        self.reset()

    def get_stack(self, frame: FrameType | None, traceback: Any) -> tuple[list[Any], int]:
        """Omits the frames above the author's. After an exception, selects their innermost."""
        stack, index = super().get_stack(frame, traceback)
        own_indices = [i for i, (entry, _) in enumerate(stack) if self._is_own_frame(entry)] or [0]
        index = index if frame else own_indices[-1]
        return stack[own_indices[0] :], max(index - own_indices[0], 0)

    def stop_here(self, frame: FrameType) -> bool:
        return (self._is_own_frame(frame) or not self._awaits_own_frame) and super().stop_here(
            frame
        )

    def _is_own_frame(self, frame: FrameType) -> bool:
        return self._is_own_file(frame.f_code.co_filename)

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        self._awaits_own_frame = False
        with redirect_streams(*self._terminal_streams):
            super().interaction(frame, traceback)
        self.has_quit = self.quitting

    @contextmanager
    def handle_breakpoints(self) -> Iterator[None]:
        """`breakpoint()` and `pdb.set_trace()` stop here, but only while `is_enabled`."""

        def stop_in_caller(*_: object, **__: object) -> None:
            if self._is_enabled():
                self.set_trace(sys._getframe(1))

        with (
            patch.object(sys, "breakpointhook", stop_in_caller),
            patch.object(pdb, "set_trace", stop_in_caller),
        ):
            try:
                yield
            finally:
                sys.setprofile(None)
                self.set_quit()

    def stop_on_call(self, code: CodeType | None = None) -> None:
        """Stops when `code` is next called or, without it, any of the author's functions."""

        def check_call(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and (frame.f_code is code if code else self._is_own_frame(frame)):
                sys.setprofile(None)
                self.set_trace(frame)

        sys.setprofile(check_call)

    def stop_in_own_frame(self) -> None:
        """Stops when control returns to the innermost of the author's frames on the stack."""
        frame: FrameType | None = sys._getframe()
        while frame and not self._is_own_frame(frame):
            frame = frame.f_back
        self._awaits_own_frame = True
        self.set_trace(frame)

    def inspect_error(self, error: BaseException) -> None:
        self.reset()
        self.interaction(None, error)
