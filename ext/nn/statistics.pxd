# The totals from which a reward is computed, in the order of `observations.Statistics`.

from libc.stdint cimport int32_t

from engine.state cimport State


cdef enum:
    STATISTIC_COUNT = 4


cdef inline void write_statistics(
    const State* state, int32_t* column, Py_ssize_t game_count
) noexcept nogil:
    """Fills one game's `column` of an array indexed by [statistic, team, game]."""
    cdef int team
    for team in range(2):
        column[team * game_count] = state.teams[team].tile_count
        column[(2 + team) * game_count] = state.teams[team].unit_count
        column[(4 + team) * game_count] = state.teams[team].research
        column[(6 + team) * game_count] = state.teams[team].fuel_gathered
