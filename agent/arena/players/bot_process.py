"""A bot's subprocess: a temporary working directory, and requests with a timeout."""

import errno
import os
import re
import select
import signal
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from time import perf_counter

from .cleanup import BotResources
from .errors import BotError
from .log_buffer import LogBuffer
from .snapshot import DirectorySnapshot, write_snapshot

MAX_RESPONSE_BYTES = 1 << 20
MIN_FREE_BYTES = 1 << 20  # with less in the temporary directory, a failure is not the bot's

_DISK_FULL = re.compile(rb"No space left on device|Disk quota exceeded|\bENOSPC\b")
_END_OF_RESPONSE = re.compile(rb"^D_FINISH\r?\n", re.MULTILINE)
_READ_BYTES = 1 << 16
_POLL_SECONDS = 0.5


class BotProcess:
    def __init__(
        self, command: Sequence[str], snapshot: DirectorySnapshot, env: Mapping[str, str]
    ) -> None:
        self.working_directory = os.path.realpath(tempfile.mkdtemp(prefix="lamplighter-"))
        self.log = LogBuffer()  # the standard error output
        self.on_log: Callable[[bytes], object] | None = None  # receives it as it arrives
        self.pending_output = b""  # the standard output since the last D_FINISH
        self.on_output: Callable[[bytes], object] | None = None
        self._resources = BotResources(self.working_directory)
        with ExitStack() as stack:
            stack.callback(self._resources.release)
            write_snapshot(snapshot, Path(self.working_directory))
            try:
                self._process = Popen(
                    command,
                    cwd=self.working_directory,
                    env={
                        **env,
                        "PWD": self.working_directory,
                        self._resources.marker_variable: "1",
                    },
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise BotError(f"could not start {command[0]}: {error.strerror}") from None
            self._resources.set_process_group(self._process.pid)
            stack.pop_all()
        pipes = self._process.stdin, self._process.stdout, self._process.stderr
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        self._poller = select.poll()
        for pipe in self._stdin, self._stdout, self._stderr:
            os.set_blocking(pipe, False)
        for pipe in self._stdout, self._stderr:
            self._poller.register(pipe, select.POLLIN)

    def request(self, message: str, timeout: float) -> str:
        """Returns the output before the next D_FINISH. Raises TimeoutError or BotError."""
        deadline = perf_counter() + timeout
        unsent = self._write_input(message.encode())
        while unsent or not (terminator := _END_OF_RESPONSE.search(self.pending_output)):
            if len(self.pending_output) > MAX_RESPONSE_BYTES:
                raise BotError(f"printed over {MAX_RESPONSE_BYTES >> 20} MiB in one turn")
            remaining_seconds = deadline - perf_counter()
            if remaining_seconds < 0:
                raise TimeoutError
            ready = self._poller.poll(1000 * min(remaining_seconds, _POLL_SECONDS))
            if not ready and self._process.poll() is not None:  # a child keeps the pipes open
                raise self._create_exit_error()
            for pipe, _ in ready:
                if pipe == self._stdin:
                    self._poller.unregister(self._stdin)
                    unsent = self._write_input(unsent)
                elif pipe == self._stderr:
                    self._read_log()
                elif chunk := os.read(self._stdout, _READ_BYTES):
                    self.pending_output += chunk
                    if self.on_output:
                        self.on_output(chunk)
                else:
                    raise self._create_exit_error()
        response = self.pending_output[: terminator.start()]
        self.pending_output = self.pending_output[terminator.end() :]
        return response.decode(errors="replace")

    def poll_log(self) -> None:
        """Moves the standard error output that is waiting in the pipe to `log`."""
        for pipe, _ in self._poller.poll(0):
            if pipe == self._stderr:
                self._read_log()

    def _read_log(self) -> None:
        if chunk := os.read(self._stderr, _READ_BYTES):
            self.log.append(chunk)
            if self.on_log:
                self.on_log(chunk)
        else:
            self._poller.unregister(self._stderr)

    def check_disk_space(self) -> None:
        """After a failure: raises OSError if a full disk may have caused it."""
        directory = Path(self.working_directory).parent
        usage = os.statvfs(directory)
        has_no_inodes = usage.f_files and not usage.f_favail
        has_no_blocks = usage.f_blocks and usage.f_bavail * usage.f_frsize < MIN_FREE_BYTES
        if has_no_inodes or has_no_blocks or _DISK_FULL.search(self.log.tail):
            raise OSError(
                errno.ENOSPC,
                f"a bot failed on a full disk (check {directory}), so its game is discarded",
            )

    def close(self) -> None:
        with self._process:  # closes the pipes and waits
            self._resources.release()

    def _write_input(self, content: bytes) -> bytes:
        """Writes without blocking, and returns the unwritten bytes."""
        try:
            content = content[os.write(self._stdin, content) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            return b""  # the next read reports the exit status
        if content:
            self._poller.register(self._stdin, select.POLLOUT)
        return content

    def _create_exit_error(self) -> BotError:
        try:
            status = self._process.wait(_POLL_SECONDS)
        except TimeoutExpired:
            return BotError("closed its standard output")
        if status < 0:
            return BotError(f"was ended by signal {-status} ({signal.strsignal(-status)})")
        return BotError(f"exited with status {status}", exit_status=status)
