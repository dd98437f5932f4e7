# Formats orders as the official engine's command text.

from engine.orders cimport (
    BUILD_CITY, MOVE, PILLAGE, TILE_RESEARCH, TILE_WORKER, TRANSFER, UnitOrder,
)
from engine.state cimport State, Unit
from protocol.observation_writer cimport get_resource_name


cdef inline str format_unit_command(int unit_id, UnitOrder order, int receiver_id):
    """`order` must not be NO_ORDER. Only a transfer uses `receiver_id`."""
    cdef const char* directions = b"neswc"
    if order.kind == MOVE:
        return f"m u_{unit_id} {<Py_UCS4>directions[order.detail]}"
    if order.kind == BUILD_CITY:
        return f"bcity u_{unit_id}"
    if order.kind == PILLAGE:
        return f"p u_{unit_id}"
    cdef str resource = get_resource_name(order.detail).decode("ascii")
    return f"t u_{unit_id} u_{receiver_id} {resource} {order.amount}"


cdef inline str format_tile_command(int x, int y, int action):
    """`action` must not be TILE_WAIT."""
    cdef str verb = "r" if action == TILE_RESEARCH else "bw" if action == TILE_WORKER else "bc"
    return f"{verb} {x} {y}"


cdef inline str format_unit_order(const State* state, const Unit* unit, UnitOrder order):
    """A transfer must have a receiver."""
    cdef int receiver_id = state.units[unit.team][order.target].id if order.kind == TRANSFER else 0
    return format_unit_command(unit.id, order, receiver_id)


cdef inline str format_tile_order(const State* state, int cell, int action):
    return format_tile_command(cell % state.size, cell // state.size, action)
