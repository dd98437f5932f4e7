"""Loads an external bot from a path or a command line, and compiles it if necessary."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import InputError
from ...files import expand_user
from ..hashing import compute_hash
from .generated_files import remove_generated_files
from .languages import (
    ADAPTER_PLACEHOLDER,
    SOURCE_SUFFIXES,
    get_kit_commands,
    is_runnable,
    needs_build,
)
from .python_form import PythonForms, detect_python_forms
from .snapshot import (
    DirectorySnapshot,
    get_file_contents,
    is_hidden,
    read_directory,
    read_unfiltered_directory,
    write_snapshot,
)
from .submission import BotLocation, locate_bot

KAGGLE_PREFIX = "kaggle:"
COMMAND_PREFIX = "cmd:"


@dataclass(frozen=True)
class ExternalBotSpec:
    """A bot that runs in a subprocess. It contains its files, so it can run on any machine."""

    name: str
    content_hash: str
    command: tuple[str, ...]
    snapshot: DirectorySnapshot = field(repr=False)
    source_directory: str = "."  # where `snapshot` was read; logs show this path
    input_files: tuple[str, ...] = field(default=(), repr=False)
    public_name: str | None = None  # replaces `name` in stored files if that may contain secrets
    source_path: str | None = None  # as the user gave it; None for a command
    entry_point: str | None = None  # relative to `source_directory`; None for a command
    source_hash: str | None = None  # equal for copies of a bot, however they are packed
    has_both_forms: bool = False  # it may run as a kit bot and as a Kaggle agent

    @property
    def is_kaggle_agent(self) -> bool:
        return ADAPTER_PLACEHOLDER in self.command

    @property
    def is_python(self) -> bool:
        return (self.entry_point or "").endswith(".py")


def load_file_bot(
    source_path: str, python: str, as_kaggle: bool | None = None, siblings: Collection[Path] = ()
) -> ExternalBotSpec:
    """Loads a file, a directory or an archive. Without `as_kaggle`, its source decides the form.

    `siblings` are the paths of other bots, which are not part of this one.
    """
    path = expand_user(source_path)
    if not path.exists():
        raise InputError(f"{path} does not exist")
    with locate_bot(path) as location:
        root, entry_point, label, _ = location
        if not (as_kaggle or is_runnable(root / entry_point)):
            raise InputError(
                f"{label / entry_point} is not a bot: it is neither executable, "
                "nor in a kit's language, nor a zip or tar archive"
            )
        is_extracted = root != label
        snapshot = (
            read_unfiltered_directory(root, label)
            if is_extracted
            else _read_own_files(root, entry_point, siblings)
        )
        sources = get_file_contents(
            snapshot if is_extracted else remove_generated_files(snapshot, root)
        )
        is_named_file = root / entry_point == path
        agent_file = entry_point if is_named_file or entry_point.endswith(".py") else "main.py"
        forms = _detect_forms(entry_point, agent_file, sources)
        has_both_forms = as_kaggle is None and all(forms)
        if as_kaggle is None:
            as_kaggle = not forms.is_kit_bot or (all(forms) and _is_kaggle_submission(location))
    if as_kaggle and agent_file not in sources:
        raise InputError(f"{label} has no {agent_file} at its top level")
    build_command, command = (
        ([], [python, ADAPTER_PLACEHOLDER, agent_file])
        if as_kaggle
        else get_kit_commands(entry_point, python)
    )
    bot = ExternalBotSpec(
        source_path,
        compute_hash(tuple(command), files=sources),
        tuple(command),
        snapshot,
        str(label),
        _list_archives(label) if is_extracted else tuple(str(root / name) for name in sources),
        source_path=source_path,
        entry_point=agent_file if as_kaggle else entry_point,
        source_hash=_compute_source_hash(sources, entry_point),
        has_both_forms=has_both_forms,
    )
    return _compile_bot(bot, build_command) if build_command else bot


def _detect_forms(entry_point: str, agent_file: str, sources: dict[str, bytes]) -> PythonForms:
    if not (agent_file.endswith(".py") and agent_file in sources):
        return PythonForms(is_kaggle_agent=False, is_kit_bot=True)
    forms = detect_python_forms(agent_file, sources)
    return forms if agent_file == entry_point else forms._replace(is_kit_bot=True)


def _is_kaggle_submission(location: BotLocation) -> bool:
    return location.is_in_tar and not needs_build(location.root, location.entry_point)


def _read_own_files(root: Path, entry_point: str, siblings: Collection[Path]) -> DirectorySnapshot:
    """Excludes each sibling below `root`, unless a source file of the bot refers to it."""
    excluded = {
        root / sibling.absolute().relative_to(root.absolute())
        for sibling in siblings
        if root.absolute() in sibling.absolute().parents
    } - {root / entry_point}
    while True:
        snapshot = read_directory(root, excluded)
        files = get_file_contents(snapshot)
        text = b"\n".join(files[name] for name in files if name.endswith(SOURCE_SUFFIXES))
        mentioned = {path for path in excluded if _is_referenced(path, text)}
        if not mentioned:
            return snapshot
        excluded -= mentioned


def _is_referenced(path: Path, source: bytes) -> bool:
    """Whether `source` imports `path`, or has it in a string."""
    pattern = rb"""(?:import|from) (?:[\w.]+, *)*%(stem)s\b|["'/]%(stem)s["'./]"""
    return re.search(pattern % {b"stem": re.escape(os.fsencode(path.stem))}, source) is not None


def _list_archives(label: Path) -> tuple[str, ...]:
    return tuple(str(path) for path in (label, *label.parents) if path.is_file())


def _compute_source_hash(sources: dict[str, bytes], entry_point: str) -> str:
    """Ignores hidden files, and the name of the entry point."""
    return compute_hash(
        files={
            "" if name == entry_point else name: content
            for name, content in sources.items()
            if not is_hidden(name)
        }
    )


def load_command_bot(name: str) -> ExternalBotSpec:
    """Snapshots the directory of the first file argument outside `bin`, else the current one."""
    try:
        arguments = shlex.split(name.removeprefix(COMMAND_PREFIX))
    except ValueError as error:
        raise InputError(f"cannot parse the command: {error}") from None
    if not arguments:
        raise InputError("cmd: must be followed by a command")
    paths = {
        index: expand_user(argument)
        for index, argument in enumerate(arguments)
        if (index or "/" in argument) and expand_user(argument).is_file()
    }
    # Any other argument may be a key or a password.
    public_arguments = [
        Path(arguments[0]).name,
        *(path.name for index, path in paths.items() if index),
    ]
    bot_files = [path for path in paths.values() if path.absolute().parent.name != "bin"]
    root = bot_files[0].parent if bot_files else Path()
    snapshot, modification_times = read_directory(root), []
    for index, path in paths.items():
        relative_path = os.path.relpath(path, root)
        if relative_path in snapshot:
            arguments[index] = f"./{relative_path}"
        else:
            arguments[index] = str(path.absolute())
            modification_times.append(path.stat().st_mtime_ns)
    sources = get_file_contents(remove_generated_files(snapshot, root))
    return ExternalBotSpec(
        name,
        compute_hash(arguments, modification_times, files=sources),
        tuple(arguments),
        snapshot,
        str(root),
        (*(str(root / file_name) for file_name in sources), *map(str, paths.values())),
        public_name=f"{COMMAND_PREFIX}{' '.join(public_arguments)}",
    )


def _compile_bot(bot: ExternalBotSpec, command: list[str]) -> ExternalBotSpec:
    name = bot.name
    with tempfile.TemporaryDirectory(prefix="lamplighter-") as directory:
        root = Path(directory).resolve()
        write_snapshot(bot.snapshot, root)
        try:
            completed = subprocess.run(command, cwd=root, capture_output=True, check=False)
        except FileNotFoundError:
            raise InputError(f"{name} requires {command[0]}, which is not installed") from None
        output = (completed.stdout + completed.stderr).decode(errors="replace")
        if completed.returncode:
            lines = output.splitlines()
            errors = [line for line in lines if "error" in line] or lines
            raise InputError(f"{name} does not compile: {' '.join(errors[:1])}")
        bot = replace(bot, snapshot=read_unfiltered_directory(root, Path(bot.source_directory)))
    # tsconfig.json decides where tsc puts the script.
    *launcher, script = bot.command
    if emitted_paths := re.findall(rf"^TSFILE: +(.*/{re.escape(script)})$", output, re.MULTILINE):
        return replace(bot, command=(*launcher, os.path.relpath(min(emitted_paths, key=len), root)))
    return bot
