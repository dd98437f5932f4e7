"""Runs a bot through a debug session: in this process, unless it is not written in Python."""

import sys
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager, suppress
from io import StringIO
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from unittest.mock import patch

from ...errors import InputError
from ...hosts.clock import OVERAGE_SECONDS, TURN_SECONDS
from ...hosts.kit import call_agent, create_observation, load_agent
from ...policy.strategy import Strategy
from ..bot_spec import BotSpec
from ..players.errors import BotError
from ..players.external_bot import ExternalBotSpec
from ..players.factory import create_player
from ..players.kaggle_fields import get_kaggle_fields
from ..players.snapshot import write_snapshot
from ..time_control import KAGGLE_CLOCK, Clock
from .debugger import BotDebugger
from .session import DebugSession
from .streams import (
    KitConnection,
    SessionFinished,
    create_input_stream,
    create_output_stream,
    redirect_streams,
)


def run_debug_session(bot: BotSpec, session: DebugSession, seed: int, use_pdb: bool) -> str | None:
    """Returns how the bot failed, if it did. A traceback goes to the session's output.

    `use_pdb` stops at the start of the first turn shown, and after an exception.
    """
    if isinstance(bot, ExternalBotSpec) and bot.is_python:
        with _enter_bot_directory(bot) as code_directory:
            runner = _InProcessRunner(
                session, use_pdb, lambda name: Path(name).is_relative_to(code_directory)
            )
            run_bot = runner.run_kaggle_agent if bot.is_kaggle_agent else runner.run_kit_bot
            return runner.run(lambda: run_bot(code_directory / str(bot.entry_point)))
    controller_files = {
        source.file_name for source in (bot.controllers if isinstance(bot, Strategy) else ())
    }
    if use_pdb and not controller_files:
        raise InputError(f"--pdb requires a Python bot or a controller, and {bot.name} is neither")
    if isinstance(bot, Strategy):
        runner = _InProcessRunner(session, use_pdb, controller_files.__contains__)
        return runner.run(lambda: runner.run_strategy(bot, seed))
    return _run_subprocess(bot, session, seed)


class _InProcessRunner:
    def __init__(
        self, session: DebugSession, use_pdb: bool, is_own_file: Callable[[str], bool]
    ) -> None:
        self._session, self._is_own_file = session, is_own_file
        self._use_pdb = self._is_stop_pending = use_pdb
        self._debugger = BotDebugger(is_own_file, lambda: session.is_turn_shown)

    def run(self, run_bot: Callable[[], None]) -> str | None:
        session = self._session
        output = create_output_stream(session.write_output)
        try:
            with (
                suppress(SessionFinished, BdbQuit),
                self._debugger.handle_breakpoints(),
                redirect_streams(StringIO(), output, output),
            ):
                run_bot()
                if not session.is_finished:
                    raise SystemExit(0)
        except SystemExit as error:
            if session.is_finished or self._debugger.has_quit:
                return None
            session.show_hidden_output()
            return (
                f"exited with status {error.code or 0}"
                if isinstance(error.code, int | None)
                else f"exited with the message {str(error.code)!r}"
            )
        except Exception as error:
            self._remove_outer_frames(error)
            session.write_output("".join(traceback.format_exception(error)))
            session.show_hidden_output()
            if self._use_pdb and error.__traceback__:
                with suppress(BdbQuit):
                    self._debugger.inspect_error(error)
            return f"raised {type(error).__name__}"
        return None

    def run_kaggle_agent(self, path: Path) -> None:
        session, agent = self._session, load_agent(str(path))
        while not session.is_finished:
            game, team = session.game, session.team
            observation = create_observation(team, game.turn, game.size, game.observation())
            fields = get_kaggle_fields(game, team, TURN_SECONDS, OVERAGE_SECONDS)
            if self._consume_stop():
                self._debugger.stop_on_call()
            commands = call_agent(agent, observation, fields, str(path))
            session.end_turn([command for command in commands if command])

    def run_kit_bot(self, path: Path) -> None:
        module = ModuleType("__main__")
        module.__file__ = str(path)

        def stop_in_turn() -> None:
            if not self._consume_stop():
                return
            if code := getattr(getattr(module, "agent", None), "__code__", None):
                self._debugger.stop_on_call(code)
            else:
                self._debugger.stop_in_own_frame()

        connection = KitConnection(self._session, stop_in_turn)
        stdin = create_input_stream(connection.read_line)
        sys.path.insert(0, str(path.parent))
        sys.modules["__main__"] = module
        with (
            patch.object(sys, "argv", [path.name]),
            redirect_streams(stdin, create_output_stream(connection.write), sys.stderr),
        ):
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))

    def run_strategy(self, strategy: Strategy, seed: int) -> None:
        session = self._session
        player = create_player(strategy, session.team, seed, Clock(overage=inf), explain=False)
        while not session.is_finished:
            if self._consume_stop():
                self._debugger.stop_on_call()
            session.end_turn(player.act(session.game))

    def _consume_stop(self) -> bool:
        """True once, on the first turn shown, if `use_pdb` was given."""
        should_stop = self._is_stop_pending and self._session.is_turn_shown
        self._is_stop_pending &= not should_stop
        return should_stop

    def _remove_outer_frames(self, error: Exception) -> None:
        frames = error.__traceback__
        while frames and not self._is_own_file(frames.tb_frame.f_code.co_filename):
            frames = frames.tb_next
        if frames or isinstance(error, SyntaxError | TypeError):  # in its source or its result
            error.__traceback__ = frames


def _run_subprocess(bot: BotSpec, session: DebugSession, seed: int) -> str | None:
    try:
        with closing(create_player(bot, session.team, seed, KAGGLE_CLOCK, explain=False)) as player:
            player.set_output_callback(session.write_output)
            while not session.is_finished:
                commands = player.act(session.game)
                player.drain_log()
                session.end_turn(commands)
    except BotError as error:
        session.show_hidden_output()
        return str(error)
    return None


@contextmanager
def _enter_bot_directory(bot: ExternalBotSpec) -> Iterator[Path]:
    """Works in a copy, as a game does. Yields the original, if any, for the debugger."""
    source_directory = Path(bot.source_directory).resolve()
    with TemporaryDirectory(prefix="lamplighter-") as copy, chdir(copy):
        write_snapshot(bot.snapshot, Path.cwd())
        code_directory = source_directory if source_directory.is_dir() else Path.cwd()
        previous_modules = sys.modules.copy()
        try:
            with patch.object(sys, "path", [*sys.path]):
                yield code_directory
        finally:
            sys.modules["__main__"] = previous_modules["__main__"]
            for name in sys.modules.keys() - previous_modules:
                file_name = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
                if Path(file_name).is_relative_to(code_directory):
                    del sys.modules[name]
