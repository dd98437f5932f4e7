import pytest

from lamplighter import InputError, Sprt
from lamplighter.arena.statistics.score import ScoreStatistics
from tests.arena.statistics.simulations import CORRELATION_MODELS, measure_acceptance_rate


@pytest.mark.parametrize("model", CORRELATION_MODELS)
def test_the_sprt_keeps_its_error_rates(model):
    sprt = Sprt(0, 80)
    assert measure_acceptance_rate(model, sprt, elo=0, run_count=5000)[0] <= 0.055
    assert measure_acceptance_rate(model, sprt, elo=80, run_count=5000)[0] >= 0.945


def test_decisions():
    assert [Sprt().get_decision(ScoreStatistics(100, wins, wins)) for wins in (10, 50, 90)] == [
        "rejected",
        None,
        "accepted",
    ]


def test_equal_hypotheses_are_rejected():
    with pytest.raises(InputError, match="elo0 must be below elo1"):
        Sprt(5, 5)
