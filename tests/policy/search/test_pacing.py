from math import inf

import pytest

from lamplighter.policy.search.budget import MIN_EVALUATIONS
from lamplighter.policy.search.pacing import SearchPacer


@pytest.mark.parametrize(
    ("available_seconds", "expected"),
    [(inf, 300), (2, 300), (0.5, 100), (0.01, MIN_EVALUATIONS), (-1, 0)],
)
def test_the_budget_shrinks_to_what_the_measured_speed_allows(available_seconds, expected):
    pacer = SearchPacer()
    pacer.record_search(work=200, seconds=1)
    assert pacer.limit_budget(300, available_seconds) == expected


def test_the_first_search_has_its_whole_budget():
    assert SearchPacer().limit_budget(300, 0.01) == 300
