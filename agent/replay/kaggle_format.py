"""Kaggle's episode format. `steps[t]` holds the state of turn t and the actions that led to it."""

from typing import Annotated, Any
from uuid import NAMESPACE_OID, uuid5

from msgspec import Meta, Raw, Struct, convert, field, json

from ..core.constants import GAME_TURNS
from ..core.game import Game
from .model import Fault, FaultKind, KaggleMetadata, Pair, Replay, compute_fingerprint

ENVIRONMENT_NAME = "lux_ai_2021"
CAUSE_BY_STATUS = {"ERROR": "crashed", "TIMEOUT": "timed out", "INVALID": "sent an invalid action"}
STATUS_BY_FAULT_KIND: dict[FaultKind | None, str] = {
    "crash": "ERROR",
    "timeout": "TIMEOUT",
    "invalid_action": "INVALID",
}
FAULT_KIND_BY_STATUS = {status: kind for kind, status in STATUS_BY_FAULT_KIND.items()}
REWARD_PER_TILE = 10_000
DEFAULT_OVERAGE_SECONDS = 60
# The writer derives these from the game. Every other top-level key is metadata.
DERIVED_KEYS = {"name", "version", "rewards", "statuses", "steps", "lamplighter"}


class Observation(Struct, rename={"overage_seconds": "remainingOverageTime"}):
    updates: list[str] = []
    overage_seconds: int | float | None = None


class WrappedAction(Struct):
    submission: list[str] | None = None


class AgentStep(Struct):
    action: list[str] | dict[str, Any] | None = []
    observation: Observation = field(default_factory=Observation)
    status: str = "ACTIVE"
    info: Any = None

    def get_commands(self) -> list[str]:
        if isinstance(self.action, dict):
            return convert(self.action, WrappedAction).submission or []
        return self.action or []

    def get_metadata(self) -> dict[str, Any]:
        """Returns the fields that cannot be reconstructed from the commands."""
        fields = {"info": self.info} if self.info else {}
        if not isinstance(self.action, list):
            fields["action"] = self.action
        return fields


class Configuration(Struct, rename="camel"):
    seed: int | None = None
    episode_steps: int | None = None


class EpisodeInfo(Struct, rename="pascal"):
    team_names: Pair[str | None] = (None, None)


class Episode(Struct):
    version: str
    configuration: Configuration
    steps: Annotated[list[Pair[AgentStep]], Meta(min_length=1)]
    info: EpisodeInfo | None = None


def decode_kaggle_episode(episode: Episode, raw_fields: dict[str, Raw]) -> Replay:
    observations = {turn: step[0].observation.updates for turn, step in enumerate(episode.steps)}
    if len(observations[0]) < 2:
        raise ValueError("its first step has no observation")
    width, _, height = observations[0][1].partition(" ")
    if width != height or not width.isdecimal():
        raise ValueError(f"its map size is {observations[0][1]!r}, which is not a square")
    observations[0] = observations[0][2:]
    turn_limit = (episode.configuration.episode_steps or GAME_TURNS + 1) - 1
    return Replay(
        seed=episode.configuration.seed,
        size=int(width),
        teams=_get_team_names(episode.info),
        commands=[
            (first.get_commands(), second.get_commands()) for first, second in episode.steps[1:]
        ],
        faults=[fault for team in (0, 1) if (fault := _find_fault(episode, team))],
        rules=episode.version,
        observations=observations,
        turn_limit=turn_limit if turn_limit < GAME_TURNS else None,
        kaggle_metadata=_extract_kaggle_metadata(episode, raw_fields),
    )


def _get_team_names(info: EpisodeInfo | None) -> Pair[str]:
    names = (info or EpisodeInfo()).team_names
    return names[0] or "Team 0", names[1] or "Team 1"


def _extract_kaggle_metadata(episode: Episode, raw_fields: dict[str, Raw]) -> KaggleMetadata:
    agent_fields = [(step[0].get_metadata(), step[1].get_metadata()) for step in episode.steps]
    return KaggleMetadata(
        episode_fields={
            key: json.decode(raw) for key, raw in raw_fields.items() if key not in DERIVED_KEYS
        },
        overage_seconds=[
            (first.observation.overage_seconds, second.observation.overage_seconds)
            for first, second in episode.steps
        ],
        agent_fields={turn: pair for turn, pair in enumerate(agent_fields) if any(pair)},
    )


def _find_fault(episode: Episode, team: int) -> Fault | None:
    for turn, step in enumerate(episode.steps[1:]):
        if (status := step[team].status) in FAULT_KIND_BY_STATUS:
            return Fault(team, turn, CAUSE_BY_STATUS[status], FAULT_KIND_BY_STATUS[status])
    return None


def encode_kaggle_episode(replay: Replay) -> dict[str, Any]:
    result = replay.result()
    steps = []
    for game in replay.states():
        is_final_step = result.finished and game.turn == result.turns
        steps.append([_encode_agent_step(replay, game, team, is_final_step) for team in (0, 1)])
    episode: dict[str, Any] = {
        "id": str(
            uuid5(NAMESPACE_OID, f"{replay.seed} {replay.teams} {compute_fingerprint(game)}")
        ),
        "name": ENVIRONMENT_NAME,
        "title": "Lux AI Challenge: 2021",
        "version": replay.rules,
        "schema_version": 1,
        "configuration": {
            "episodeSteps": (replay.turn_limit or GAME_TURNS) + 1,
            "seed": replay.seed,
            "width": replay.size,
            "height": replay.size,
            "mapType": "random",
            "annotations": True,
        },
        "info": {"TeamNames": replay.teams},
        "rewards": [agent["reward"] for agent in steps[-1]],
        "statuses": [agent["status"] for agent in steps[-1]],
        "steps": steps,
    }
    if replay.kaggle_metadata:
        _restore_kaggle_metadata(episode, replay.kaggle_metadata)
        # The caller may have renamed the teams since the episode was read.
        info = episode["info"] if isinstance(episode["info"], dict) else {}
        if "TeamNames" in info or replay.teams != _get_team_names(None):
            episode["info"] = info | {"TeamNames": replay.teams}
    return episode


def _restore_kaggle_metadata(episode: dict[str, Any], metadata: KaggleMetadata) -> None:
    episode |= {
        key: value for key, value in metadata.episode_fields.items() if key not in DERIVED_KEYS
    }
    for step, overage_seconds in zip(episode["steps"], metadata.overage_seconds, strict=False):
        for agent, seconds in zip(step, overage_seconds, strict=True):
            if seconds is not None:
                agent["observation"]["remainingOverageTime"] = seconds
    for turn, step in enumerate(episode["steps"]):
        for agent, fields in zip(step, metadata.agent_fields.get(turn, ()), strict=False):
            commands = agent["action"]
            agent |= fields
            if commands:  # the replay's commands take precedence over the stored action
                action = agent["action"]
                is_wrapped = isinstance(action, dict)
                agent["action"] = action | {"submission": commands} if is_wrapped else commands


def _encode_agent_step(
    replay: Replay, game: Game, team: int, is_final_step: bool
) -> dict[str, Any]:
    reward = game.tile_counts[team] * REWARD_PER_TILE + game.unit_counts[team] if game.turn else 0
    observation: dict[str, Any] = {
        "player": team,
        "remainingOverageTime": DEFAULT_OVERAGE_SECONDS,
        "reward": reward,
    }
    if team == 0:
        header = [] if game.turn else ["0", f"{game.size} {game.size}"]
        observation |= {
            "step": game.turn,
            "width": game.size,
            "height": game.size,
            "globalUnitIDCount": game.last_ids[0],
            "globalCityIDCount": game.last_ids[1],
            "updates": header + game.observation(),
        }
    status = "DONE" if is_final_step else "ACTIVE"
    for fault in replay.faults:
        if fault.team == team and (fault.turn < game.turn or is_final_step):
            status = STATUS_BY_FAULT_KIND[fault.kind]
    return {
        "action": replay.commands[game.turn - 1][team] if game.turn else [],
        "observation": observation,
        "reward": None if status in FAULT_KIND_BY_STATUS else reward,
        "status": status,
        "info": {},
    }
