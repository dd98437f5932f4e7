"""The immutable record of one turn's decision, from which it is committed and explained."""

from typing import NamedTuple

from ..core.actions import JointAction
from .planner.plan import Plan
from .search.sequential_halving import SearchResult


class Decision(NamedTuple):
    plan: Plan
    action: JointAction
    search: SearchResult | None = None  # None if no search ran
    search_work: float = 0  # in network evaluations
    search_seconds: float = 0
