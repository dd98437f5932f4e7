"""Prints bots' output on the terminal."""

from collections.abc import Sequence
from typing import TextIO

from .terminal import escape_control_characters
lazy from ..replay.model import Replay

MAX_FAULT_LOG_LINES = 30


class LiveLog:
    """Prints each complete line on `file`, after its turn and its bot's name."""

    def __init__(self, names: Sequence[str], file: TextIO) -> None:
        self._names, self._file = names, file
        self._source = 0, 0  # the team and the turn of `_partial_line`
        self._partial_line = ""

    def write(self, team: int, turn: int, text: str) -> None:
        if text and (team, turn) != self._source:
            self.flush()
            self._source = team, turn
        *lines, self._partial_line = (self._partial_line + text).split("\n")
        for line in lines:
            self._print_line(line)

    def close(self) -> None:
        self.flush()

    def flush(self) -> None:
        if self._partial_line:
            self._print_line(self._partial_line)
            self._partial_line = ""

    def _print_line(self, line: str) -> None:
        team, turn = self._source
        text = format_log_line(f"turn {turn}, {self._names[team]} ({team}): {line}")
        print(text, file=self._file, flush=True)


def format_log_line(line: str) -> str:
    return escape_control_characters(line.removesuffix("\r").replace("\t", "    "))


def print_fault_logs(replay: Replay) -> None:
    """Prints the end of each failed bot's log on the turn of its fault, which has the traceback."""
    for fault in replay.faults:
        if log := replay.logs.get(fault.turn, ("", ""))[fault.team].rstrip():
            print()
            print(format_log_line(f"{replay.teams[fault.team]} printed on turn {fault.turn}:"))
            for line in log.split("\n")[-MAX_FAULT_LOG_LINES:]:
                print(format_log_line(f"  {line}"))
