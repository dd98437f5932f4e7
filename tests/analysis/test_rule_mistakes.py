import pytest

from lamplighter.analysis.mistakes.position import Position, get_task
from lamplighter.analysis.mistakes.rules import find_rule_mistakes
from tests.policy.games import OPPONENT_TILES, make_game, make_unit

TILES = {(4, 4): 0, **OPPONENT_TILES}
COAL = [("coal", 9, 0, 300)]


def find_mistakes(game, *commands_by_turn):
    states, positions = [game], []
    for commands in commands_by_turn:
        positions.append(Position(states[-1], 0, (commands, [])))
        states.append(states[-1].copy())
        states[-1].step(commands, [])
    return [mistake for mistake, _ in find_rule_mistakes(positions, states)]


def summarize_mistakes(mistakes):
    return [(m.turn, m.kind, m.changes[0].played, m.changes[0].better) for m in mistakes]


@pytest.mark.parametrize(
    ("cargo", "duration"), [((60, 0, 0), "to turn 32"), ((0, 30, 0), "all night")]
)
def test_city_lost_with_fuel_one_step_away(cargo, duration):
    units = [make_unit(4, 3, (30, 0, 0)), make_unit(3, 4, cargo)]
    [mistake] = find_mistakes(make_game(turn=30, tiles=TILES, fuel=(0, 999), units=units), [])
    assert summarize_mistakes([mistake]) == [(30, "city-lost", None, "m u_2 e")]
    assert mistake.description.endswith(f"u_2 could have fuelled it {duration}")


@pytest.mark.parametrize(
    "unit",
    [
        make_unit(3, 4, (20, 0, 0)),
        make_unit(2, 4, (99, 0, 0)),
        make_unit(3, 4, (99, 0, 0), cooldown=1),
    ],
    ids=["too little fuel", "two steps away", "on cooldown"],
)
def test_city_that_no_move_saves_is_no_mistake(unit):
    assert not find_mistakes(make_game(turn=30, tiles=TILES, fuel=(0, 999), units=[unit]), [])


@pytest.mark.parametrize(
    ("unit", "better"), [(make_unit(3, 4, (8, 0, 0)), "m u_1 e"), (make_unit(4, 4), None)]
)
def test_unit_lost_beside_shelter_is_reported_on_its_last_action(unit, better):
    game = make_game(turn=30, tiles=TILES, units=[unit])
    mistakes = find_mistakes(game, ["m u_1 n"], [], [])
    assert summarize_mistakes(mistakes) == [(30, "unit-lost", "m u_1 n", better)]


@pytest.mark.parametrize(("x", "fuel"), [(2, 999), (3, 0)])
def test_unit_without_a_surviving_shelter_is_no_mistake(x, fuel):
    game = make_game(turn=30, tiles=TILES, fuel=(fuel, 999), units=[make_unit(x, 4)])
    assert not find_mistakes(game, [])


def test_consecutive_idle_turns_are_one_mistake():
    game = make_game(tiles=TILES, units=[make_unit(0, 0)], resources=COAL)
    [mistake] = find_mistakes(game, [], [], [], ["r 4 4"], [])
    assert summarize_mistakes([mistake]) == [(0, "idle-tile", None, "r 4 4")]
    assert mistake.description == "the tile at 4, 4 was idle for 3 turns"


def test_a_tile_is_idle_only_if_it_has_a_useful_action():
    tiles, units = {**TILES, (6, 6): 0, (8, 8): 0}, [make_unit(4, 4)]
    mistakes = find_mistakes(make_game(tiles=tiles, units=units), ["bw 8 8"])
    assert summarize_mistakes(mistakes) == [(0, "idle-tile", None, "bw 4 4")]
    game = make_game(turn=30, tiles=tiles, units=units, resources=COAL, research=(50, 0))
    assert not find_mistakes(game, [])


def test_blocked_and_illegal_commands():
    game = make_game(tiles=TILES, units=[make_unit(0, 0), make_unit(1, 0)])
    blocked, illegal = find_mistakes(game, ["m u_1 e", "m u_2 n"])
    assert summarize_mistakes([blocked]) == [(0, "blocked-move", "m u_1 e", None)]
    assert illegal.kind == "illegal-command"
    assert illegal.description.startswith('"m u_2 n" was rejected: ')


def test_an_unchanged_transfer_keeps_its_amount():
    game = make_game(units=[make_unit(0, 0, (50, 9, 0)), make_unit(1, 0)])
    position = Position(game, 0, (["t u_1 u_2 wood 7", "m u_2 e"], []))
    assert position.format_action(position.apply_overrides([(0, 1, 3)])) == [
        "m u_2 s",
        "t u_1 u_2 wood 7",
    ]


def test_a_task_counts_only_if_the_unit_is_known_to_follow_it():
    units = [{"id": 1, "job": "mine", "decided_by": "planner"}, {"id": 2, "job": "mine"}]
    assert [get_task({"units": units}, unit_id) for unit_id in (1, 2, 3)] == ["mine", None, None]
