"""Reads a ratings table, in the CSV and TSV dialects that spreadsheets save."""

import csv
import io
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

REQUIRED_COLUMNS = ("episode", "rating0", "rating1")
COLUMNS = (*REQUIRED_COLUMNS, "submission0", "submission1")
DELIMITERS = "\t,;|"
MISSING_VALUES = {"", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"}

# By decimal separator. The other one, a space or an apostrophe may group thousands.
NUMBER_PATTERNS = {
    separator: re.compile(
        rf"[-+]?(\d+|[1-9]\d{{0,2}}([{grouping}\s'\u2019]\d{{3}})+)"
        rf"([{separator}]\d+)?([eE][-+]?\d{{1,3}})?"
    )
    for separator, grouping in (".,", ",.")
}


class RatedPlayer(NamedTuple):
    episode: str
    team_index: int
    submission: str | None
    rating: float | None


def get_episode_id(replay_file: Path) -> str:
    """The file's name without its suffixes, or the leading zeros that a spreadsheet drops."""
    name = replay_file.name.split(".")[0]
    return str(int(name)) if name.isdecimal() else name


def read_ratings(path: Path) -> list[RatedPlayer]:
    content = path.read_bytes()
    # Only identifiers and numbers are read, so team names may be in any code page.
    text = content.decode(json.detect_encoding(content), errors="replace")
    try:
        rows = dict(_read_rows(text))
        separators = _infer_decimal_separators([c for row in rows.values() for c in row.values()])
        return [
            player
            for line_number, row in rows.items()
            for player in _parse_row(row, line_number, separators)
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each data row's line number, and its cells in COLUMNS that are not missing."""
    lines = io.StringIO(text, newline="").readlines()
    header_index, delimiter, header = _find_header(lines)
    reader = csv.reader(lines[header_index + 1 :], delimiter=delimiter, strict=True)
    line_number = header_index + 2
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                raise InputError(
                    f"line {line_number}: {delimiter.join(cells)!r} has more cells than the "
                    f"header's {len(header)}; quote the values that contain {delimiter!r}"
                )
            if _normalize_header(cells) != header:  # concatenated tables repeat the header
                row = {
                    column: cell.strip("'\"")
                    for column, cell in zip(header, cells, strict=False)
                    if column in COLUMNS and cell.lower() not in MISSING_VALUES
                }
                yield line_number, row
            line_number = header_index + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line_number}: {error}; check the row's quotes") from None


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line index, delimiter and columns. A title may precede it."""
    missing_columns = list(REQUIRED_COLUMNS)
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            header = _normalize_header(next(csv.reader([line[:100_000]], delimiter=delimiter)))
            missing = [column for column in REQUIRED_COLUMNS if column not in header]
            if not missing:
                if duplicates := [column for column in COLUMNS if header.count(column) > 1]:
                    raise InputError(f"line {index + 1}: remove one of the {duplicates[0]} columns")
                return index, delimiter, header
            missing_columns = min(missing_columns, missing, key=len)
    raise InputError(
        f"there is no column {missing_columns[0]!r}; expected a CSV or TSV table with the columns "
        + ", ".join(REQUIRED_COLUMNS)
    )


def _normalize_header(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell).lower() for cell in cells]


def _infer_decimal_separators(cells: list[str]) -> list[str]:
    """The one separator that the table's unambiguous numbers use, or else both."""
    matches = (
        [separator for separator, pattern in NUMBER_PATTERNS.items() if pattern.fullmatch(cell)]
        for cell in cells
    )
    return list({match[0] for match in matches if len(match) == 1} or NUMBER_PATTERNS)


def _parse_row(row: dict[str, str], line_number: int, separators: list[str]) -> list[RatedPlayer]:
    identifiers, ratings = {}, {}
    for column, cell in row.items():
        try:
            if column.startswith("rating"):
                ratings[column] = _parse_rating(cell, separators)
            else:
                identifiers[column] = _parse_identifier(cell, separators)
        except ValueError as error:
            raise InputError(f"line {line_number}: {column} {cell!r} {error}") from None
    return [
        RatedPlayer(
            identifiers.get("episode", ""),
            team_index,
            identifiers.get(f"submission{team_index}"),
            ratings.get(f"rating{team_index}"),
        )
        for team_index in range(2)
    ]


def _parse_rating(cell: str, separators: list[str]) -> float:
    number = _parse_number(cell.replace("−", "-"), separators)
    if number is None:
        raise ValueError("is not a number; write one such as 1900.5, or leave the cell empty")
    return float(number)


def _parse_identifier(cell: str, separators: list[str]) -> str:
    """An integer in its canonical form. Any other text is a name, and is unchanged."""
    is_hexadecimal = re.fullmatch(r"\d+[eE]\d+", cell)  # a digest, although it fits the patterns
    number = None if is_hexadecimal else _parse_number(cell, separators)
    if number is None or number != int(number):
        return cell
    if int(number.as_tuple().exponent) > 0:
        raise ValueError("has lost digits; format the column as text or as an integer")
    return str(int(number))


def _parse_number(cell: str, separators: list[str]) -> Decimal | None:
    values = {
        separator: Decimal(re.sub(rf"[^-+\deE{separator}]", "", cell).replace(",", "."))
        for separator, pattern in NUMBER_PATTERNS.items()
        if pattern.fullmatch(cell)
    }
    if len(set(values.values())) <= 1:
        return next(iter(values.values()), None)
    if len(separators) == 1:
        return values[separators[0]]
    fraction, integer = sorted(values.values(), key=abs)
    raise ValueError(
        f"is ambiguous; write {integer} without a thousands separator, or {fraction}0 for a decimal"
    )
