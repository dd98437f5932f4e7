"""The engine: Lux AI Season 1, version 3.1."""

from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

SIZES: Final[tuple[int, ...]]

def validate_size(size: int) -> int:
    """Returns `size`. Raises ValueError unless it is in SIZES."""

class Dropped(NamedTuple):
    """A command that the engine ignored."""

    team: int
    command: str
    reason: str

class Game:
    """A game in progress. Pairs are by team, and a cell's index is y * size + x.

    The arrays are read-only copies of the state, with 64 bits in each field. It can be pickled.
    """

    def __init__(self, seed: int, size: int | None = None) -> None:
        """The official map for the seed. Without a size, the seed determines it."""

    @staticmethod
    def from_observation(lines: Iterable[str] | str, size: int, turn: int) -> Game:
        """The game that an observation shows, given without its two header lines.

        New units and cities are numbered from the highest id in `lines`.
        """

    def step(self, commands0: Iterable[str], commands1: Iterable[str], /) -> None:
        """Plays one turn. Illegal commands are listed in `dropped`; annotations are ignored."""

    def copy(self) -> Game: ...
    def observation(self) -> list[str]:
        """The official lines, ending with "D_DONE", without the two headers."""

    def observation_text(self) -> str:
        """The same lines, each followed by a newline."""

    @property
    def cells(self) -> NDArray[np.void]:
        """By [y, x]: resource, amount, road, owner, city, ready_turn.

        `resource`, `owner` and `city` (an index into `cities`) are -1 where there is none.
        A city tile can act from its `ready_turn` on.
        """

    def units(self, team: int) -> NDArray[np.void]:
        """Oldest first: id, kind, team, x, y, cell, cooldown, cargo (wood, coal, uranium)."""

    def get_unit_table(self) -> NDArray[np.void]:
        """Both teams' `units` for `pandas.DataFrame`: cargo is split into wood, coal, uranium."""

    @property
    def cities(self) -> NDArray[np.void]:
        """Both teams', oldest first: id, team, fuel, upkeep, tiles."""

    @property
    def dropped(self) -> tuple[Dropped, ...]:
        """The illegal commands of the last step."""

    @property
    def blocked(self) -> tuple[int, ...]:
        """The ids of the units whose move a collision cancelled in the last step."""

    @property
    def seed(self) -> int | None:
        """None for a game built from an observation."""

    @property
    def size(self) -> int: ...
    @property
    def turn(self) -> int: ...
    @property
    def night(self) -> bool: ...
    @property
    def over(self) -> bool: ...
    @property
    def leader(self) -> int | None:
        """The team that would win if the game ended now."""

    @property
    def winner(self) -> int | None:
        """None for a draw, and until the game is over."""

    @property
    def research(self) -> tuple[int, int]: ...
    @property
    def tile_counts(self) -> tuple[int, int]: ...
    @property
    def unit_counts(self) -> tuple[int, int]: ...
    @property
    def last_ids(self) -> tuple[int, int]:
        """The highest unit id and the highest city id allocated so far."""

    @property
    def fuel_gathered(self) -> tuple[int, int]:
        """The fuel value of everything mined in the turns that this game has played."""

    @property
    def fuel_wasted(self) -> tuple[int, int]:
        """The part of `fuel_gathered` lost to full cargo or left in a destroyed city."""
