"""The rule-based bot. Its `act` is the eight steps of a turn, for `HybridBot` too."""

from collections.abc import Sequence
from math import inf

from ..core.actions import JointAction, format_commands
from ..core.game import Game
from ..core.selection import select_joint_action
from ..explanation import Explanation
from .action_filters import apply_action_filters
from .arrays import ActionLogits
from .config.settings import Settings
from .decision import Decision
from .explanation.builder import explain_decision
from .explanation.task_adherence import ActionHistory
from .logit_trace import PLANNER, LogitTrace, StageCallback, ignore_stage
from .planner.context import build_context
from .planner.controller import Controller, collect_bids
from .planner.coordinator import compute_value_weights
from .planner.plan import Plan, build_plan
from .planner.state import PlannerState


class PlannerBot:
    def __init__(
        self, team: int, settings: Settings, controllers: Sequence[Controller], seed: int
    ) -> None:
        self._team, self._settings, self._controllers = team, settings, controllers
        self._state = PlannerState(team, settings, seed)
        self._decision: Decision | None = None
        self._last_action: JointAction | None = None
        self._history = ActionHistory()

    @property
    def last_action(self) -> JointAction | None:
        return self._last_action

    def act(self, game: Game, deadline: float = inf) -> list[str]:
        # 1. Observe. Only this step and the last change the bot's state.
        self._observe(game)
        # 2. Build the turn's immutable context.
        context = build_context(game, self._team, self._settings, self._state)
        # 3. The coordinator derives the value weights.
        weights = compute_value_weights(context)
        # 4. The controllers bid for tasks.
        bids = collect_bids(self._controllers, context, weights)
        # 5. Allocate the tasks, and turn them into logits.
        plan = build_plan(context, weights, bids, self._controllers)
        # 6. Blend with the network's logits, if any, and apply the action filters.
        logits = self._compute_logits(plan)
        # 7. Select a collision-free joint action, with or without search.
        decision = self._select_action(plan, logits, deadline)
        # 8. Commit it.
        self._decision = decision
        self.commit(game, decision.action)
        return format_commands(game, self._team, decision.action)

    def commit(self, game: Game, action: JointAction) -> None:
        if self._decision is None or self._decision.plan.context.turn != game.turn:
            raise ValueError(f"commit on turn {game.turn} needs a call of act on that turn")
        plan = self._decision.plan
        self._state.commit(game, plan.tasks, plan.first_moves.steps, action.units)
        self._history.record_action(plan, action)
        self._last_action = action

    def explain(self) -> Explanation | None:
        if self._decision is None:
            return None
        return explain_decision(self._decision, self._trace_logits(self._decision), self._history)

    def _trace_logits(self, decision: Decision) -> LogitTrace:
        """Repeats step 6, so that play does not pay for the trace."""
        trace = LogitTrace()
        self._compute_logits(decision.plan, trace.record_stage)
        return trace

    def _observe(self, game: Game) -> None:
        self._state.observe(game)

    def _compute_logits(self, plan: Plan, on_stage: StageCallback = ignore_stage) -> ActionLogits:
        logits = plan.logits.copy()
        on_stage(PLANNER, logits)
        apply_action_filters(plan.context.game, self._team, logits, on_stage)
        return logits

    def _select_action(self, plan: Plan, logits: ActionLogits, deadline: float) -> Decision:
        return Decision(plan, select_joint_action(plan.context.game, self._team, logits))
