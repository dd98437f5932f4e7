"""The bot that blends the network's logits with the planner's, and searches over the result."""

from collections.abc import Sequence
from random import Random
from time import monotonic

import numpy as np

from ..core.constants import SYMMETRY_COUNT
from ..core.game import Game
from ..explanation import Explanation
from .arrays import ActionLogits, Floats
from .blending import blend_logits, compute_planner_weights
from .config.settings import Settings
from .decision import Decision
from .explanation.builder import explain_decision, predict_unit_actions
from .idle_unit_tracker import IdleUnitTracker
from .logit_trace import StageCallback, ignore_stage
from .nn.evaluator import Evaluation, EvaluationRequest, NetworkEvaluator, average_evaluations
from .planner.controller import Controller
from .planner.plan import Plan
from .planner_bot import PlannerBot
from .search.budget import compute_evaluation_budget, compute_symmetry_cell_budget
from .search.candidates import CandidateGenerator
from .search.opponent_model import OpponentModel
from .search.pacing import SearchPacer
from .search.rollouts import Rollouts
from .search.sequential_halving import run_sequential_halving


class HybridBot(PlannerBot):
    """Extends steps 1, 6 and 7 of `PlannerBot.act`."""

    def __init__(
        self,
        team: int,
        settings: Settings,
        controllers: Sequence[Controller],
        seed: int,
        weights: bytes,
        explain: bool = False,
    ) -> None:
        super().__init__(team, settings, controllers, seed)
        self._evaluator = NetworkEvaluator(weights)
        self._idle_tracker = IdleUnitTracker(settings.network.patience)
        self._opponent_model = OpponentModel(1 - team, settings.opponent.correction)
        self._seed = seed
        self._pacer = SearchPacer()
        self._evaluation = Evaluation(np.empty(0), np.empty(0), win_logit=0, utility=0)
        self._prediction: Evaluation | None = None  # the opponent's side
        self._tracks_opponent = explain or settings.lookahead.think or settings.opponent.caution

    def explain(self) -> Explanation | None:
        if self._decision is None:
            return None
        plan = self._decision.plan
        game = plan.context.game
        prediction = self._prediction or self._calibrate_evaluation(
            game, self._evaluate_opponent(game)
        )
        is_overridden = self._compute_planner_weights(plan) > self._settings.network.planner_weight
        trace = self._trace_logits(self._decision)
        explanation = explain_decision(self._decision, trace, self._history, is_overridden)
        win_probability = self._evaluator.compute_win_probability(self._evaluation, prediction)
        explanation["win_chance"] = round(win_probability, 3)
        explanation["expectations"] = predict_unit_actions(game, 1 - self._team, prediction)
        return explanation

    def _observe(self, game: Game) -> None:
        super()._observe(game)
        if previous := self._decision:
            self._idle_tracker.record_plan(previous.plan)
            self._pacer.record_search(previous.search_work, previous.search_seconds)
        self._evaluation = self._evaluate_position(game, self._draw_symmetries(game))
        if self._tracks_opponent:
            evaluation = self._evaluate_opponent(game)
            self._opponent_model.observe(game, evaluation.unit_log_probs)
            self._prediction = self._calibrate_evaluation(game, evaluation)

    def _compute_logits(self, plan: Plan, on_stage: StageCallback = ignore_stage) -> ActionLogits:
        planner_weights = self._compute_planner_weights(plan)
        return blend_logits(plan, planner_weights, self._evaluation, self._prediction, on_stage)

    def _select_action(self, plan: Plan, logits: ActionLogits, deadline: float) -> Decision:
        game, team, settings, start = plan.context.game, self._team, self._settings, monotonic()
        budget = compute_evaluation_budget(game, self._evaluation.win_logit, settings.lookahead)
        budget = self._pacer.limit_budget(budget, deadline - start)
        if not (budget and self._prediction):
            return super()._select_action(plan, logits, deadline)
        generator = CandidateGenerator(game, team, logits)
        rollouts = Rollouts(self._evaluator, game, team, settings.network.restlessness, deadline)
        rng = self._create_rng(game, "search")
        result = run_sequential_halving(
            generator, self._prediction, rollouts, budget, settings.lookahead, rng
        )
        seconds = min(monotonic(), deadline) - start
        return Decision(plan, result.best.action, result, rollouts.work, seconds)

    def _create_rng(self, game: Game, purpose: str) -> Random:
        return Random(f"{self._seed} {game.turn} {purpose}")

    def _compute_planner_weights(self, plan: Plan) -> Floats:
        return compute_planner_weights(plan, self._idle_tracker.get_override_mask(plan))

    def _draw_symmetries(self, game: Game) -> list[int]:
        """Random symmetries also break a deadlock that a fixed one would repeat indefinitely."""
        cell_budget = self._settings.network.cells + compute_symmetry_cell_budget(
            self._evaluation.win_logit, self._settings.lookahead
        )
        count = max(int(cell_budget) // game.size**2, 1)
        rng = self._create_rng(game, "symmetries")
        return rng.sample(range(SYMMETRY_COUNT), min(count, SYMMETRY_COUNT))

    def _evaluate_position(self, game: Game, symmetries: list[int]) -> Evaluation:
        requests = [EvaluationRequest(game, self._team, symmetry) for symmetry in symmetries]
        return average_evaluations(self._evaluator.evaluate(requests))

    def _evaluate_opponent(self, game: Game) -> Evaluation:
        request = EvaluationRequest(game, 1 - self._team, game.turn % SYMMETRY_COUNT)
        return self._evaluator.evaluate([request])[0]

    def _calibrate_evaluation(self, game: Game, evaluation: Evaluation) -> Evaluation:
        log_probs = self._opponent_model.predict_actions(game, evaluation.unit_log_probs)
        return evaluation._replace(unit_log_probs=log_probs)
