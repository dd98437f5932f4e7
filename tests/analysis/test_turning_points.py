from lamplighter.analysis.turning_points import find_turning_points


def test_turning_points_are_abrupt_changes_and_not_gradual_ones():
    probabilities = {turn: 0.5 + turn / 1000 - 0.4 * (100 <= turn < 200) for turn in range(300)}
    points = sorted(find_turning_points(probabilities), key=lambda point: point.turn)
    assert [(point.turn // 10, point.team) for point in points] == [(10, 1), (20, 0)]
    assert points[0].describe_change() == "goes from 40% to 80% to win"
