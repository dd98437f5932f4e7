"""Lays out a 16:9 frame: the board, beside the teams, the score and the turn."""

from collections.abc import Sequence
from math import ceil

from PIL import Image, ImageColor, ImageDraw

from ..core.constants import CYCLE_TURNS, DAY_TURNS
from ..core.game import Game
from ..core.phase import (
    count_turns_until_next_day,
    count_turns_until_night,
    get_cycle_index,
)
from ..replay.model import Replay
from . import palette
from .board import render_board
from .text import render_text

# Coordinates are those of a 1280×720 frame.
WIDTH, HEIGHT = 1280, 720
BOARD_LEFT, BOARD_TOP, BOARD_EXTENT = 584, 24, 672
PANEL_LEFT, PANEL_RIGHT = 32, 552
CARD_TOPS, CARD_HEIGHT = (124, 248), 112
CHART_TOP, CHART_BOTTOM = 420, 664
CORNER_RADIUS = 12
SUPERSAMPLING_FACTOR = 2


class FrameRenderer:
    """`games` are all the states of `replay`. What is constant is drawn once."""

    def __init__(self, replay: Replay, games: Sequence[Game], height: int) -> None:
        self._replay = replay
        self._games = games
        self._scale = height / HEIGHT
        self._size = 2 * round(WIDTH * self._scale / 2), height  # H.264 requires even dimensions
        self._cell_pixels = int(BOARD_EXTENT * self._scale / replay.size)
        self._board_mask = self._create_board_mask()
        self._background = self._render_shapes()
        self._draw_constant_text(self._background)

    def render_frame(self, game: Game) -> Image.Image:
        image = self._background.copy()
        board = render_board(game, self._cell_pixels)
        margin = (BOARD_EXTENT - board.width / self._scale) / 2
        position = self._scale_coordinates(BOARD_LEFT + margin, BOARD_TOP + margin)
        image.paste(board, (position[0], position[1]), self._board_mask)

        is_last = game.turn == self._games[-1].turn
        self._draw_text(image, f"Turn {game.turn}", PANEL_LEFT, 14, 44, is_bold=True)
        phase = self._format_result(game) if is_last else _format_phase(game)
        color = palette.ACCENT_COLOR if is_last else palette.MUTED_COLOR
        self._draw_text(image, phase, PANEL_LEFT, 76, 20, color)
        for team, top in enumerate(CARD_TOPS):
            tile_count, unit_count = str(game.tile_counts[team]), game.unit_counts[team]
            self._draw_text(
                image, tile_count, PANEL_RIGHT - 20, top + 2, 52, is_bold=True, alignment=1
            )
            details = f"{unit_count} unit{'s' * (unit_count != 1)} · {game.research[team]} research"
            self._draw_text(image, details, PANEL_LEFT + 20, top + 68, 19, palette.MUTED_COLOR)
        x = self._get_chart_x(game.turn)
        cursor = self._scale_coordinates(x - 1, CHART_TOP, x + 1, CHART_BOTTOM)
        ImageDraw.Draw(image).rectangle(cursor, palette.ACCENT_COLOR)
        return image

    def _format_result(self, last_game: Game) -> str:
        result = self._replay.result(last_game)
        if result.winner is None:
            return "A draw" if result.finished else "Unfinished"
        cause = " by forfeit" if self._replay.faults else ""
        return (
            f"{('Orange', 'Blue')[result.winner]} wins{cause}: {self._replay.teams[result.winner]}"
        )

    def _create_board_mask(self) -> Image.Image:
        extent = self._cell_pixels * self._replay.size * SUPERSAMPLING_FACTOR
        mask = Image.new("L", (extent, extent))
        radius = self._cell_pixels * SUPERSAMPLING_FACTOR / 4
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, extent - 1, extent - 1), radius, 255)
        return mask.reduce(SUPERSAMPLING_FACTOR)

    def _render_shapes(self) -> Image.Image:
        """Draws the score cards and the chart of city tiles."""
        width, height = (SUPERSAMPLING_FACTOR * length for length in self._size)
        image = Image.new("RGB", (width, height), palette.PAGE_BACKGROUND_COLOR)
        draw, scale = ImageDraw.Draw(image, "RGBA"), SUPERSAMPLING_FACTOR * self._scale

        def fill_box(color: str | tuple[int, ...], *box: float, radius: int = 0) -> None:
            draw.rounded_rectangle([scale * value for value in box], scale * radius, color)

        for color, top in zip(palette.TEAM_TEXT_COLORS, CARD_TOPS, strict=True):
            for fill in palette.PANEL_BACKGROUND_COLOR, (*ImageColor.getrgb(color), 28):
                box = PANEL_LEFT, top, PANEL_RIGHT, top + CARD_HEIGHT
                fill_box(fill, *box, radius=CORNER_RADIUS)
        fill_box(palette.CONTROL_BACKGROUND_COLOR, PANEL_LEFT, CHART_TOP, PANEL_RIGHT, CHART_BOTTOM)
        last_turn = self._games[-1].turn
        for night_start in range(DAY_TURNS, last_turn, CYCLE_TURNS):
            night_end = min(night_start + count_turns_until_next_day(night_start), last_turn)
            left, right = self._get_chart_x(night_start), self._get_chart_x(night_end)
            fill_box(palette.PANEL_BACKGROUND_COLOR, left, CHART_TOP, right, CHART_BOTTOM)
        tile_height = (CHART_BOTTOM - CHART_TOP - 12) / max(self._get_max_tile_count(), 1)
        for team, color in enumerate(palette.TEAM_TEXT_COLORS):
            points = [
                (
                    scale * self._get_chart_x(game.turn),
                    scale * (CHART_BOTTOM - 2 - tile_height * game.tile_counts[team]),
                )
                for game in self._games
            ]
            draw.line(points, color, ceil(2.5 * scale), "curve")
        return image.reduce(SUPERSAMPLING_FACTOR)

    def _draw_constant_text(self, image: Image.Image) -> None:
        replay, muted = self._replay, palette.MUTED_COLOR
        for name, color, top in zip(replay.teams, palette.TEAM_TEXT_COLORS, CARD_TOPS, strict=True):
            self._draw_text(image, name, PANEL_LEFT + 20, top + 18, 28, color, True, max_width=360)
            self._draw_text(image, "city tiles", PANEL_RIGHT - 20, top + 72, 15, muted, alignment=1)
        seed = "" if replay.seed is None else f" · seed {replay.seed}"
        map_label = f"{replay.size}x{replay.size}{seed}"
        self._draw_text(image, map_label, PANEL_RIGHT, 44, 17, muted, alignment=1, max_width=270)
        self._draw_text(image, "City tiles by turn", PANEL_LEFT, CHART_TOP - 34, 19, muted)
        tile_label = str(self._get_max_tile_count())
        self._draw_text(image, tile_label, PANEL_LEFT + 6, CHART_TOP, 15, muted)
        self._draw_text(image, "0", PANEL_LEFT, CHART_BOTTOM + 6, 17, muted)
        turn_label = str(self._games[-1].turn)
        self._draw_text(image, turn_label, PANEL_RIGHT, CHART_BOTTOM + 6, 17, muted, alignment=1)

    def _draw_text(
        self,
        image: Image.Image,
        text: str,
        x: float,
        top: float,
        font_size: int,
        color: str = palette.TEXT_COLOR,
        is_bold: bool = False,
        *,
        alignment: float = 0,
        max_width: int = PANEL_RIGHT - PANEL_LEFT,
    ) -> None:
        """`alignment` is the fraction of the text's width that is left of `x`."""
        x, top, font_size, max_width = self._scale_coordinates(x, top, font_size, max_width)
        mask = render_text(text, font_size, is_bold, max_width)
        image.paste(color, (round(x - alignment * mask.width), round(top)), mask)

    def _get_chart_x(self, turn: int) -> float:
        return PANEL_LEFT + (PANEL_RIGHT - PANEL_LEFT) * turn / max(self._games[-1].turn, 1)

    def _get_max_tile_count(self) -> int:
        return max(max(game.tile_counts) for game in self._games)

    def _scale_coordinates(self, *coordinates: float) -> list[int]:
        return [round(self._scale * coordinate) for coordinate in coordinates]


def _format_phase(game: Game) -> str:
    cycle_number = get_cycle_index(game.turn) + 1
    if game.night:
        return f"Night {cycle_number} · day in {count_turns_until_next_day(game.turn)}"
    return f"Day {cycle_number} · night in {count_turns_until_night(game.turn)}"
