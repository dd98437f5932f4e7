import pickle

import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core import phase
from lamplighter.core.phase import Phase, get_phase


def test_default_phases_repeat_every_cycle():
    expected = [Phase.DAY] * 21 + [Phase.DAWN] * 9 + [Phase.NIGHT] * 10
    assert [get_phase(turn) for turn in range(c.GAME_TURNS)] == expected * 9


@pytest.mark.parametrize("dawn_start", [0, 25, 30])
def test_dawn_start_sets_dawn_length(dawn_start):
    phases = [get_phase(turn, dawn_start) for turn in range(c.CYCLE_TURNS)]
    assert phases == ["day"] * dawn_start + ["dawn"] * (30 - dawn_start) + ["night"] * 10


def test_cycle_arithmetic_matches_engine():
    lines = Game(1, 12).observation()
    for turn in range(c.GAME_TURNS + 1):
        cycle_index, cycle_turn = divmod(turn, 40)
        is_night = Game.from_observation(lines, 12, turn).night
        assert (get_phase(turn) is Phase.NIGHT) == is_night
        assert phase.get_cycle_index(turn) == cycle_index
        assert phase.get_cycle_turn(turn) == cycle_turn
        assert phase.count_turns_until_night(turn) == (0 if is_night else 30 - cycle_turn)
        assert phase.count_turns_until_next_day(turn) == 40 - cycle_turn
        assert phase.count_remaining_turns(turn) == 360 - turn
        assert phase.get_night_start(cycle_index) == 40 * cycle_index + 30
        assert phase.is_first_night_turn(turn) == (cycle_turn == 30)
        assert phase.is_last_cycle(turn) == (turn >= 320)


def test_phase_is_picklable():
    assert pickle.loads(pickle.dumps(Phase.DAWN)) is Phase.DAWN


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match="turn must be 0 or more, not -1"):
        get_phase(-1)
    with pytest.raises(ValueError, match="dawn_start must be between 0 and 30, not 31"):
        get_phase(0, 31)
    with pytest.raises(ValueError, match="cycle_index must be between 0 and 9, not 10"):
        phase.get_night_start(10)
