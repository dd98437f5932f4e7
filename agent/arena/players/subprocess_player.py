"""The player for external bots."""

import codecs
import json
import os
import sys

from ...core.game import Game
from ...files import escape_surrogates
from ...hosts import kit
from ...hosts.threads import SINGLE_THREAD_ENVIRONMENT
from ..time_control import Clock
from .bot_process import BotProcess
from .errors import BotError
from .external_bot import ExternalBotSpec
from .kaggle_fields import get_kaggle_fields
from .languages import ADAPTER_PLACEHOLDER, PYTHON_PLACEHOLDER
from .log_buffer import MAX_LOG_BYTES
from .player import OutputCallback, Player
from .responses import extract_printed_text, format_kit_input, parse_response

# A debugger's prompt would read the protocol's input, and the bot would hang.
_BOT_ENVIRONMENT = {**SINGLE_THREAD_ENVIRONMENT, "PYTHONBREAKPOINT": "0"}


class SubprocessPlayer(Player):
    """Runs an external bot, and communicates with it in the kit protocol."""

    def __init__(self, bot: ExternalBotSpec, team: int, seed: int, clock: Clock) -> None:
        super().__init__(clock)
        self._team = team
        self._is_kaggle_agent = bot.is_kaggle_agent
        self._has_fault = False
        self.source_directory = escape_surrogates(bot.source_directory)
        substitutions = {PYTHON_PLACEHOLDER: sys.executable, ADAPTER_PLACEHOLDER: kit.__file__}
        self._process = BotProcess(
            [substitutions.get(argument, argument) for argument in bot.command],
            bot.snapshot,
            {"PYTHONHASHSEED": str(seed % 2**32), **os.environ, **_BOT_ENVIRONMENT},
        )

    def set_output_callback(self, on_output: OutputCallback) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._process.on_log = lambda chunk: on_output(self._restore_paths(decoder.decode(chunk)))
        partial_line = b""

        def report_printed_lines(chunk: bytes) -> None:
            nonlocal partial_line
            lines, _, partial_line = (partial_line + chunk).rpartition(b"\n")
            on_output(extract_printed_text(lines.decode(errors="replace")))

        if not self._is_kaggle_agent:  # the adapter sends an agent's prints to its log
            self._process.on_output = report_printed_lines

    def _compute_commands(self, game: Game, timeout: float) -> list[str] | None:
        fields = ""
        if self._is_kaggle_agent:
            values = get_kaggle_fields(game, self._team, self.clock.turn, self.remaining_overage)
            fields = json.dumps(values) + "\n"
        try:
            response = self._process.request(format_kit_input(game, self._team, fields), timeout)
        except TimeoutError:
            self._handle_fault()
            return None
        except BotError:
            self._handle_fault()
            raise
        commands, stray_output = parse_response(response, game, self._team)
        if stray_output:
            self._process.log.append(stray_output.encode())
        return commands

    def _handle_fault(self) -> None:
        self._has_fault = True
        self._process.poll_log()
        self._process.check_disk_space()

    def replay_observation(self, game: Game) -> None:
        self._act_untimed(game)

    def drain_log(self) -> str:
        self._process.poll_log()
        log = self._process.log.drain(self._has_fault)
        if self._has_fault:  # no response will record what the bot printed on this turn
            output = self._process.pending_output[-MAX_LOG_BYTES:].decode(errors="replace")
            log = extract_printed_text(output) + log
        return log and self._restore_paths(log)

    def _restore_paths(self, text: str) -> str:
        return text.replace(self._process.working_directory, self.source_directory)

    def close(self) -> None:
        self._process.close()
