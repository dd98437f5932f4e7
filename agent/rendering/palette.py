"""The viewer's colors. A test compares them with its palette.js and style.css."""

from typing import NamedTuple


class TeamColors(NamedTuple):
    light: str
    main: str
    dark: str
    night: str
    glow: tuple[int, int, int]


class ResourceColors(NamedTuple):
    ground: str
    light: str
    main: str


TEAM_COLORS = (
    TeamColors("#fbc67d", "#f5860f", "#9c4505", "#a0490e", (255, 170, 110)),
    TeamColors("#a5d2fa", "#2589ef", "#0f4691", "#194ea3", (120, 180, 255)),
)
RESOURCE_COLORS = (
    ResourceColors("#a9c98b", "#4fa15c", "#25744b"),
    ResourceColors("#bdbcb0", "#737887", "#2c2f3a"),
    ResourceColors("#c8bcd4", "#e9b8ff", "#a23fd6"),
)
GROUND_COLORS = ("#dde6c1", "#d8e2ba")
GRASS_COLOR = "#c3d2a0"
ROAD_COLOR = "#c4ad83"
LIGHT_COLOR = "#fffdf6"
HIGHLIGHT_COLOR = "#ffe58a"

PAGE_BACKGROUND_COLOR = "#0c101c"
PANEL_BACKGROUND_COLOR = "#131929"
CONTROL_BACKGROUND_COLOR = "#1c2438"
TEXT_COLOR = "#e9ecf5"
MUTED_COLOR = "#97a1bc"
ACCENT_COLOR = "#ffd873"
TEAM_TEXT_COLORS = ("#ffa630", "#55aeff")
