import random
from contextlib import suppress

import pytest

from lamplighter import InputError, play, write_replay
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.game_runner import GameRunner
from lamplighter.arena.replay_prefix import create_empty_replay, load_replay_prefix
from lamplighter.core.actions import format_commands, parse_commands
from lamplighter.explanation import ACTION_NAMES
from lamplighter.replay.verify import find_first_mismatch
from lamplighter.viewer.orders import Order
from lamplighter.viewer.session import Session
from lamplighter.viewer.session_view_model import build_session_view_model
from lamplighter.viewer.turn_orders import TurnOrders
from tests.arena.bots import RANDOM_BOT_SOURCE, write_bot

PLANNER_REPLAY = play("planner", "planner", seed=9, size=12)


def create_session(bot="idle", replay_prefix=None, team=0, opponent="idle"):
    """The default bot sends no commands, which isolates the effect of the orders."""
    bot_specs = [load_bot_spec(opponent)] * 2
    bot_specs[team] = load_bot_spec(bot)
    return Session(
        GameRunner(tuple(bot_specs), replay_prefix or create_empty_replay(7, 12), explain=True),
        team,
    )


def get_human_player(session):
    return build_session_view_model(session, session.runner.game.turn)["humanPlayer"]


def get_worker(session):
    return session.runner.game.units(0)[0]


def run_until_order_completes(session, name, target):
    session.set_unit_order(1, Order(name, target))
    for _ in range(25):
        session.step()
        if not get_human_player(session)["units"][1]["order"]:
            return
    raise AssertionError(f"{name} did not complete within 25 turns")


def find_target(session, name, distance):
    x, y = int(get_worker(session)["x"]), int(get_worker(session)["y"])
    cells = get_human_player(session)["targets"][name]
    return next(cell for cell in cells if abs(cell % 12 - x) + abs(cell // 12 - y) == distance)


def test_go_reaches_the_target_and_stays():
    session = create_session("planner")
    target = find_target(session, "go", 4)
    session.set_unit_order(1, Order("go", target))
    for _ in range(14):
        session.step()
    assert get_worker(session)["cell"] == target
    assert {"id": 1, "job": "ordered", "target": target}.items() <= (
        session.runner.replay.explanations[3][0]["units"][0].items()
    )


def test_mine_completes_with_full_cargo():
    session = create_session()
    target = find_target(session, "mine", 2)
    run_until_order_completes(session, "mine", target)
    assert get_worker(session)["cargo"].sum() == 100


def test_build_mines_the_cargo_that_it_needs():
    session = create_session()
    target = find_target(session, "settle", 4)
    run_until_order_completes(session, "settle", target)
    assert session.runner.game.cells["owner"].ravel()[target] == 0


def test_feed_mines_and_delivers_fuel():
    session = create_session()
    run_until_order_completes(session, "feed", int(get_worker(session)["cell"]))
    assert session.runner.game.cities["fuel"][0] >= 100


def test_without_orders_the_bots_commands_are_unchanged():
    for game in list(PLANNER_REPLAY.states())[:-1:7]:
        bot_commands = PLANNER_REPLAY.commands[game.turn][1]
        bot_action = parse_commands(game, 1, bot_commands)
        action = TurnOrders(game, 1).override_action(bot_action)
        assert format_commands(game, 1, action) == bot_commands


def test_random_legal_orders_produce_legal_commands():
    session, rng = create_session("planner", PLANNER_REPLAY.until(60), team=1), random.Random(0)
    for _ in range(30):
        player = get_human_player(session)
        for unit in rng.sample(list(player["units"]), len(player["units"]) // 3):
            name = rng.choice(player["units"][unit]["legalOrders"])
            targets = player["targets"].get(name, [None])
            with suppress(InputError):  # an infeasible standing order
                session.set_unit_order(unit, Order(name, rng.choice(targets)))
        for cell in list(player["tiles"])[:1]:
            session.set_tile_order(cell, Order(rng.choice(player["tiles"][cell]["legalOrders"])))
        session.step()
        assert not session.runner.game.dropped
    assert find_first_mismatch(session.runner.replay) is None


@pytest.mark.parametrize(
    ("unit", "order"),
    [(2, Order("stay")), (1, Order("build")), (1, Order("go")), (1, Order("go", 144))],
)
def test_illegal_orders_are_rejected(unit, order):
    with pytest.raises(InputError, match="cannot do that"):
        create_session().set_unit_order(unit, order)


def test_undo_restores_the_orders_and_stops_at_the_branch():
    session = create_session("planner", PLANNER_REPLAY.until(5))
    session.set_unit_order(1, Order("stay"))
    session.step()
    assert get_human_player(session)["units"][1]["order"] is None
    session.undo_turn()
    assert session.runner.replay.commands == PLANNER_REPLAY.commands[:5]
    assert get_human_player(session)["units"][1]["order"]["name"] == "stay"
    with pytest.raises(InputError, match="no turn"):
        session.undo_turn()


def test_the_bot_commits_the_action_that_was_sent():
    session = create_session("planner")
    bot = session.runner.players[0].bot
    assert "m u_1 n" not in session.runner.request_commands(0)[0]
    session.set_unit_order(1, Order("north"))
    session.step()
    assert session.runner.replay.commands[0][0][0] == "m u_1 n"
    assert bot.last_action.units.tolist() == [ACTION_NAMES.index("north")]


def test_turns_that_are_taken_back_and_repeated_get_the_same_commands():
    session = create_session("planner", PLANNER_REPLAY.until(40), opponent="planner")
    for _ in range(12):
        session.step()
    replay = session.runner.replay
    for _ in range(8):
        session.undo_turn()
    for _ in range(8):
        session.step()
    assert session.runner.replay == replay


def test_playing_to_night_stops_at_a_failed_order():
    session = create_session(replay_prefix=PLANNER_REPLAY.until(40))
    for unit_id, names in session.orders.legal_orders.unit_order_names.items():
        for name in {"north", "east", "south", "west"}.intersection(names):
            if not session.orders.blockers:
                session.set_unit_order(unit_id, Order(name))
        if not session.orders.blockers:
            session.set_unit_order(unit_id, Order("stay"))
    session.run_to_night()
    assert session.runner.game.turn == 41
    assert "blocked by" in get_human_player(session)["notices"][0]


def test_resuming_keeps_the_branch_the_earlier_names_and_the_standing_orders(tmp_path):
    write_replay(PLANNER_REPLAY.until(9), tmp_path / "first.json")
    session = create_session(replay_prefix=load_replay_prefix(tmp_path / "first.json", 2))
    session.step()
    order = Order("go", find_target(session, "go", 3))
    session.set_unit_order(1, order)
    write_replay(session.runner.replay, tmp_path / "saved.json")

    resumed = create_session(replay_prefix=load_replay_prefix(tmp_path / "saved.json", 3))
    replay = resumed.runner.replay
    assert resumed.orders.units == {1: order}
    assert (replay.branch.turn, replay.branch.source) == (2, "first.json")
    assert [replay.get_teams(turn)[0] for turn in range(4)] == ["planner"] * 2 + ["human"] * 2


@pytest.mark.parametrize("turn_count", [1, 2])
def test_an_opponent_that_fails_to_restart_loses_nothing(tmp_path, turn_count):
    flag_path = tmp_path / "broken"
    source = f"import os\nassert not os.path.exists({str(flag_path)!r})\n{RANDOM_BOT_SOURCE}"
    session = create_session(opponent=str(write_bot(tmp_path / "opponent", source)))
    with session.runner:
        for _ in range(turn_count):
            session.step()
        flag_path.touch()
        for action in session.undo_turn, session.step, session.request_hint:
            with pytest.raises(InputError, match=r"did not restart.*AssertionError"):
                action()
            session.precompute_commands()
            assert len(session.runner.replay.commands) == session.runner.game.turn == turn_count
        flag_path.unlink()
        session.step()
        assert (session.runner.game.turn, session.runner.replay.faults) == (turn_count + 1, [])
