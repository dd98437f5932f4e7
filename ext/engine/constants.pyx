"""Rule and action space constants, exported to Python from the .pxd files."""

cimport engine.orders as orders
cimport engine.state as state
cimport nn.action_space as action_space
cimport nn.actors as actors
cimport nn.features as features
cimport nn.symmetry as symmetry

NONE = state.NONE

GAME_TURNS = state.GAME_TURNS
DAY_TURNS = state.DAY_TURNS
NIGHT_TURNS = state.NIGHT_TURNS
CYCLE_TURNS = state.CYCLE_TURNS

TILE_COST = state.TILE_COST
TILE_UPKEEP = state.TILE_UPKEEP
NEIGHBOUR_DISCOUNT = state.NEIGHBOUR_DISCOUNT
TILE_COOLDOWN = state.TILE_COOLDOWN
MAX_ROAD = state.MAX_ROAD
MAX_WOOD = state.MAX_WOOD

WOOD, COAL, URANIUM = state.WOOD, state.COAL, state.URANIUM
RESOURCE_NAMES = ("wood", "coal", "uranium")
FUEL_VALUE = tuple([state.get_fuel_value(resource) for resource in range(state.RESOURCE_COUNT)])
MINING_RATE = tuple([state.get_mining_rate(resource) for resource in range(state.RESOURCE_COUNT)])
RESEARCH_NEEDED = tuple(
    [state.get_required_research(resource) for resource in range(state.RESOURCE_COUNT)]
)

WORKER, CART = state.WORKER, state.CART
CAPACITY = (state.get_capacity(state.WORKER), state.get_capacity(state.CART))
UNIT_UPKEEP = (state.get_unit_upkeep(state.WORKER), state.get_unit_upkeep(state.CART))

NORTH, EAST, SOUTH, WEST, CENTER = state.NORTH, state.EAST, state.SOUTH, state.WEST, state.CENTER

STAY = action_space.STAY
FIRST_MOVE = action_space.FIRST_MOVE
BUILD = action_space.BUILD
FIRST_TRANSFER = action_space.FIRST_TRANSFER
PILLAGE = action_space.PILLAGE_ROAD
UNIT_ACTIONS = action_space.UNIT_ACTIONS

TILE_WAIT = orders.TILE_WAIT
TILE_RESEARCH = orders.TILE_RESEARCH
TILE_WORKER = orders.TILE_WORKER
TILE_CART = orders.TILE_CART
TILE_ACTIONS = orders.TILE_ACTIONS
ACTION_COUNT = actors.ACTION_COUNT

SPATIAL_CHANNEL_COUNT = features.SPATIAL_CHANNELS
GLOBAL_FEATURE_COUNT = features.GLOBAL_FEATURES
SYMMETRY_COUNT = symmetry.SYMMETRY_COUNT
