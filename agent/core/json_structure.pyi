"""Measures a replay's JSON in one pass, before a parser allocates anything."""

def measure_json(text: str) -> tuple[int, int]:
    """The nesting depth and the number of arrays and objects of the first value in `text`.

    `text` need not be valid JSON.
    """
