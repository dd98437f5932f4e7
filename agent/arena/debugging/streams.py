"""Standard streams that connect a bot in this process to a debug session."""

import codecs
import io
import sys
from collections import deque
from collections.abc import Buffer, Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from ..players.responses import extract_printed_text, format_kit_input, parse_response
from .session import DebugSession


class SessionFinished(BaseException):
    """Ends a kit bot's main loop, which `except Exception` must not prevent."""


class KitConnection:
    """The arena's end of the kit protocol. The bot's reads and writes advance the session."""

    def __init__(self, session: DebugSession, on_observation_read: Callable[[], object]) -> None:
        self._session, self._on_observation_read = session, on_observation_read
        self._input_lines: deque[str] = deque()
        self._is_waiting_for_response = False
        self._response_lines: list[str] = []
        self._partial_line = ""

    def read_line(self) -> str:
        if self._session.is_finished:
            raise SessionFinished
        if not self._input_lines:
            if self._is_waiting_for_response:
                raise EOFError("the bot read past D_DONE without printing D_FINISH")
            text = format_kit_input(self._session.game, self._session.team)
            self._input_lines += text.splitlines(keepends=True)
            self._is_waiting_for_response = True
        if len(self._input_lines) == 1:
            self._on_observation_read()
        return self._input_lines.popleft()

    def write(self, text: str) -> None:
        session = self._session
        *lines, self._partial_line = (self._partial_line + text).split("\n")
        for line in lines:
            if line.removesuffix("\r") != "D_FINISH":
                self._response_lines.append(line)
                session.write_output(extract_printed_text(line))
            elif self._is_waiting_for_response:
                response, self._response_lines = "\n".join(self._response_lines), []
                self._is_waiting_for_response = False
                session.end_turn(parse_response(response, session.game, session.team)[0])


def create_input_stream(read_line: Callable[[], str]) -> TextIO:
    return io.TextIOWrapper(io.BufferedReader(_LineReader(read_line)), encoding="utf-8")


def create_output_stream(write: Callable[[str], object]) -> TextIO:
    return io.TextIOWrapper(
        _CallbackWriter(write), "utf-8", errors="backslashreplace", write_through=True
    )


@contextmanager
def redirect_streams(stdin: TextIO, stdout: TextIO, stderr: TextIO) -> Iterator[None]:
    previous_stdin, sys.stdin = sys.stdin, stdin
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr):
            yield
    finally:
        sys.stdin = previous_stdin


class _LineReader(io.RawIOBase):
    def __init__(self, read_line: Callable[[], str]) -> None:
        self._read_line, self._unread = read_line, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        content = self._unread or self._read_line().encode()
        content, self._unread = content[: len(view)], content[len(view) :]
        view[: len(content)] = content
        return len(content)


class _CallbackWriter(io.BytesIO):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def write(self, content: Buffer) -> int:
        self._write(self._decoder.decode(content))
        return len(memoryview(content))
