# cython: binding=False
"""The day-night cycle. phase.pyi documents it."""

from enum import StrEnum

cimport engine.state as state
from engine.state cimport CYCLE_TURNS, DAY_TURNS, GAME_TURNS, is_night


class Phase(StrEnum):
    DAY = "day"
    DAWN = "dawn"
    NIGHT = "night"


cdef enum:
    DEFAULT_DAWN_START = 21

# An enum attribute lookup takes longer than the rest of `get_phase`.
cdef object DAY_PHASE = Phase.DAY, DAWN_PHASE = Phase.DAWN, NIGHT_PHASE = Phase.NIGHT


cdef inline int validate_turn(int turn) except -1:
    if turn < 0:
        raise ValueError(f"turn must be 0 or more, not {turn}")
    return turn


def get_phase(int turn, int dawn_start=DEFAULT_DAWN_START):
    if not 0 <= dawn_start <= DAY_TURNS:
        raise ValueError(f"dawn_start must be between 0 and {DAY_TURNS}, not {dawn_start}")
    if is_night(validate_turn(turn)):
        return NIGHT_PHASE
    return DAWN_PHASE if state.get_cycle_turn(turn) >= dawn_start else DAY_PHASE


def get_cycle_turn(int turn):
    return state.get_cycle_turn(validate_turn(turn))


def get_cycle_index(int turn):
    return state.get_cycle_index(validate_turn(turn))


def get_night_start(int cycle_index):
    if not 0 <= cycle_index <= GAME_TURNS // CYCLE_TURNS:
        raise ValueError(
            f"cycle_index must be between 0 and {GAME_TURNS // CYCLE_TURNS}, not {cycle_index}"
        )
    return cycle_index * CYCLE_TURNS + DAY_TURNS


def count_turns_until_night(int turn):
    return max(DAY_TURNS - state.get_cycle_turn(validate_turn(turn)), 0)


def count_turns_until_next_day(int turn):
    return CYCLE_TURNS - state.get_cycle_turn(validate_turn(turn))


def count_remaining_turns(int turn):
    return max(GAME_TURNS - validate_turn(turn), 0)


def is_first_night_turn(int turn):
    return state.get_cycle_turn(validate_turn(turn)) == DAY_TURNS


def is_last_cycle(int turn):
    return validate_turn(turn) >= GAME_TURNS - CYCLE_TURNS
