import pytest

from lamplighter import read_replay
from lamplighter.replay.model import Branch
from tests.replay.samples import (
    create_short_episode,
    get_fixture_path,
    get_observations,
    load_fixture_document,
    load_recorded_observations,
    write_sample,
)


def test_until_drops_the_turn_limit_and_the_metadata(tmp_path):
    prefix = read_replay(write_sample(tmp_path, create_short_episode())).until(20)
    assert (prefix.result().finished, prefix.kaggle_metadata) == (False, None)
    assert read_replay(get_fixture_path("cli")).until(20).cli_metadata is None


@pytest.mark.parametrize(("turn", "branch_turn"), [(2, 2), (4, 3)])
def test_until_keeps_the_branch_within_the_game(turn, branch_turn):
    assert read_replay(get_fixture_path("format-1")).until(turn).branch == Branch(
        branch_turn, "cli.json.xz"
    )


def test_until_keeps_the_states_of_a_game_under_other_rules(tmp_path):
    replay = read_replay(
        write_sample(tmp_path, load_fixture_document("kaggle") | {"version": "3.0.0"})
    )
    assert get_observations(replay.until(10)) == load_recorded_observations()[:11]
