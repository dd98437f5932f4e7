"""A game with a human player, whose orders override the commands of a bot on the same team."""

from dataclasses import replace

from ..arena.game_runner import GameRunner
from ..arena.players.in_process_player import InProcessPlayer
from ..core.actions import format_commands, parse_commands
from ..core.phase import is_first_night_turn
from ..errors import InputError
from ..explanation import Explanation
from ..replay.model import StandingOrder, compute_fingerprint
from . import HUMAN
from .order_explanations import explain_orders
from .orders import Order
from .turn_orders import TurnOrders

type Response = tuple[list[str], Explanation | None]


class Session:
    def __init__(self, runner: GameRunner, team: int) -> None:
        self.runner, self.team = runner, team
        first, second = runner.replay.teams
        names = (first, HUMAN) if team else (HUMAN, second)
        runner.replay = replace(runner.replay, teams=names, bots=names)
        self.orders = TurnOrders(runner.game, team)
        self.is_hint_requested = False
        self._order_history: dict[int, TurnOrders] = {}  # by turn
        self._responses: dict[tuple[int, int, str], Response] = {}  # by team, turn and fingerprint
        self._are_players_running = True
        self._restore_standing_orders()

    @property
    def can_undo(self) -> bool:
        return bool(self._order_history)

    def precompute_commands(self) -> None:
        """Runs the in-process bots while the player decides. External bots could block the page."""
        if self._are_players_running:
            self.runner.precompute_commands()

    def request_commands(self, team: int) -> Response:
        """Returns an in-process bot's first response to this state, since an undo restarts it."""
        game = self.runner.game
        key = team, game.turn, compute_fingerprint(game)
        return self._responses.setdefault(key, self.runner.request_commands(team))

    def set_unit_order(self, unit_id: int, order: Order | None) -> None:
        self._check_not_finished()
        self.orders.set_unit_order(unit_id, order)
        self._store_standing_orders()

    def set_tile_order(self, cell: int, order: Order | None) -> None:
        self._check_not_finished()
        self.orders.set_tile_order(cell, order)

    def request_hint(self) -> None:
        self._check_not_finished()
        self._ensure_players_running()
        self.is_hint_requested = True

    def step(self) -> None:
        self._check_not_finished()
        self._ensure_players_running()
        runner, orders = self.runner, self.orders
        game, turn = runner.game, runner.game.turn
        commands, explanations = {}, {}
        for team, player in enumerate(runner.players):
            if isinstance(player, InProcessPlayer):
                commands[team], explanations[team] = self.request_commands(team)
                action = parse_commands(game, team, commands[team])
                if team == self.team and (orders.units or orders.tiles):
                    bot_action, action = action, orders.override_action(action)
                    if explanation := explanations[team]:
                        explanations[team] = explain_orders(explanation, orders, bot_action, action)
                    commands[team] = format_commands(game, team, action)
                player.bot.commit(game, action)
        runner.step(commands)
        self.is_hint_requested = False
        if runner.game.turn == turn:  # the opponent failed
            return
        recorded = runner.replay.explanations.get(turn, (None, None))
        first, second = (explanations.get(team, recorded[team]) for team in (0, 1))
        runner.replay.explanations[turn] = first, second
        self._order_history[turn] = orders
        if runner.is_finished:
            self.orders = TurnOrders(runner.game, self.team)
        else:
            self.orders = orders.create_next_turn(runner.game)
        self._store_standing_orders()

    def run_to_night(self) -> None:
        """Steps at least once, until the first turn of a night, a failed order or the end."""
        while True:
            self.step()
            runner = self.runner
            if runner.is_finished or is_first_night_turn(runner.game.turn) or self.orders.notices:
                return

    def undo_turn(self) -> None:
        """Rewinds to the last turn that was played, and restores its orders."""
        if not self.can_undo:
            raise InputError("There is no turn to take back.")
        self._restart_players(max(self._order_history))
        _, self.orders = self._order_history.popitem()
        self.is_hint_requested = False

    def _ensure_players_running(self) -> None:
        if not self._are_players_running:
            self._restart_players(self.runner.game.turn)

    def _restart_players(self, turn: int) -> None:
        """If that fails, the game stays as it was, and the next request tries again."""
        runner = self.runner
        replay, game = runner.replay, runner.game
        self._are_players_running = False
        try:
            runner.rewind(turn)
            runner.check_startup()
        except (InputError, OSError) as error:
            runner.replay, runner.game, self.is_hint_requested = replay, game, False
            raise InputError(f"The opponent did not restart: {error}") from None
        self._are_players_running = True

    def _check_not_finished(self) -> None:
        if self.runner.is_finished:
            raise InputError("The game is over.")

    def _store_standing_orders(self) -> None:
        replay, turn = self.runner.replay, self.runner.game.turn
        replay.standing_orders.pop(turn, None)
        if standing_orders := [
            StandingOrder(unit_id, name, target)
            for unit_id, (name, target) in self.orders.units.items()
            if target is not None
        ]:
            replay.standing_orders[turn] = standing_orders

    def _restore_standing_orders(self) -> None:
        for order in self.runner.replay.standing_orders.get(self.runner.game.turn, ()):
            if order.unit in self.orders.legal_orders.unit_order_names:
                try:
                    self.orders.set_unit_order(order.unit, Order(order.name, order.target))
                except InputError as error:
                    self.orders.notices.append(f"Order cancelled. {error}")
        self._store_standing_orders()
