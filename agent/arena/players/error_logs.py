"""Extracts the cause of a failure from a bot's standard error."""

import re

from ...hosts.imports import PACKAGE_NAME

MAX_LINE_LENGTH = 300

_PYTHON_FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.MULTILINE)
_ERROR_LINE = re.compile(
    r'^\s*(?:Exception in thread "[^"]*" )?([\w.]*(?:Error|Exception)\b.*)', re.MULTILINE
)
_JAVA_FRAME = re.compile(r"^\s+at (?!java\.)[^(]+\((\w+\.java):(\d+)\)", re.MULTILINE)


def contains_traceback(log: str) -> bool:
    return '  File "' in log  # not anchored, since an exception group indents its frames


def extract_exception(log: str, source_directory: str) -> str | None:
    """The last exception, with its innermost line below `source_directory`."""
    frames = list(_PYTHON_FRAME.finditer(log))
    if frames and (exception := re.search(r"\n(\S.*)", log[frames[-1].end() :])):
        own_frames = [
            frame
            for frame in frames
            if frame[1].startswith(f"{source_directory}/")
            and not frame[1].startswith(f"{source_directory}/{PACKAGE_NAME}/")  # a bundled core
        ]
        return _format_exception(exception[1], own_frames[-1] if own_frames else None)
    if not (errors := list(_ERROR_LINE.finditer(log))):
        return None
    # These languages list the innermost frame first. Node puts a syntax error's line above it.
    node_frame = re.compile(rf"(?:^|[ (])({re.escape(source_directory)}/[^:\n]+):(\d+)", re.M)
    end = errors[-1].end()
    frame = node_frame.search(log, end) or _JAVA_FRAME.search(log, end) or node_frame.search(log)
    return _format_exception(errors[-1][1], frame)


def format_last_error(log: str, source_directory: str) -> str:
    """A suffix for a message: the exception, or else the log's last line, if it has one."""
    last_line = log.strip().rpartition("\n")[2][:MAX_LINE_LENGTH]
    error = extract_exception(log, source_directory) or last_line
    return f", with the error: {error}" if error else ""


def _format_exception(exception: str, frame: re.Match[str] | None) -> str:
    location = f" ({frame[1]}, line {frame[2]})" if frame else ""
    return exception.strip()[:MAX_LINE_LENGTH] + location
