from msgspec.structs import replace

from lamplighter.analysis.mistakes.model import Analysis, Change, Mistake, RuleMistake
from lamplighter.analysis.mistakes.totals import Total, compute_totals

EMPTY = Analysis(("a", "b"), [0, 1], 12, None, True, [0.5], [], [], [])


def create_mistake(turn, kind, unit, task, loss):
    return Mistake(turn, 0, kind, "", [Change(unit, 0, 0, None, None, task)], [], [], loss, 0)


def test_totals_by_kind_task_phase_and_size():
    mistakes = [
        create_mistake(5, "production", None, None, 0.1),
        create_mistake(25, "movement", 1, "mine", 0.2),
    ]
    large = replace(
        EMPTY,
        size=32,
        mistakes=[create_mistake(35, "movement", 1, "mine", 0.4)],
        rule_mistakes=[RuleMistake(35, 0, "illegal-command", "", [])],
    )
    totals = compute_totals([replace(EMPTY, mistakes=mistakes), large, EMPTY])
    assert (totals.game_count, totals.game_counts_by_size) == (3, {"12": 2, "32": 1})
    assert list(totals.by_kind.items()) == [
        ("movement", Total(2, 0.6)),
        ("production", Total(1, 0.1)),
        ("illegal-command", Total(0, 0, 1)),
    ]
    assert list(totals.by_task) == ["mine", "city tile", "not recorded"]
    assert list(totals.by_phase) == ["night", "dawn", "day"]
    assert totals.by_size == {"32": Total(1, 0.4, 1), "12": Total(2, 0.3)}
