"""Constants of the rules and of the action space."""

from typing import Final

NONE: Final[int]

GAME_TURNS: Final[int]
DAY_TURNS: Final[int]
NIGHT_TURNS: Final[int]
CYCLE_TURNS: Final[int]

TILE_COST: Final[int]
TILE_UPKEEP: Final[int]
NEIGHBOUR_DISCOUNT: Final[int]
TILE_COOLDOWN: Final[int]
MAX_ROAD: Final[int]
MAX_WOOD: Final[int]

WOOD: Final[int]
COAL: Final[int]
URANIUM: Final[int]
RESOURCE_NAMES: Final[tuple[str, ...]]
FUEL_VALUE: Final[tuple[int, ...]]
MINING_RATE: Final[tuple[int, ...]]
RESEARCH_NEEDED: Final[tuple[int, ...]]

WORKER: Final[int]
CART: Final[int]
CAPACITY: Final[tuple[int, ...]]
UNIT_UPKEEP: Final[tuple[int, ...]]

NORTH: Final[int]
EAST: Final[int]
SOUTH: Final[int]
WEST: Final[int]
CENTER: Final[int]

STAY: Final[int]
FIRST_MOVE: Final[int]
BUILD: Final[int]
FIRST_TRANSFER: Final[int]
PILLAGE: Final[int]
UNIT_ACTIONS: Final[int]

TILE_WAIT: Final[int]
TILE_RESEARCH: Final[int]
TILE_WORKER: Final[int]
TILE_CART: Final[int]
TILE_ACTIONS: Final[int]
ACTION_COUNT: Final[int]  # the unit actions, then the city tile actions

SPATIAL_CHANNEL_COUNT: Final[int]
GLOBAL_FEATURE_COUNT: Final[int]
SYMMETRY_COUNT: Final[int]  # the board's rotations and reflections
