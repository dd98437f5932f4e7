import pytest

from lamplighter.core import commands
from lamplighter.core import constants as c
from lamplighter.core.paths import direction
from tests.core.test_game import make_game


@pytest.mark.parametrize("target", [(5, 4), (6, 5), (5, 6), (4, 5), (5, 5)])
def test_a_formatted_direction_moves_the_unit_to_the_target(target):
    game = make_game("u 0 0 u_7 5 5 0 0 0 0")
    (unit,) = game.units(0)
    game.step([commands.format_move(unit["id"], direction((unit["x"], unit["y"]), target))], [])
    assert game.dropped == ()
    assert game.units(0)[["x", "y"]].tolist() == [target]


def test_each_command_has_the_official_text():
    assert [
        commands.format_build_city(1),
        commands.format_pillage(2),
        commands.format_transfer(1, 3, c.COAL, 50),
        commands.format_transfer(1, 3, c.URANIUM, 10**6),
        commands.format_research(3, 4),
        commands.format_build_worker(3, 4),
        commands.format_build_cart(3, 4),
    ] == [
        "bcity u_1",
        "p u_2",
        "t u_1 u_3 coal 50",
        "t u_1 u_3 uranium 2000",
        "r 3 4",
        "bw 3 4",
        "bc 3 4",
    ]


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match=r"or CENTER .*, not 5"):
        commands.format_move(1, 5)
    with pytest.raises(ValueError, match=r"or URANIUM .*, not -1"):
        commands.format_transfer(1, 2, c.NONE, 10)
    with pytest.raises(ValueError, match="amount must be 0 or more, not -3"):
        commands.format_transfer(1, 2, c.WOOD, -3)
