"""Files of LuxPythonEnvGym, whose `results` is a constant that ranks team 0 first."""

import pytest

from lamplighter import InputError, read_replay, write_replay
from lamplighter.replay.reader import parse_replay
from lamplighter.replay.verify import find_first_mismatch
from tests.replay.samples import load_fixture_document, write_sample

GYM_REPLAY_FILE = r"replays\1632799860645_ADAt9Ktkv2za.json"
OFFICIAL_REPLAY_FILE = r"replays\1700000000000_AAAAAAAAAAAA.json"


def create_results(replay_file, first_team=0):
    ranks = [{"rank": 1, "agentID": first_team}, {"rank": 2, "agentID": 1 - first_team}]
    return {"ranks": ranks, "replayFile": replay_file}


def create_team_1_win(replay_file):
    """Team 0's worker leaves its city, which runs out of fuel."""
    commands = [[{"command": "m u_1 e", "agentID": 0}], []] * 6 + [[]] * 19
    results = create_results(replay_file)
    return load_fixture_document("cli") | {"seed": 9, "allCommands": commands, "results": results}


@pytest.mark.parametrize("replay_file", [GYM_REPLAY_FILE, r"replays\placeholder.json"])
def test_the_winner_comes_from_the_engine(tmp_path, replay_file):
    path = write_sample(tmp_path, create_team_1_win(replay_file))
    assert read_replay(path).result()[:3] == (31, 1, (0, 1))
    assert find_first_mismatch(parse_replay(path)) is None


def test_conversion_writes_the_true_ranks(tmp_path):
    path = write_sample(tmp_path, create_team_1_win(GYM_REPLAY_FILE))
    write_replay(read_replay(path), path)
    assert read_replay(path).ranks == (2, 1)


@pytest.mark.parametrize("name", ["cli", "cli-stateful"])
def test_a_file_that_stops_early_is_unfinished(tmp_path, name):
    document = load_fixture_document(name) | {"results": create_results(GYM_REPLAY_FILE)}
    del document["allCommands"][40:], document.get("stateful", [])[41:]
    path = write_sample(tmp_path, document)
    result = read_replay(path).result()
    assert (result.turns, result.winner, result.finished) == (40, None, False)
    assert find_first_mismatch(parse_replay(path)) is None


def test_commands_after_the_engines_final_turn_are_rejected(tmp_path):
    document = create_team_1_win(GYM_REPLAY_FILE)
    document["allCommands"].append([])
    with pytest.raises(InputError, match="the file goes on to turn 32"):
        read_replay(write_sample(tmp_path, document))


@pytest.mark.parametrize("replay_file", [OFFICIAL_REPLAY_FILE, "replay.json", None])
def test_wrong_ranks_in_an_official_file_are_rejected(tmp_path, replay_file):
    with pytest.raises(InputError, match="the file has a win for team 0, the engine a win for"):
        read_replay(write_sample(tmp_path, create_team_1_win(replay_file)))


def test_wrong_ranks_in_an_official_stateful_file_fail_verification(tmp_path):
    document = load_fixture_document("cli-stateful") | {
        "results": create_results(OFFICIAL_REPLAY_FILE, 1)
    }
    assert "the file has a win for team 1" in find_first_mismatch(
        parse_replay(write_sample(tmp_path, document))
    )
