"""The official CLI's replay format: a seed, the commands, and optionally every state."""

import re
from typing import Any

from msgspec import Raw, Struct, json, structs

from ..core.game import Game
from .model import UNKNOWN_RULES_VERSION, CliMetadata, Pair, Replay, TeamIndex
from .stateful_format import State, convert_state_to_observation

# LuxPythonEnvGym writes a constant `results`, which ranks team 0 first whatever happened.
# Its `replayFile` identifies it: a Windows path that is either the one in that project's source,
# or not of the form TIMESTAMP_ID that the official CLI generates.
GYM_REPLAY_FILE = re.compile(r"replays\\(1632799860645_ADAt9Ktkv2za\.json|(?!\d+_))")


class Command(Struct, gc=False, rename={"team": "agentID"}):
    command: str
    team: TeamIndex


class TeamDetails(Struct):
    name: str


class Rank(Struct, rename={"team": "agentID"}):
    rank: int
    team: TeamIndex


class Results(Struct, rename="camel"):
    ranks: Pair[Rank]
    replay_file: str | None = None


class CliReplay(Struct, rename="camel", kw_only=True):
    seed: int
    width: int | None = None
    height: int | None = None
    map_type: str = "random"
    version: str = UNKNOWN_RULES_VERSION
    team_details: Pair[TeamDetails] = (TeamDetails("Team 0"), TeamDetails("Team 1"))
    results: Results | None = None
    all_commands: list[list[Command]]


class StatefulReplay(CliReplay, kw_only=True):
    stateful: list[State] | None = None


DERIVED_KEYS = {*StatefulReplay.__struct_encode_fields__, "lamplighter"}
EMPTY_TOURNAMENT_FIELD = ("tournamentID", "")


def decode_cli_replay(cli_replay: StatefulReplay, raw_fields: dict[str, Raw]) -> Replay:
    states = cli_replay.stateful or []
    if cli_replay.map_type != "random" and not states:
        raise ValueError(f"its map is of type {cli_replay.map_type!r}, not 'random'")
    is_from_gym = cli_replay.results and GYM_REPLAY_FILE.match(cli_replay.results.replay_file or "")
    results = None if is_from_gym else cli_replay.results
    ranks = {entry.team: entry.rank for entry in results.ranks} if results else {}
    return Replay(
        seed=cli_replay.seed,
        size=_get_map_size(cli_replay),
        teams=(cli_replay.team_details[0].name, cli_replay.team_details[1].name),
        commands=[
            _group_commands_by_team(turn_commands) for turn_commands in cli_replay.all_commands
        ],
        rules=cli_replay.version,
        observations={state.turn: convert_state_to_observation(state) for state in states},
        ranks=(ranks[0], ranks[1]) if len(ranks) == 2 else None,
        cli_metadata=_extract_cli_metadata(raw_fields, results),
    )


def _extract_cli_metadata(
    raw_fields: dict[str, Raw], results: Results | None
) -> CliMetadata | None:
    teams = json.decode(raw_fields.get("teamDetails", b"[{}, {}]"))
    first, second = (
        {
            key: value
            for key, value in team.items()
            if key != "name" and (key, value) != EMPTY_TOURNAMENT_FIELD
        }
        for team in teams
    )
    metadata = CliMetadata(
        extra_fields={
            key: json.decode(raw) for key, raw in raw_fields.items() if key not in DERIVED_KEYS
        },
        team_fields=(first, second) if first or second else None,
        replay_file=results.replay_file if results else None,
    )
    return None if metadata == CliMetadata() else metadata


def _get_map_size(cli_replay: StatefulReplay) -> int:
    if cli_replay.stateful and cli_replay.stateful[0].map:
        rows = cli_replay.stateful[0].map
        width, height = len(rows[0]), len(rows)
    else:
        default_size = Game(cli_replay.seed).size
        width, height = (
            length if length and length > 0 else default_size
            for length in (cli_replay.width, cli_replay.height)
        )
    if width != height:
        raise ValueError(f"its map is {width}×{height}, which is not square")
    return width


def _group_commands_by_team(turn_commands: list[Command]) -> Pair[list[str]]:
    commands: Pair[list[str]] = ([], [])
    for entry in turn_commands:
        commands[entry.team].append(entry.command)
    return commands


def encode_cli_replay(replay: Replay) -> dict[str, Any]:
    assert replay.seed is not None
    metadata = replay.cli_metadata or CliMetadata()
    result = replay.result()
    first_team = result.winner or 0
    ranks = Rank(1, first_team), Rank(1 if result.winner is None else 2, 1 - first_team)
    cli_replay = CliReplay(
        seed=replay.seed,
        width=replay.size,
        height=replay.size,
        version=replay.rules,
        results=Results(ranks, metadata.replay_file) if result.finished else None,
        all_commands=[
            [Command(command, team) for team in (0, 1) for command in turn_commands[team]]
            for turn_commands in replay.commands
        ],
    )
    document = dict(
        zip(cli_replay.__struct_encode_fields__, structs.astuple(cli_replay), strict=True)
    )
    document["teamDetails"] = [
        {"tournamentID": ""} | fields | {"name": name}
        for name, fields in zip(replay.teams, metadata.team_fields or ({}, {}), strict=True)
    ]
    return metadata.extra_fields | document
