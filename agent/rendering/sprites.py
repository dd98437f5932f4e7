"""The board's sprites, with the geometry of the viewer's sprites.js."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
from PIL import Image

from ..core.constants import COAL, MAX_ROAD, WOOD
from .canvas import TRANSPARENT, Canvas
from .palette import (
    GRASS_COLOR,
    GROUND_COLORS,
    HIGHLIGHT_COLOR,
    LIGHT_COLOR,
    RESOURCE_COLORS,
    ROAD_COLOR,
    TEAM_COLORS,
)

MAX_CACHED_SPRITES = 3000
CARGO_LEVEL_COUNT = 10
SHADOW_COLOR = "#141e1e33"
UNIT_SHADOW_COLOR = "#0a0f1e4d"
# Clockwise from north. Index i corresponds to bit i of a neighbor mask.
NEIGHBOR_OFFSETS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
GRASS_POSITIONS = ((0.3, 0.4), (0.68, 0.6), (0.45, 0.8))
# By amount level: x, the y of the base, and the height of each tree, rock or crystal.
RESOURCE_LAYOUTS = (
    ((0.5, 0.7, 0.36),),
    ((0.5, 0.78, 0.56),),
    ((0.38, 0.7, 0.58), (0.68, 0.84, 0.44)),
    ((0.52, 0.62, 0.58), (0.27, 0.82, 0.48), (0.72, 0.88, 0.5)),
    ((0.32, 0.6, 0.58), (0.72, 0.66, 0.6), (0.2, 0.9, 0.44), (0.54, 0.94, 0.62)),
)


@lru_cache(MAX_CACHED_SPRITES)
def get_sprite(cell_pixels: int, draw: Callable[..., None], *arguments: Hashable) -> Image.Image:
    """Returns the cached RGBA image of `draw(canvas, *arguments)`. Callers must not modify it."""
    canvas = Canvas(cell_pixels)
    draw(canvas, *arguments)
    return canvas.downsample()


def draw_ground(canvas: Canvas, color_index: int, grass_variant: int) -> None:
    """A `grass_variant` beyond GRASS_POSITIONS has no grass."""
    canvas.fill_rectangle(GROUND_COLORS[color_index], (0, 0, 1, 1))
    if grass_variant < len(GRASS_POSITIONS):
        canvas.set_transform(*GRASS_POSITIONS[grass_variant], 1)
        for line in (-0.06, 0, -0.1, -0.1), (0, 0, 0, -0.14), (0.06, 0, 0.1, -0.1):
            canvas.stroke_line(GRASS_COLOR, 0.035, *line)


def draw_region_cell(canvas: Canvas, neighbor_mask: int, color: str, inset: float) -> None:
    """One cell of a rounded region, which joins the neighbors in `neighbor_mask`."""
    north, north_east, east, south_east, south, south_west, west, north_west = (
        bool(neighbor_mask >> bit & 1) for bit in range(8)
    )
    top, right, bottom, left = (0 if side else inset for side in (north, east, south, west))
    corners = not (north or west), not (north or east), not (south or east), not (south or west)
    with canvas.blend_layer():
        canvas.fill_rectangle(color, (left, top, 1 - right, 1 - bottom), 0.28 - inset, corners)
        for is_concave, x, y in (
            (north and west and not north_west, 0, 0),
            (north and east and not north_east, 1, 0),
            (south and east and not south_east, 1, 1),
            (south and west and not south_west, 0, 1),
        ):
            if is_concave:
                canvas.fill_ellipse(TRANSPARENT, x, y, inset)


def draw_road(canvas: Canvas, neighbor_mask: int, level: int) -> None:
    width = 0.08 + 0.26 * level / MAX_ROAD
    canvas.fill_ellipse(ROAD_COLOR, 0.5, 0.5, 0.55 * width)
    for bit in range(0, 8, 2):
        if neighbor_mask >> bit & 1:
            x, y = NEIGHBOR_OFFSETS[bit]
            canvas.stroke_line(ROAD_COLOR, width, 0.5, 0.5, 0.5 + x, 0.5 + y)


def draw_resource(canvas: Canvas, resource: int, amount_level: int, is_mirrored: bool) -> None:
    _, light, main = RESOURCE_COLORS[resource]
    fill = canvas.fill_polygon
    for x, y, height in RESOURCE_LAYOUTS[amount_level]:
        canvas.set_transform(1 - x if is_mirrored else x, y, height)
        with canvas.blend_layer():
            canvas.fill_ellipse(SHADOW_COLOR, 0.06, -0.02, 0.38, 0.11)
        if resource == WOOD:
            left_outline = -0.38, -0.14, -0.17, -0.5, -0.27, -0.5
            canvas.fill_rectangle("#6b4a2f", (-0.06, -0.2, 0.06, 0))
            fill(main, 0, -1, 0.27, -0.5, 0.17, -0.5, 0.38, -0.14, *left_outline)
            fill(light, 0, -1, -0.02, -0.14, *left_outline)
        elif resource == COAL:
            top_outline = -0.36, -0.46, -0.04, -0.7, 0.32, -0.54
            fill(main, -0.44, -0.04, *top_outline, 0.46, -0.1, 0.1, 0.04)
            fill(light, *top_outline, 0.02, -0.34)
            fill("#4a4e5c", -0.44, -0.04, -0.36, -0.46, 0.02, -0.34, 0.1, 0.04)
        else:
            fill(main, -0.14, 0, -0.26, -0.66, 0, -1, 0.26, -0.66, 0.14, 0)
            fill("#c877f0", -0.14, 0, -0.26, -0.66, 0, -0.58, 0, 0)
            fill(light, -0.26, -0.66, 0, -1, 0.26, -0.66, 0, -0.58)


def draw_city_ground(canvas: Canvas, team: int, is_night: bool, neighbor_mask: int) -> None:
    colors = TEAM_COLORS[team]
    draw_region_cell(canvas, neighbor_mask, colors.light if is_night else colors.main, 0.03)
    draw_region_cell(canvas, neighbor_mask, colors.night if is_night else colors.light, 0.09)


def draw_house(canvas: Canvas, team: int, is_night: bool, is_tall: bool) -> None:
    light, main, dark, *_ = TEAM_COLORS[team]
    half_width, roof_bottom = (0.17, 0.42) if is_tall else (0.23, 0.51)
    left, right, bottom = 0.5 - half_width, 0.5 + half_width, 0.77
    canvas.fill_ellipse(SHADOW_COLOR, 0.53, bottom, half_width + 0.08, 0.05)
    if is_night:
        with canvas.blend_layer():  # a radial gradient, as concentric discs
            for alpha in range(4, 0x71, 4):
                radius = 0.42 - 0.32 * alpha / 0x70
                canvas.fill_ellipse(f"{HIGHLIGHT_COLOR}{alpha:02x}", 0.5, 0.58, radius)
    wall_color = HIGHLIGHT_COLOR if is_night else LIGHT_COLOR
    canvas.fill_rectangle(wall_color, (left, roof_bottom, right, bottom))
    left_slope = left - 0.07, roof_bottom, 0.5, roof_bottom - 0.23
    canvas.fill_polygon(main if is_night else dark, *left_slope, right + 0.07, roof_bottom)
    canvas.fill_polygon(light if is_night else main, *left_slope, 0.5, roof_bottom)
    openings = (
        [(0.385, 0.48, 0.465, 0.57), (0.535, 0.48, 0.615, 0.57), (0.45, 0.64, 0.55, bottom)]
        if is_tall
        else [(0.34, 0.58, 0.46, 0.69), (0.54, 0.58, 0.66, bottom)]
    )
    for box in openings:
        canvas.fill_rectangle(dark, box)


def draw_unit(
    canvas: Canvas, team: int, is_cart: bool, cargo_levels: tuple[int, ...], stack_size: int
) -> None:
    """A worker is a disc and a cart a square. The rim fills with `cargo_levels`, by resource."""

    def fill_shape(color: str, radius: float) -> None:
        if is_cart:
            box = 0.5 - radius, 0.5 - radius, 0.5 + radius, 0.5 + radius
            canvas.fill_rectangle(color, box, 0.3 * radius)
        else:
            canvas.fill_ellipse(color, 0.5, 0.5, radius)

    canvas.set_transform(0.04, 0.04, 0.92)
    fill_shape(LIGHT_COLOR, 0.355)
    rim_mask = canvas.image.getchannel("A")
    boundaries = np.cumsum([0, *cargo_levels]) / CARGO_LEVEL_COUNT
    for resource, colors in enumerate(RESOURCE_COLORS):
        if cargo_levels[resource]:
            color = colors.light if resource == WOOD else colors.main
            canvas.fill_sector(color, 1, boundaries[resource], boundaries[resource + 1])
    rim = canvas.image.copy()

    canvas.image.paste(TRANSPARENT, (0, 0, *rim.size))
    canvas.fill_ellipse(UNIT_SHADOW_COLOR, 0.52, 0.56, 0.4)
    fill_shape(TEAM_COLORS[team].dark, 0.39)
    canvas.image.paste(rim, rim_mask)
    fill_shape(LIGHT_COLOR, 0.285)
    fill_shape(TEAM_COLORS[team].main, 0.265)
    if stack_size > 1:
        canvas.fill_digits(LIGHT_COLOR, str(stack_size), 0.34 if stack_size > 9 else 0.42)
    elif is_cart:
        canvas.fill_polygon(LIGHT_COLOR, 0.33, 0.37, 0.67, 0.37, 0.63, 0.54, 0.37, 0.54)
        for x in 0.42, 0.58:
            canvas.fill_ellipse(LIGHT_COLOR, x, 0.61, 0.05)
    else:
        canvas.fill_ellipse(LIGHT_COLOR, 0.5, 0.41, 0.075)
        canvas.fill_ellipse(LIGHT_COLOR, 0.5, 0.64, 0.14, 0.03)
        canvas.set_transform(0.04, 0.04 + 0.92 * 0.14, 0.92)
        canvas.fill_sector(LIGHT_COLOR, 0.135, -0.25, 0.25)
