"""The standings as CSV."""

import csv
from collections.abc import Iterable
from io import StringIO

from ..files import escape_formula, escape_surrogates
from .records import BotRecord

COLUMNS = "rank bot points wins losses draws elo elo_low elo_high faults error".split()  # noqa: SIM905


def encode_standings(records: Iterable[BotRecord]) -> bytes:
    """Begins with a byte order mark, without which Excel misreads non-ASCII names."""
    text = StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for record in records:
        row: dict[str, object] = {"bot": escape_formula(record.name)}
        if standing := record.standing:
            elo, half_width = standing.rating
            row |= {
                "rank": record.rank,
                "points": standing.total_points,
                "wins": standing.wins,
                "losses": standing.losses,
                "draws": standing.draws,
                "elo": round(elo),
                "elo_low": round(elo - half_width),
                "elo_high": round(elo + half_width),
                "faults": standing.fault_count,
            }
        else:
            row["error"] = escape_formula(escape_surrogates(record.entry.error or ""))
        writer.writerow(row)
    return text.getvalue().encode("utf-8-sig")
