"""The format-independent replay. Pairs are indexed by team, and lists by turn."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple, TypeVar
from zlib import crc32

from msgspec import Meta, Struct, structs

from ..core.game import Game
from ..display import html_formatters
from ..explanation import Explanation

RULES_VERSION = "3.1.0"
UNKNOWN_RULES_VERSION = "unversioned"  # of a file that predates the `version` key

T = TypeVar("T")
Pair = tuple[T, T]
TeamIndex = Annotated[int, Meta(ge=0, le=1)]
FaultKind = Literal["crash", "timeout", "invalid_action"]

_LEGACY_KIND_BY_CAUSE_PREFIX = {"timed out": "timeout", "sent an invalid action": "invalid_action"}


class Fault(Struct, frozen=True):
    """A bot failure, which forfeits the game. `team` sent no commands from `turn` on."""

    team: TeamIndex
    turn: int
    cause: str  # a message for display; code branches on `kind`
    kind: FaultKind | None = None  # never None after construction

    def __post_init__(self) -> None:
        """Migrates a fault stored by release 0.5.0 or earlier, which has only its `cause`."""
        if self.kind is None:
            kinds = (
                kind
                for prefix, kind in _LEGACY_KIND_BY_CAUSE_PREFIX.items()
                if self.cause.startswith(prefix)
            )
            structs.force_setattr(self, "kind", next(kinds, "crash"))


class Branch(Struct, frozen=True):
    """The turns before `turn` were copied from the replay file `source`."""

    turn: int
    source: str


class PreviousPlayers(Struct, frozen=True):
    """`teams` played the turns before `end_turn`, from the previous entry's `end_turn` on."""

    end_turn: int
    teams: Pair[str]


class StandingOrder(Struct, frozen=True):
    """A human player's order to the unit with the id `unit`. `target` is a cell."""

    unit: int
    name: str
    target: int


class KaggleMetadata(Struct, omit_defaults=True):
    """The parts of a Kaggle episode that simulation cannot reproduce."""

    episode_fields: dict[str, Any] = {}  # top-level keys: id, info, configuration...
    overage_seconds: list[Pair[int | float | None]] = []  # remaining, by state
    agent_fields: dict[int, Pair[dict[str, Any]]] = {}  # by state: info, null or wrapped actions


class CliMetadata(Struct, omit_defaults=True):
    """The parts of an official CLI replay that simulation cannot reproduce."""

    extra_fields: dict[str, Any] = {}  # unknown top-level keys
    team_fields: Pair[dict[str, Any]] | None = None  # `teamDetails` without the names
    replay_file: str | None = None


class Result(NamedTuple):
    turns: int
    winner: int | None  # None for a draw and for an unfinished game
    tiles: Pair[int]
    units: Pair[int]
    finished: bool


def compute_fingerprint(game: Game) -> str:
    """Returns the observation's CRC-32, with which `verify` finds the first divergent turn."""
    return f"{crc32(game.observation_text().encode()):08x}"


@dataclass(repr=False)
class Replay:
    """A recorded game. `commands[t]` leads from the state of turn t to that of turn t + 1."""

    seed: int | None
    size: int
    teams: Pair[str]
    commands: list[Pair[list[str]]] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    # Stored only under the `lamplighter` key.
    bots: Pair[str] | None = None
    bot_seeds: Pair[int | None] = (None, None)
    fingerprints: list[str] = field(default_factory=list)  # of each state
    explanations: dict[int, Pair[Explanation | None]] = field(default_factory=dict)
    logs: dict[int, Pair[str]] = field(default_factory=dict)
    branch: Branch | None = None
    previous_players: list[PreviousPlayers] = field(default_factory=list)
    standing_orders: dict[int, list[StandingOrder]] = field(default_factory=dict)

    # Read from the official formats, where present.
    rules: str = RULES_VERSION
    observations: dict[int, list[str]] = field(default_factory=dict)
    ranks: Pair[int] | None = None  # as stored in the file, unverified
    simulated: bool = True  # False if the engine diverges: states then come from `observations`
    turn_limit: int | None = None  # the final turn, if the host was configured for a short game

    # Kept for the writer. Equality ignores them, since they describe the file and not the game.
    kaggle_metadata: KaggleMetadata | None = field(default=None, compare=False)
    cli_metadata: CliMetadata | None = field(default=None, compare=False)

    def record(
        self,
        game: Game,
        commands: Pair[list[str]],
        explanations: Pair[Explanation | None] = (None, None),
        logs: Pair[str] = ("", ""),
    ) -> None:
        """Steps `game` with `commands`, and appends the turn to the replay."""
        if not self.fingerprints and not self.commands:
            self.fingerprints.append(compute_fingerprint(game))
        if any(explanations):
            self.explanations[game.turn] = explanations
        if any(logs):
            self.logs[game.turn] = logs
        game.step(*commands)
        self.commands.append(commands)
        self.fingerprints.append(compute_fingerprint(game))

    def until(self, turn: int) -> "Replay":
        """Returns a copy truncated at the state of `turn`, to which `record` can append.

        It is a different game, so it has no ranks, turn limit or metadata of the source file.
        """
        branch = self.branch and Branch(min(self.branch.turn, turn), self.branch.source)
        observations = {index: lines for index, lines in self.observations.items() if index <= turn}
        prefix = replace(
            self,
            commands=self.commands[:turn],
            faults=[fault for fault in self.faults if fault.turn < turn],
            explanations={index: pair for index, pair in self.explanations.items() if index < turn},
            logs={index: pair for index, pair in self.logs.items() if index < turn},
            fingerprints=self.fingerprints[: turn + 1],
            branch=branch,
            previous_players=[
                PreviousPlayers(min(players.end_turn, turn), players.teams)
                for players in self.previous_players
            ],
            standing_orders={
                index: orders for index, orders in self.standing_orders.items() if index <= turn
            },
            observations={} if self.simulated else observations,
            ranks=None,
            turn_limit=None,
            kaggle_metadata=None,
            cli_metadata=None,
        )
        if self.simulated and not prefix.fingerprints:
            prefix.fingerprints = [*map(compute_fingerprint, prefix.simulate())]
        return prefix

    def create_branch(self, turn: int, source: str) -> "Replay":
        """Returns `until(turn)`, marked as copied from the file `source`, for others to continue.

        Resuming an unfinished branch from its last turn keeps its mark.
        """
        prefix = self.until(turn)
        if not (self.branch and turn == len(self.commands) and not self.faults):
            prefix.branch = Branch(turn, source)
        if turn > max((players.end_turn for players in prefix.previous_players), default=0):
            prefix.previous_players.append(PreviousPlayers(turn, self.teams))
        prefix.faults = []
        return prefix

    def get_teams(self, turn: int) -> Pair[str]:
        """Returns the names of those who played `turn`."""
        return next(
            (players.teams for players in self.previous_players if turn < players.end_turn),
            self.teams,
        )

    def simulate(self) -> Iterator[Game]:
        """Yields the engine's state at each turn, as one Game that is stepped in place."""
        assert self.seed is not None
        game = Game(self.seed, self.size)
        yield game
        for commands in self.commands:
            if game.over:
                return
            game.step(*commands)
            yield game

    def states(self) -> Iterator[Game]:
        """Yields an independent Game for each turn, from the initial state to the final one."""
        if self.simulated:
            return (game.copy() for game in self.simulate())
        return (
            Game.from_observation(lines, self.size, turn)
            for turn, lines in self.observations.items()
        )

    def last_state(self) -> Game:
        *_, game = self.simulate() if self.simulated else self.states()
        return game

    def result(self, last_state: Game | None = None) -> Result:
        """Returns the outcome. A fault overrides the board. `last_state` saves a simulation."""
        game = last_state or self.last_state()
        faulted_teams = {fault.team for fault in self.faults}
        finished = game.over or game.turn == self.turn_limit or bool(faulted_teams)
        if faulted_teams:
            winner = None if len(faulted_teams) == 2 else 1 - min(faulted_teams)
        else:
            winner = game.leader if finished else None
        return Result(game.turn, winner, game.tile_counts, game.unit_counts, finished)

    def _repr_html_(self) -> str:
        return html_formatters["Replay"](self)

    def __repr__(self) -> str:
        return f"<Replay {self.teams} seed={self.seed} size={self.size} turns={len(self.commands)}>"
