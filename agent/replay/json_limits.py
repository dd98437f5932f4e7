"""Fixed limits on a replay's JSON. The parsers' own depth limit varies with Python's version."""

from ..core.json_structure import measure_json

MAX_NESTING_DEPTH = 1000
MAX_CONTAINER_COUNT = 4_000_000  # an empty JSON array is small on disk and large in memory


def check_json_limits(text: str) -> None:
    """Raises ValueError if the first JSON value in `text` exceeds a limit."""
    depth, container_count = measure_json(text)
    if depth > MAX_NESTING_DEPTH:
        raise ValueError(
            f"its JSON is nested too deeply: the limit is {MAX_NESTING_DEPTH:,} levels"
        )
    if container_count > MAX_CONTAINER_COUNT:
        raise ValueError(f"it holds more than {MAX_CONTAINER_COUNT:,} arrays and objects")
