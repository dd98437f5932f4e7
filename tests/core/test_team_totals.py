import pytest

from lamplighter.core.constants import CART, RESOURCE_NAMES, WORKER
from lamplighter.core.team_totals import compute_team_totals
from tests.policy.games import make_random_game


def compute_expected_totals(game, team):
    cells, units = game.cells, game.units(team)
    cities = game.cities[game.cities["team"] == team]
    totals = {
        "turn": game.turn,
        "team": team,
        "night": game.night,
        "city_tiles": (cells["owner"] == team).sum(),
        "cities": len(cities),
        "workers": (units["kind"] == WORKER).sum(),
        "carts": (units["kind"] == CART).sum(),
        "research": game.research[team],
        "city_fuel": cities["fuel"].sum(),
        "city_upkeep": cities["upkeep"].sum(),
        "fuel_gathered": game.fuel_gathered[team],
        "fuel_wasted": game.fuel_wasted[team],
    }
    for resource, name in enumerate(RESOURCE_NAMES):
        totals[f"cargo_{name}"] = units["cargo"][:, resource].sum()
        totals[f"map_{name}"] = cells["amount"][cells["resource"] == resource].sum()
    return totals


@pytest.mark.parametrize("seed", range(12))
def test_totals_equal_sums_over_the_arrays_of_a_game_stepped_in_place(seed):
    game, expected = make_random_game(seed), []

    def iterate_states():
        for _ in range(3):
            expected.extend(compute_expected_totals(game, team) for team in (0, 1))
            yield game
            if not game.over:
                game.step([], [])

    totals = compute_team_totals(iterate_states())
    assert [dict(zip(totals.dtype.names, row, strict=True)) for row in totals.tolist()] == expected
