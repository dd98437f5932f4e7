from dataclasses import replace

from lamplighter import read_replay
from lamplighter.viewer.view_model import build_view_model
from tests.replay.samples import get_fixture_path


def test_each_cell_has_the_team_of_the_nearest_unit():
    replay = read_replay(get_fixture_path("cli")).until(0)
    first, second = (replay.last_state().units(team)[0] for team in (0, 1))
    nearest_teams = build_view_model(replay)["frames"][0]["nearestTeams"]
    assert (nearest_teams[first["cell"]], nearest_teams[second["cell"]]) == ("0", "1")
    assert nearest_teams.count("0") == nearest_teams.count("1") > 60  # the map is symmetric


def test_duplicate_team_names_are_disambiguated():
    replay = replace(read_replay(get_fixture_path("cli")), teams=("a", "a"))
    assert build_view_model(replay)["teams"] == ("a (0)", "a (1)")
