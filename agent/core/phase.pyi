"""The day-night cycle: 30 day turns, then 10 night turns. A negative `turn` raises ValueError."""

from enum import StrEnum

class Phase(StrEnum):
    """DAWN is the last part of the engine's day, in which a bot prepares for the night."""

    DAY = "day"
    DAWN = "dawn"
    NIGHT = "night"

def get_phase(turn: int, dawn_start: int = 21) -> Phase:
    """`dawn_start`, from 0 to 30, is the first cycle turn of DAWN."""

def get_cycle_turn(turn: int) -> int:
    """Returns the offset of `turn` in its cycle, from 0 to 39."""

def get_cycle_index(turn: int) -> int:
    """Returns the number of cycles completed before `turn`."""

def get_night_start(cycle_index: int) -> int:
    """Returns the first night turn of the cycle at `cycle_index`."""

def count_turns_until_night(turn: int) -> int:
    """Returns 30 on a cycle's first turn, and 0 at night."""

def count_turns_until_next_day(turn: int) -> int:
    """Returns the turns until the next cycle starts, from 1 to 40."""

def count_remaining_turns(turn: int) -> int: ...
def is_first_night_turn(turn: int) -> bool: ...
def is_last_cycle(turn: int) -> bool: ...
