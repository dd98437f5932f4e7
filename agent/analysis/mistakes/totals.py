"""Totals of the mistakes in many games."""

from collections.abc import Iterable

from msgspec import Struct

from ...core.phase import get_phase
from .model import Analysis, Finding

TILE_TASK, UNKNOWN_TASK = "city tile", "not recorded"


class Total(Struct):
    mistake_count: int = 0
    win_probability_loss: float = 0.0  # the sum over those mistakes
    rule_mistake_count: int = 0


class Totals(Struct):
    """Each table is in descending order of loss."""

    game_count: int = 0
    by_kind: dict[str, Total] = {}
    by_task: dict[str, Total] = {}
    by_phase: dict[str, Total] = {}
    by_size: dict[str, Total] = {}
    game_counts_by_size: dict[str, int] = {}


def compute_totals(analyses: Iterable[Analysis]) -> Totals:
    """A mistake counts under the task of its first change."""
    totals = Totals()
    tables = totals.by_kind, totals.by_task, totals.by_phase, totals.by_size

    def get_rows(finding: Finding, size: str) -> list[Total]:
        keys = finding.kind, _get_task_label(finding), get_phase(finding.turn).value, size
        return [table.setdefault(key, Total()) for table, key in zip(tables, keys, strict=True)]

    for analysis in analyses:
        size = str(analysis.size)
        totals.game_count += 1
        totals.game_counts_by_size[size] = totals.game_counts_by_size.get(size, 0) + 1
        totals.by_size.setdefault(size, Total())
        for mistake in analysis.mistakes:
            for row in get_rows(mistake, size):
                row.mistake_count += 1
                loss = row.win_probability_loss + mistake.win_probability_loss
                row.win_probability_loss = round(loss, 4)
        for rule_mistake in analysis.rule_mistakes:
            for row in get_rows(rule_mistake, size):
                row.rule_mistake_count += 1
    for table in tables:
        for key, _ in sorted(table.items(), key=lambda item: -item[1].win_probability_loss):
            table[key] = table.pop(key)
    return totals


def _get_task_label(finding: Finding) -> str:
    if not finding.changes:
        return UNKNOWN_TASK
    change = finding.changes[0]
    return TILE_TASK if change.unit is None else change.task or UNKNOWN_TASK
