"""Stores a run's results: one JSON line per game, appended when the game ends."""

from contextlib import suppress
from pathlib import Path

import msgspec

from ..files import add_path_to_errors, reserve_path
from ..replay.model import Pair, Replay
from ..replay.writer import write_replay
from .game_result import GameResult
from .players.snapshot import RESULTS_FILE

GameId = tuple[str, Pair[str]]  # `GameResult.key`, and the names, to distinguish copies of a bot


class ResultStore:
    def __init__(self, directory: Path) -> None:
        self.path = directory / RESULTS_FILE
        self.results: dict[GameId, GameResult] = {}
        decoder = msgspec.json.Decoder(GameResult)
        line = "\n"
        with (
            suppress(FileNotFoundError),
            self.path.open(encoding="utf-8-sig", errors="replace") as file,
        ):
            for line in file:
                with suppress(msgspec.DecodeError):  # truncated by a full disk: played again
                    self._index_result(decoder.decode(line))
        self._missing_newline = b"" if line.endswith("\n") else b"\n"
        self.had_external_games = any(result.has_external_bot for result in self.results.values())

    def has_replay(self, game_id: GameId) -> bool:
        replay_path = self.results[game_id].replay_path if game_id in self.results else None
        return replay_path is not None and (self.path.parent / replay_path).is_file()

    def add_result(self, result: GameResult, replay: Replay | None) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()  # marks the sibling `replays` as output, which snapshots exclude
        if replay:
            name = f"seed{result.seed}-seat{result.team_index}-{result.key[:8]}.json"
            with reserve_path(self.path.parent / "replays" / name) as path:
                write_replay(replay, path)
            result.replay_path = f"replays/{path.name}"
        with add_path_to_errors(self.path), self.path.open("ab") as file:
            file.write(self._missing_newline + msgspec.json.encode(result) + b"\n")
        self._missing_newline = b""
        self._index_result(result)

    def _index_result(self, result: GameResult) -> None:
        if not result.startup_error:  # a missing dependency may be installed before the next run
            self.results[result.key, result.bot_names] = result
