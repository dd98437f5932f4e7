# The eight rotations and reflections of the board, under which the rules are invariant.

from engine.state cimport WEST
from nn.action_space cimport BUILD, FIRST_MOVE, FIRST_TRANSFER, PILLAGE_ROAD


cdef enum:
    SYMMETRY_COUNT = 8  # 4 and above transpose first; each then rotates `symmetry % 4` times


cdef inline int transform_cell(int symmetry, int size, int x, int y) noexcept nogil:
    """Returns the index of cell (`x`, `y`) on the transformed board. Affine in `x` and `y`."""
    if symmetry & 4:
        x, y = y, x
    if symmetry & 1:
        x, y = y, size - 1 - x
    if symmetry & 2:
        x, y = size - 1 - x, size - 1 - y
    return y * size + x


cdef inline int transform_action(int symmetry, int action) noexcept nogil:
    if not (FIRST_MOVE <= action < BUILD or FIRST_TRANSFER <= action < PILLAGE_ROAD):
        return action
    cdef int first = FIRST_MOVE if action < BUILD else FIRST_TRANSFER
    cdef int direction = action - first
    if symmetry & 4:  # exchanges north with west, and east with south
        direction = WEST - direction
    return first + (direction - symmetry & 3)


cdef inline int invert_symmetry(int symmetry) noexcept nogil:
    return symmetry if symmetry & 4 else -symmetry & 3


cdef inline int validate_symmetry(int symmetry) except -1:
    if not 0 <= symmetry < SYMMETRY_COUNT:
        raise ValueError(f"symmetry must be between 0 and {SYMMETRY_COUNT - 1}, not {symmetry}")
    return symmetry
