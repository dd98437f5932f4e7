"""One function for each command's text. commands.pyi documents them."""

from engine.orders cimport (
    BUILD_CITY, MOVE, PILLAGE, TILE_CART, TILE_RESEARCH, TILE_WORKER, TRANSFER, UnitOrder,
)
from engine.state cimport CART, CENTER, NORTH, URANIUM, WOOD, get_capacity
from protocol.command_writer cimport format_tile_command, format_unit_command


def format_move(int unit_id, int direction):
    if not NORTH <= direction <= CENTER:
        raise ValueError(
            f"direction must be NORTH, EAST, SOUTH, WEST or CENTER (0 to 4), not {direction}"
        )
    return format_unit_command(unit_id, UnitOrder(MOVE, direction, 0, 0), 0)


def format_build_city(int unit_id):
    return format_unit_command(unit_id, UnitOrder(BUILD_CITY, 0, 0, 0), 0)


def format_pillage(int unit_id):
    return format_unit_command(unit_id, UnitOrder(PILLAGE, 0, 0, 0), 0)


def format_transfer(int unit_id, int receiver_id, int resource, int amount):
    if not WOOD <= resource <= URANIUM:
        raise ValueError(f"resource must be WOOD, COAL or URANIUM (0 to 2), not {resource}")
    if amount < 0:
        raise ValueError(f"amount must be 0 or more, not {amount}")
    amount = min(amount, get_capacity(CART))  # no unit holds more, and the order has 16 bits
    return format_unit_command(unit_id, UnitOrder(TRANSFER, resource, 0, amount), receiver_id)


def format_research(int x, int y):
    return format_tile_command(x, y, TILE_RESEARCH)


def format_build_worker(int x, int y):
    return format_tile_command(x, y, TILE_WORKER)


def format_build_cart(int x, int y):
    return format_tile_command(x, y, TILE_CART)
