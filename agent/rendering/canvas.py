"""Antialiased drawing of one sprite, in coordinates from 0 to 1."""

from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageDraw, ImageFont

SUPERSAMPLING_FACTOR = 6  # ImageDraw does not antialias
TRANSPARENT = "#00000000"

type Corners = tuple[bool, bool, bool, bool]  # clockwise from the top left


class Canvas:
    """Shapes replace the pixels under them. `blend_layer` composites translucent ones."""

    def __init__(self, cell_pixels: int) -> None:
        self.pixel_count = cell_pixels * SUPERSAMPLING_FACTOR
        self.image = Image.new("RGBA", (self.pixel_count, self.pixel_count))
        self.draw = ImageDraw.Draw(self.image)
        self.set_transform(0, 0, 1)

    def set_transform(self, x: float, y: float, scale: float) -> None:
        """Moves the origin to (`x`, `y`) of the cell, and scales later shapes."""
        self._origin = x * self.pixel_count, y * self.pixel_count
        self._scale = scale * self.pixel_count

    @contextmanager
    def blend_layer(self) -> Iterator[None]:
        """Draws on a transparent layer, and then alpha-composites it."""
        layer = Image.new("RGBA", self.image.size)
        self.draw = ImageDraw.Draw(layer)
        yield
        self.image.alpha_composite(layer)
        self.draw = ImageDraw.Draw(self.image)

    def fill_polygon(self, color: str, *coordinates: float) -> None:
        """`coordinates` are x, y, x, y..."""
        self.draw.polygon(self._transform_points(*coordinates), color)

    def fill_ellipse(
        self, color: str, x: float, y: float, x_radius: float, y_radius: float | None = None
    ) -> None:
        y_radius = y_radius or x_radius
        box = self._transform_box(x - x_radius, y - y_radius, x + x_radius, y + y_radius)
        self.draw.ellipse(box, color)

    def fill_rectangle(
        self,
        color: str,
        box: tuple[float, float, float, float],
        radius: float = 0,
        corners: Corners | None = None,
    ) -> None:
        """`box` is left, top, right, bottom. `radius` applies to `corners`, by default all."""
        self.draw.rounded_rectangle(
            self._transform_box(*box), round(radius * self._scale), color, corners=corners
        )

    def fill_sector(self, color: str, radius: float, start: float, end: float) -> None:
        """`start` and `end` are fractions of a circle around the center, clockwise from north."""
        box = self._transform_box(0.5 - radius, 0.5 - radius, 0.5 + radius, 0.5 + radius)
        self.draw.pieslice(box, 360 * start - 90, 360 * end - 90, color)

    def stroke_line(self, color: str, width: float, *coordinates: float) -> None:
        self.draw.line(self._transform_points(*coordinates), color, round(width * self._scale))

    def fill_digits(self, color: str, text: str, font_size: float) -> None:
        """Draws `text` in bold at the center, in Pillow's embedded font."""
        font_pixels = font_size * self._scale
        (center,) = self._transform_points(0.5, 0.5)
        font = ImageFont.load_default(font_pixels)
        self.draw.text(center, text, color, font, "mm", stroke_width=font_pixels / 30)

    def downsample(self) -> Image.Image:
        return self.image.reduce(SUPERSAMPLING_FACTOR)

    def _transform_points(self, *coordinates: float) -> list[tuple[float, float]]:
        left, top = self._origin
        return [
            (left + x * self._scale, top + y * self._scale)
            for x, y in zip(coordinates[::2], coordinates[1::2], strict=True)
        ]

    def _transform_box(self, *box: float) -> tuple[int, int, int, int]:
        """ImageDraw's boxes include their right and bottom edges."""
        (left, top), (right, bottom) = (
            (round(x), round(y)) for x, y in self._transform_points(*box)
        )
        return left, top, max(left, right - 1), max(top, bottom - 1)
