"""Ambient light and the glow of city tiles and units, as in the viewer's lighting.js."""

from functools import cache

import numpy as np
from PIL import Image, ImageChops

from ..core.constants import NONE
from ..core.game import Game
from ..core.phase import get_cycle_turn
from .palette import TEAM_COLORS

# Each is a turn in the cycle, then the red, green and blue of the ambient light.
AMBIENT_KEYFRAMES = np.array(
    [
        [0, 255, 240, 230],
        [3, 255, 255, 255],
        [20, 255, 255, 255],
        [26, 255, 242, 214],
        [29, 226, 196, 208],
        [30, 84, 88, 172],
        [32, 54, 66, 146],
        [37, 54, 66, 146],
        [39, 92, 92, 176],
        [40, 255, 240, 230],
    ]
)
LIGHT_PIXELS_PER_CELL = 4  # the light map has no sharp edges, so it is scaled up
TILE_GLOW_DIAMETER, TILE_GLOW_INTENSITY = 4.5, 0.7
UNIT_GLOW_DIAMETER, UNIT_GLOW_INTENSITY = 2.5, 0.75


def apply_lighting(image: Image.Image, game: Game) -> Image.Image:
    """Returns `image` multiplied by the light map of `game`."""
    keyframe_turns, *channels = AMBIENT_KEYFRAMES.T
    red, green, blue = (
        round(np.interp(get_cycle_turn(game.turn), keyframe_turns, channel)) for channel in channels
    )
    if blue == 255:
        return image
    light_map = Image.new("RGB", (game.size * LIGHT_PIXELS_PER_CELL,) * 2, (red, green, blue))
    if darkness := min((255 - red) / 150, 1):
        owners = game.cells["owner"]
        unit_glow = _create_glow_mask(UNIT_GLOW_DIAMETER, UNIT_GLOW_INTENSITY * darkness)
        for team in 0, 1:
            for x, y in game.units(team)[["x", "y"]].tolist():
                if owners[y, x] == NONE:
                    _draw_glow(light_map, unit_glow, team, x, y)
        tile_glow = _create_glow_mask(TILE_GLOW_DIAMETER, TILE_GLOW_INTENSITY * darkness)
        for y, x in np.argwhere(owners != NONE).tolist():
            _draw_glow(light_map, tile_glow, owners[y, x], x, y)
    return ImageChops.multiply(image, light_map.resize(image.size, Image.Resampling.BILINEAR))


@cache
def _create_glow_mask(diameter: float, intensity: float) -> Image.Image:
    """`diameter` is in cells."""
    pixel_count = round(diameter * LIGHT_PIXELS_PER_CELL)
    offsets = (2 * np.arange(pixel_count) + 1) / pixel_count - 1
    falloff = np.maximum(1 - np.hypot(offsets, offsets[:, None]), 0) ** 2
    return Image.fromarray(np.round(255 * intensity * falloff).astype(np.uint8))


def _draw_glow(light_map: Image.Image, mask: Image.Image, team: int, x: int, y: int) -> None:
    offset = (LIGHT_PIXELS_PER_CELL - mask.width) // 2
    position = x * LIGHT_PIXELS_PER_CELL + offset, y * LIGHT_PIXELS_PER_CELL + offset
    light_map.paste(TEAM_COLORS[team].glow, position, mask)
