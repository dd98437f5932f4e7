"""Images and videos of games, drawn like the viewer's board but without a browser."""

from ..extras import require_extra

require_extra("render", "PIL")
