from lamplighter.analysis.win_probability import compute_win_probability


def test_the_two_teams_estimates_are_averaged():
    assert compute_win_probability(({"win_chance": 0.75}, {"win_chance": 0.5})) == 0.625
    assert compute_win_probability((None, {"win_chance": 0.25})) == 0.75
    assert compute_win_probability(({}, None)) is None
