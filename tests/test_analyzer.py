from dataclasses import replace

import pytest

from lamplighter import InputError, Replay, write_replay
from lamplighter.analysis.mistakes import search
from lamplighter.analyzer import analyze_files, analyze_replay
from lamplighter.replay.model import Fault
from tests.analysis.samples import (
    BLUNDER,
    BLUNDER_TURN,
    analyze_blunder_replay,
    create_blunder_replay,
)


def test_the_blunder_is_the_costliest_mistake():
    analysis = analyze_blunder_replay()
    worst = analysis.mistakes[0]
    assert (worst.turn, worst.team, worst.played) == (BLUNDER_TURN, 1, BLUNDER)
    assert worst.win_probability_loss > 0.1
    losses = [mistake.win_probability_loss for mistake in analysis.mistakes]
    assert losses == sorted(losses, reverse=True)
    assert analysis.win_probabilities[0] == pytest.approx(0.5, abs=0.05)
    assert [point.team for point in analysis.turning_points] == [0]

    game = create_blunder_replay().until(BLUNDER_TURN).last_state()
    game.step([], worst.better)
    assert not game.dropped
    assert game.units(1)["cargo"].sum() == 100


def test_the_result_does_not_depend_on_the_process_count():
    fractions = []
    analysis = analyze_replay(create_blunder_replay(), jobs=2, on_progress=fractions.append)
    assert analysis == analyze_blunder_replay()
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("team", [1, "bob"])
def test_one_team_has_the_same_mistakes_as_with_both(team):
    expected = [mistake for mistake in analyze_blunder_replay().mistakes if mistake.team == 1]
    assert analyze_replay(create_blunder_replay(), team, jobs=1).mistakes == expected


def test_the_loss_is_estimated_on_samples_that_did_not_select_the_move():
    assert not {*search.ONE_PLY_SAMPLES, *search.SELECTION_SAMPLES} & {*search.ESTIMATION_SAMPLES}


def test_turns_from_a_fault_on_have_no_mistakes():
    replay = replace(create_blunder_replay(), faults=[Fault(1, 0, "crashed")])
    analysis = analyze_replay(replay, 1, jobs=1)
    assert (analysis.mistakes, analysis.rule_mistakes, analysis.winner) == ([], [], 0)


def test_a_replay_without_turns():
    analysis = analyze_replay(Replay(2, 12, ("a", "b")), jobs=1)
    assert (len(analysis.win_probabilities), analysis.mistakes) == (1, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"team": 2}, "team must be 0, 1, 'ada' or 'bob', not 2"), ({"jobs": 0}, "at least one job")],
)
def test_invalid_arguments(options, message):
    with pytest.raises(InputError, match=message):
        analyze_replay(create_blunder_replay(), **options)


def test_an_error_names_its_file(tmp_path):
    write_replay(create_blunder_replay(), tmp_path / "a.json")
    with pytest.raises(InputError, match=r"a\.json: team must be"):
        list(analyze_files([tmp_path / "a.json"], "eve", jobs=1))
