"""The largest changes of the win probability."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

WINDOW_TURNS = 10
MIN_PROBABILITY_CHANGE = 0.15
MAX_TURNING_POINT_COUNT = 5


class TurningPoint(Struct):
    """The win probability of `team` rose from `before` on `start_turn` to `after` on `turn`."""

    start_turn: int
    turn: int
    team: int
    before: float
    after: float

    def describe_change(self) -> str:
        return f"goes from {self.before:.0%} to {self.after:.0%} to win"


def find_turning_points(win_probabilities: Mapping[int, float]) -> Iterator[TurningPoint]:
    """Yields the largest changes within a window, at least two windows apart, largest first.

    `win_probabilities` are team 0's, by turn.
    """

    def get_change(interval: tuple[int, int]) -> float:
        return abs(win_probabilities[interval[1]] - win_probabilities[interval[0]])

    intervals = [
        (start, end)
        for end in win_probabilities
        for start in range(end - WINDOW_TURNS, end)
        if start in win_probabilities and get_change((start, end)) >= MIN_PROBABILITY_CHANGE
    ]
    for _ in range(MAX_TURNING_POINT_COUNT):
        if not intervals:
            return
        start, end = max(intervals, key=get_change)
        intervals = [other for other in intervals if abs(other[1] - end) >= 2 * WINDOW_TURNS]
        team = int(win_probabilities[end] < win_probabilities[start])
        before, after = (round(abs(team - win_probabilities[turn]), 4) for turn in (start, end))
        yield TurningPoint(start, end, team, before, after)
