"""How notebooks display a replay. The package's `__init__` supplies the viewer's formatter."""

from collections.abc import Callable
from typing import Any

html_formatters: dict[str, Callable[[Any], str]] = {}  # by the name of the displayed type
