import re
from dataclasses import replace

import pytest

from lamplighter import Game, InputError, Replay, read_replay
from lamplighter.analysis.tables import build_table
from tests.arena.bots import ROOT
from tests.policy.games import make_game, make_unit
from tests.replay.samples import get_fixture_path


@pytest.fixture(scope="module")
def replay():
    return read_replay(get_fixture_path("kaggle"))


def get_rows(replay, table, *column_names):
    rows = build_table(replay, table).select(column_names).to_pylist()
    return [tuple(row.values()) for row in rows]


def test_games_table_has_the_result(replay):
    columns = "turns", "finished", "winner", "winner_name", "city_tiles_0", "city_tiles_1"
    assert get_rows(replay, "games", *columns) == [(75, True, 0, replay.teams[0], 2, 0)]


def test_games_table_has_the_fault():
    replay = read_replay(get_fixture_path("kaggle-crash"))
    ((team, turn),) = [(fault.team, fault.turn) for fault in replay.faults]
    columns = f"fault_{team}", f"fault_turn_{team}", f"fault_{1 - team}", "winner"
    assert get_rows(replay, "games", *columns) == [("crash", turn, None, 1 - team)]


@pytest.mark.parametrize(("seed", "expected"), [(2**63 - 1, 2**63 - 1), (0, 0), (2**63, None)])
def test_seed_is_null_beyond_64_bits(seed, expected):
    assert get_rows(Replay(seed, 12, ("a", "b")), "games", "seed") == [(expected,)]


def test_turns_table_equals_kaggles_observations(replay):
    expected = []
    for turn, lines in replay.observations.items():
        records = [line.split() for line in lines]
        wood = sum(int(record[4]) for record in records if record[:2] == ["r", "wood"])
        for team in 0, 1:
            fuel = sum(int(record[3]) for record in records if record[:2] == ["c", str(team)])
            tile_count = sum(record[:2] == ["ct", str(team)] for record in records)
            expected.append((turn, replay.teams[team], turn % 40 >= 30, tile_count, fuel, wood))
    columns = "turn", "name", "night", "city_tiles", "city_fuel", "map_wood"
    assert len(expected) == 2 * 76
    assert get_rows(replay, "turns", *columns) == expected


def test_commands_table_has_each_command_with_its_result(monkeypatch):
    units = [make_unit(2, 2), make_unit(4, 2), make_unit(6, 6, (100, 0, 0)), make_unit(8, 8)]
    game = make_game(tiles={(0, 0): 0, (11, 11): 1}, units=units)
    duplicate, malformed = "already has a command this turn", "not a valid command"
    expected = [
        ("m u_1 e", "move", 1, 2, 2, "east", "blocked", None),
        ("m u_2 w", "move", 2, 4, 2, "west", "blocked", None),
        ("bcity u_3", "build_city", 3, 6, 6, None, "accepted", None),
        ("r 0 0", "research", None, 0, 0, None, "accepted", None),
        ("hello", None, None, None, None, None, "rejected", malformed),
        ("r 0 0", "research", None, 0, 0, None, "rejected", duplicate),
        ("m u_1 e", "move", 1, 2, 2, "east", "rejected", duplicate),
        ("m u_4 up", "move", 4, 8, 8, None, "rejected", malformed),
        ("p u_99", "pillage", 99, None, None, None, "rejected", "the team has no such unit"),
        ("dst 'm u_1 e'", "annotation", None, None, None, None, "accepted", None),
    ]
    commands = [row[0] for row in expected], ["r 0 0"]
    expected.append(
        ("r 0 0", "research", None, 0, 0, None, "rejected", "the team has no city tile there")
    )
    next_game = game.copy()
    next_game.step(*commands)
    monkeypatch.setattr(Replay, "states", lambda _: iter([game, next_game]))
    columns = "command", "action", "unit_id", "x", "y", "direction", "status", "rejection_reason"
    assert get_rows(Replay(1, 12, ("a", "b"), [commands]), "commands", *columns) == expected


@pytest.mark.parametrize(
    ("table", "null_columns"),
    [
        ("games", ["fuel_gathered", "fuel_wasted", "rejected_commands"]),
        ("turns", ["fuel_gathered", "fuel_wasted"]),
        ("commands", ["status", "rejection_reason"]),
    ],
)
def test_recorded_states_give_null_only_where_simulation_is_required(replay, table, null_columns):
    expected, actual = (build_table(replace(replay, simulated=s), table) for s in (True, False))
    for name in expected.column_names:
        if name.startswith(tuple(null_columns)):
            assert actual[name].null_count == len(expected)
        else:
            assert actual[name] == expected[name], name


@pytest.mark.parametrize(("table", "row_count"), [("games", 1), ("turns", 2), ("commands", 0)])
def test_game_without_turns_has_the_same_schema(replay, table, row_count):
    rows = build_table(Replay(1, Game(1).size, ("a", "b")), table)
    assert (len(rows), rows.schema) == (row_count, build_table(replay, table).schema)


def test_unknown_table_is_rejected(replay):
    with pytest.raises(InputError, match="not 'units'"):
        build_table(replay, "units")


@pytest.mark.parametrize("table", ["games", "turns", "commands"])
def test_manual_lists_every_column_in_order(replay, table):
    section = (ROOT / "docs/exporting.md").read_text().split(f"### {table}\n")[1].split("\n#")[0]
    documented = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", section, re.MULTILINE)))
    names = [re.sub(r"_[01]$", "_T", name) for name in build_table(replay, table).column_names]
    assert [*dict.fromkeys(names)] == ["file", *documented]
