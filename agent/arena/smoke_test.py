"""The self-play game that a submission must complete before it is written."""

from collections.abc import Collection
from dataclasses import dataclass

from ..hosts.bundle import Files
from ..hosts.imports import PACKAGE_NAME
from ..replay.model import Replay
from .game_runner import GameRunner
from .players.error_logs import contains_traceback, format_last_error
from .players.external_bot import ExternalBotSpec
from .players.languages import ADAPTER_PLACEHOLDER
from .players.snapshot import DirectorySnapshot, FileEntry
from .replay_prefix import create_empty_replay

# These are installed here, but may be missing on Kaggle.
_BLOCKED_MODULES = (PACKAGE_NAME, "msgspec", "rich", "threadpoolctl", "torch", "typer")

# Runs a script after making imports fail. A package in the submission precedes an installed one.
_LAUNCHER = """\
import runpy, sys
sys.modules.update(dict.fromkeys({blocked}))
for name in {preloaded}: __import__(name)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@dataclass(frozen=True)
class SmokeTest:
    files: Files
    has_kit_loop: bool = True  # if so, one team runs as a kit bot
    executables: Collection[str] = ()
    assumed_libraries: Collection[str] = ()
    source_directory: str = "."  # for error messages

    def run(self, python: str) -> Replay:
        """Plays the submission as a Kaggle agent against itself, in new directories."""
        snapshot: DirectorySnapshot = {
            name: FileEntry(content, name in self.executables)
            for name, content in self.files.items()
        }
        own_modules = {name.partition("/")[0].removesuffix(".py") for name in self.files}
        launcher = _LAUNCHER.format(
            blocked=sorted(set(_BLOCKED_MODULES).difference(own_modules, self.assumed_libraries)),
            preloaded=sorted(own_modules & {PACKAGE_NAME}),
        )

        def create_bot(name: str, *arguments: str) -> ExternalBotSpec:
            command = python, "-c", launcher, *arguments
            return ExternalBotSpec(name, "", command, snapshot, self.source_directory)

        agent = create_bot("as a Kaggle agent", ADAPTER_PLACEHOLDER, "main.py")
        opponent = create_bot("as a kit bot", "main.py") if self.has_kit_loop else agent
        with GameRunner((agent, opponent), create_empty_replay(seed=1, size=12)) as runner:
            runner.run_to_end()
        return runner.replay

    def find_first_error(self, replay: Replay) -> str | None:
        """Describes the first fault, or else the first exception that the agent logged."""
        for fault in replay.faults:
            return f"{replay.teams[fault.team]}, on turn {fault.turn}, it {fault.cause}"
        for turn, logs in replay.logs.items():
            for name, log in zip(replay.teams, logs, strict=True):
                if contains_traceback(log):
                    details = format_last_error(log, self.source_directory)
                    return f"{name} it failed on turn {turn}{details}"
        return None
