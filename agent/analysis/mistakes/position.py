"""One turn of a replay, and the conversion of an alternative action to commands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core import constants as c
from ...core.actions import (
    JointAction,
    create_idle_action,
    format_commands,
    get_actionable_tiles,
    parse_commands,
    step_game,
)
from ...core.game import Game
from ...explanation import Explanation
from ...policy.search.candidates import ActionOverride
from ...replay.model import Pair
from .model import Change

UNIT, TILE = 0, 1  # the values of `ActionOverride.actor_type`


@dataclass(frozen=True)
class Position:
    """A state and the commands that were played in it, from the perspective of `team`."""

    game: Game
    team: int
    commands: Pair[list[str]]

    @cached_property
    def played(self) -> JointAction:
        return parse_commands(self.game, self.team, self.commands[self.team])

    @cached_property
    def reply(self) -> JointAction:
        return parse_commands(self.game, 1 - self.team, self.commands[1 - self.team])

    def apply_overrides(self, overrides: Iterable[ActionOverride]) -> JointAction:
        """Returns the played action with `overrides`, without collision resolution."""
        action = JointAction(self.played.units.copy(), self.played.tiles.copy())
        for actor_type, actor, index in overrides:
            action[actor_type][actor] = index
        return action

    def find_overrides(self, action: JointAction) -> list[ActionOverride]:
        """Returns the differences of `action` from the played one."""
        return [
            ActionOverride(actor_type, actor, int(action[actor_type][actor]))
            for actor_type in (UNIT, TILE)
            for actor in np.flatnonzero(action[actor_type] != self.played[actor_type]).tolist()
        ]

    def simulate_turn(self, action: JointAction) -> Game:
        game = self.game.copy()
        step_game(game, *((self.reply, action) if self.team else (action, self.reply)))
        return game

    def format_action(self, action: JointAction) -> list[str]:
        """An unchanged transfer keeps its recorded text, since an action has no amount."""
        is_transfer = (action.units >= c.FIRST_TRANSFER) & (action.units < c.PILLAGE)
        is_recorded = is_transfer & (action.units == self.played.units)
        prefixes = tuple(f"t u_{id} " for id in self.game.units(self.team)["id"][is_recorded])
        others = action._replace(units=np.where(is_recorded, c.STAY, action.units))
        transfers = [text for text in self.commands[self.team] if text.startswith(prefixes)]
        return format_commands(self.game, self.team, others) + transfers

    def create_change(self, override: ActionOverride) -> Change:
        actor_type, actor, better_index = override
        commands = []
        for index in self.played[actor_type][actor], better_index:
            action = create_idle_action(self.game, self.team)
            action[actor_type][actor] = index
            commands.append(next(iter(self.format_action(action)), None))
        if actor_type == TILE:
            y, x = divmod(int(get_actionable_tiles(self.game, self.team)[actor]), self.game.size)
            return Change(None, x, y, *commands)
        unit_id, x, y = self.game.units(self.team)[["id", "x", "y"]][actor].tolist()
        return Change(unit_id, x, y, *commands)


def get_task(explanation: Explanation | None, unit_id: int | None) -> str | None:
    """Ignores the tasks of release 0.5.0, which recorded them even if the unit did not follow."""
    units = explanation["units"] if explanation else []
    return next((u["job"] for u in units if u["id"] == unit_id and "decided_by" in u), None)
