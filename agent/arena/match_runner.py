"""`lamplighter.Arena`: runs matches in parallel, and reuses stored results."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from pathlib import Path
from typing import Self

from ..errors import InputError
from ..replay.model import Pair, Replay
from .bot_spec import (
    BotLike,
    BotSpec,
    compute_bot_hash,
    get_public_name,
    has_external_bot,
    load_bot_spec,
)
from .executors.cluster import ClusterExecutor
from .executors.executor import Executor
from .executors.local import LocalExecutor
from .game_scheduler import GameTask, run_tasks
from .game_task import GameSpec, ReplayRetention
from .hashing import compute_hash
from .match import Match
from .players.callable_bot import CallableBotSpec
from .replay_prefix import create_empty_replay
from .result_store import GameId, ResultStore
from .startup_check import find_startup_error
from .statistics.sprt import Sprt
from .time_control import KAGGLE_CLOCK, Clock

# An SPRT from a replay prefix stops at this ratio: the bots are too deterministic for a decision.
MAX_GAMES_PER_DISTINCT_GAME = 20

ProgressCallback = Callable[[Match], object]


class Arena:
    """A pool of workers that runs matches. Use it as a context manager.

    With `out`, results are stored in that directory and reused. An external bot's results are
    reused only with `resume`, since no hash covers everything that a program reads.
    With `require_replays`, a stored game without its replay is played again.
    With `forfeit_on_startup_error`, a bot that cannot start loses instead of stopping the run.
    """

    def __init__(
        self,
        jobs: int | None = None,
        *,
        out: Path | str | None = None,
        keep: ReplayRetention = "losses",
        clock: Clock = KAGGLE_CLOCK,
        scheduler: str | None = None,
        resume: bool = False,
        forfeit_on_startup_error: bool = False,
        require_replays: bool = False,
    ) -> None:
        self._store = None if out is None else ResultStore(Path(out))
        self._replay_retention = keep if self._store else None
        self._clock, self._resume = clock, resume
        self._forfeit_on_startup_error = forfeit_on_startup_error
        self._require_replays = require_replays
        self.game_count = self.reused_count = 0  # over all matches
        self._executor: Executor = ClusterExecutor(scheduler) if scheduler else LocalExecutor(jobs)

    def match(
        self,
        bot: BotLike,
        rival: BotLike,
        games: int = 100,
        *,
        seed: int = 0,
        size: int | None = None,
        sprt: Sprt | None = None,
        opening: Replay | None = None,
        watch: ProgressCallback | None = None,
    ) -> Match:
        """Plays each seed from `seed` up as both teams, until `games` or the SPRT's decision.

        With a replay prefix in `opening`, `bot` is always team 0 and the seeds are bot seeds.
        `watch` is called with the match after each seed.
        """
        pairing = _load_portable_spec(bot), _load_portable_spec(rival)
        for match in self._iterate_matches([pairing], games, seed, size, opening):
            match.sprt = sprt
            if watch:
                watch(match)
            is_repeating = match.games >= MAX_GAMES_PER_DISTINCT_GAME * match.distinct_games
            if match.verdict or (sprt and is_repeating):
                break
        return match

    def matches(
        self,
        pairings: Iterable[tuple[BotLike, BotLike]],
        games: int = 100,
        *,
        seed: int = 0,
        size: int | None = None,
        watch: ProgressCallback | None = None,
    ) -> list[Match]:
        """Plays several matches on the same seeds, keeping all workers busy between them."""
        specs = [(_load_portable_spec(bot), _load_portable_spec(rival)) for bot, rival in pairings]
        finished = []
        for match in self._iterate_matches(specs, games, seed, size, None):
            if watch:
                watch(match)
            if match.games == games:
                finished.append(match)
        return finished

    def find_startup_errors(
        self, bots: Iterable[BotSpec], seed: int, size: int | None
    ) -> list[str | None]:
        """Plays each bot's first turn on the workers. None stands for a bot that starts."""
        futures = [
            self._executor.submit(find_startup_error, bot, self._clock, seed, size) for bot in bots
        ]
        return [future.result() for future in futures]

    def check_resume(self, bots: Iterable[BotSpec]) -> None:
        """Raises InputError if, without `resume`, new results would join possibly stale ones."""
        if self._store and self._store.had_external_games and not self._can_reuse_results(bots):
            raise InputError(
                f"{self._store.path.parent} contains games of an external bot, which may have "
                "changed since: continue them with --resume (resume=True), or use another directory"
            )

    def _can_reuse_results(self, bots: Iterable[BotSpec]) -> bool:
        return self._resume or not has_external_bot(bots)

    def _iterate_matches(
        self,
        pairings: Sequence[Pair[BotSpec]],
        game_count: int,
        first_seed: int,
        size: int | None,
        replay_prefix: Replay | None,
    ) -> Iterator[Match]:
        """Yields each pairing's match after each of its seeds."""
        team_indices = (0,) if replay_prefix else (0, 1)
        validate_game_count(game_count, len(team_indices))
        create_empty_replay(first_seed, size)  # validates `size` before any task is submitted
        seeds = range(first_seed, first_seed + game_count // len(team_indices))
        self.check_resume(bot for pairing in pairings for bot in pairing)
        tasks = self._create_tasks(pairings, seeds, team_indices, size, replay_prefix)
        results = run_tasks(tasks, self._executor, self._store)
        branch = replay_prefix.branch if replay_prefix else None
        for bot, opponent in pairings:
            match = Match(bot.name, opponent.name, branch=branch)
            for _ in seeds:
                sample, reuse_flags = zip(*islice(results, len(team_indices)), strict=True)
                match.add_sample(sample)
                match.reused += sum(reuse_flags)
                self.reused_count += sum(reuse_flags)
                self.game_count += len(sample)
                yield match

    def _create_tasks(
        self,
        pairings: Sequence[Pair[BotSpec]],
        seeds: range,
        team_indices: Sequence[int],
        size: int | None,
        prefix: Replay | None,
    ) -> Iterator[GameTask]:
        initial_state = (prefix.seed, prefix.size, prefix.commands) if prefix else size
        time_control = float(self._clock.turn), float(self._clock.overage)
        occurrences: Counter[tuple[str, str, str]] = Counter()
        for pairing in pairings:
            name, opponent_name = map(get_public_name, pairing)
            bot_hashes = map(compute_bot_hash, pairing)
            match_hash = compute_hash(*bot_hashes, initial_state, time_control)
            occurrences[match_hash, name, opponent_name] += 1
            if (occurrence := occurrences[match_hash, name, opponent_name]) > 1:
                match_hash = compute_hash(match_hash, occurrence)
            shared = [self._executor.share_argument(value) for value in (*pairing, prefix)]
            for seed in seeds:
                for team_index in team_indices:
                    key = compute_hash(match_hash, seed, team_index)[:20]
                    spec = GameSpec(
                        seed,
                        team_index,
                        size,
                        self._clock,
                        self._replay_retention,
                        self._forfeit_on_startup_error,
                    )
                    names = (opponent_name, name) if team_index else (name, opponent_name)
                    game_id = key, names
                    yield GameTask(game_id, self._is_reusable(pairing, game_id), (spec, *shared))

    def _is_reusable(self, pairing: Pair[BotSpec], game_id: GameId) -> bool:
        if self._require_replays and self._store and not self._store.has_replay(game_id):
            return False
        return self._can_reuse_results(pairing)

    def close(self) -> None:
        self._executor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, (self._executor.worker_lost_error, CancelledError)):
            raise OSError("the workers were lost") from error


def _load_portable_spec(bot: BotLike) -> BotSpec:
    spec = load_bot_spec(bot)
    return spec.pickle_agent() if isinstance(spec, CallableBotSpec) else spec


def validate_game_count(game_count: int, games_per_seed: int = 2) -> None:
    if game_count < 1:
        raise InputError(f"at least one game is required, not {game_count}")
    if game_count % games_per_seed:
        raise InputError(
            f"the game count must be even, to play each seed as both teams, not {game_count}"
        )
