"""Renders a game state, with the layers of the viewer's map-layers.js."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..core.constants import CAPACITY, CART, COAL, NONE, URANIUM, WOOD
from ..core.game import Game
from ..errors import InputError
from . import sprites
from .lighting import apply_lighting
from .palette import RESOURCE_COLORS

MIN_CELL_PIXELS, MAX_CELL_PIXELS = 4, 256
AMOUNT_LEVEL_THRESHOLDS = (60, 160, 280, 420)
SIDE_BITS = 0b01010101


def render_board(game: Game, cell_pixels: int = 32) -> Image.Image:
    """Returns an RGB image of the map, `game.size * cell_pixels` pixels square."""
    if not MIN_CELL_PIXELS <= cell_pixels <= MAX_CELL_PIXELS:
        raise InputError(
            f"cell_pixels must be from {MIN_CELL_PIXELS} to {MAX_CELL_PIXELS}, not {cell_pixels}"
        )
    cells = game.cells
    board = _Board(_render_ground(game.size, cell_pixels).copy(), game.size)
    board.draw_terrain(cells)
    board.draw_resources(cells, WOOD)
    board.draw_resources(cells, COAL)
    board.image = apply_lighting(board.image, game)  # uranium, cities and units are emissive
    board.draw_resources(cells, URANIUM)
    for team in 0, 1:
        board.draw_city_tiles(cells, team, game.night)
        board.draw_units(game.units(team), team)
    return board.image


class _Board:
    """An image on which sprites are drawn by cell index."""

    def __init__(self, image: Image.Image, size: int) -> None:
        self.image = image
        self.size = size
        self.cell_pixels = image.width // size

    def draw_sprite(self, cell: int, draw: Callable[..., None], *arguments: Hashable) -> None:
        sprite = sprites.get_sprite(self.cell_pixels, draw, *arguments)
        y, x = divmod(cell, self.size)
        self.image.paste(sprite, (x * self.cell_pixels, y * self.cell_pixels), sprite)

    def draw_terrain(self, cells: NDArray[np.void]) -> None:
        for resource, colors in enumerate(RESOURCE_COLORS):
            for cell, mask in _compute_neighbor_masks(cells["resource"] == resource).items():
                self.draw_sprite(cell, sprites.draw_region_cell, mask, colors.ground, 0.03)
        road_levels, is_tile = cells["road"], cells["owner"] != NONE
        for cell, mask in _compute_neighbor_masks((road_levels > 0) | is_tile).items():
            if not is_tile.flat[cell]:
                level = ceil(road_levels.flat[cell])
                self.draw_sprite(cell, sprites.draw_road, mask & SIDE_BITS, level)

    def draw_resources(self, cells: NDArray[np.void], resource: int) -> None:
        amounts = cells["amount"].ravel().tolist()
        for cell in np.flatnonzero(cells["resource"] == resource).tolist():
            level = bisect_right(AMOUNT_LEVEL_THRESHOLDS, amounts[cell])
            is_mirrored = _get_variant_index(cell, 2) == 0
            self.draw_sprite(cell, sprites.draw_resource, resource, level, is_mirrored)

    def draw_city_tiles(self, cells: NDArray[np.void], team: int, is_night: bool) -> None:
        for cell, mask in _compute_neighbor_masks(cells["owner"] == team).items():
            is_tall = _get_variant_index(cell, 3) == 0
            self.draw_sprite(cell, sprites.draw_city_ground, team, is_night, mask)
            self.draw_sprite(cell, sprites.draw_house, team, is_night, is_tall)

    def draw_units(self, units: NDArray[np.void], team: int) -> None:
        """Draws the oldest unit on each cell, with the number of units there."""
        unit_cells = units["cell"].tolist()
        capacities = np.take(CAPACITY, units["kind"])[:, None]
        cargo_levels = np.floor(sprites.CARGO_LEVEL_COUNT * units["cargo"] / capacities + 0.5)
        for cell, stack_size in Counter(unit_cells).items():
            index = unit_cells.index(cell)
            is_cart = bool(units["kind"][index] == CART)
            levels = tuple(cargo_levels[index].astype(int).tolist())
            self.draw_sprite(cell, sprites.draw_unit, team, is_cart, levels, stack_size)


@lru_cache(4)
def _render_ground(size: int, cell_pixels: int) -> Image.Image:
    board = _Board(Image.new("RGB", (size * cell_pixels,) * 2), size)
    for cell in range(size**2):
        grass_variant = min(_get_variant_index(cell, 14), len(sprites.GRASS_POSITIONS))
        board.draw_sprite(cell, sprites.draw_ground, sum(divmod(cell, size)) % 2, grass_variant)
    return board.image


def _get_variant_index(cell: int, variant_count: int) -> int:
    """Hashes `cell` to an index below `variant_count`."""
    return ((cell ^ cell >> 3) * 0x9E3779B1 % 2**32 >> 16) % variant_count


def _compute_neighbor_masks(region: NDArray[np.bool_]) -> dict[int, int]:
    """Returns, for each cell in `region`, the bit mask of its neighbors in `region`."""
    size, padded = len(region), np.pad(region, 1).astype(int)
    masks = np.zeros(region.shape, int)
    for bit, (x, y) in enumerate(sprites.NEIGHBOR_OFFSETS):
        masks |= padded[1 + y : 1 + y + size, 1 + x : 1 + x + size] << bit
    # A diagonal counts only between two set sides, which bounds the number of cached sprites.
    sides = masks & SIDE_BITS
    masks = sides | (masks & sides << 1 & (sides >> 1 | sides << 7))
    return dict(zip(np.flatnonzero(region).tolist(), masks[region].tolist(), strict=True))
