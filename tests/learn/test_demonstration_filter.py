from pathlib import Path

import pytest

from lamplighter import InputError
from lamplighter.learn.demonstration_filter import load_rated_players

TABLE = (
    "episode\tsubmission0\tsubmission1\trating0\trating1\n"
    "1\t7\t8\t600\t1500\n"
    "2\t9\t7\t\t1900\n"
    "28450923\t\t\t1800\t1000\n"
)
EXPECTED = {("1", 0), ("2", 1), ("28450923", 0)}
REPLAY_FILES = [Path("001.json"), Path("2.json.xz"), Path("28450923.json")]


def select_players(tmp_path, text, encoding="utf-8"):
    table = tmp_path / "ratings.txt"
    table.write_bytes(text.encode(encoding))
    return load_rated_players(table, 1750, REPLAY_FILES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_submission_counts_with_its_best_rating(tmp_path, encoding, delimiter):
    text = TABLE.replace("\n", "\tJosé\r\n").replace("\t", delimiter)
    assert select_players(tmp_path, text, encoding) == EXPECTED


@pytest.mark.parametrize(
    "replacements",
    [
        {"episode": "Ladder, December 2021\n\nepisode"},
        {"episode": " Episode ", "rating0": "Rating 0", "submission1": "SUBMISSION_1"},
        {"\n2": "\n\n\t\t\t\t\n2"},
        {"\n2": "\n" + TABLE.splitlines()[0] + "\n2"},
        {"\n": "\r"},
        {"\t\t": "\tNA\t", "NA\t\t": "NA\t#N/A\t", "\t8\t": "\tNA\t"},
        {"9\t7": "9\t7.0", "28450923": "28450923.00"},
        {"28450923": "2.8450923E+07"},
        {"28450923": "28,450,923", "1900": "1,900"},
        {"1900": "1.900", "1800": "1.800,50"},
        {"1900": "1\N{NARROW NO-BREAK SPACE}900", "1800": "1'800"},
        {"600": "600.125", "1500": "1500.125"},
    ],
)
def test_spreadsheet_formatting_does_not_change_the_result(tmp_path, replacements):
    text = TABLE
    for old, new in replacements.items():
        text = text.replace(old, new)
    assert select_players(tmp_path, text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column 'episode'"),
        (TABLE.replace("rating1", "elo"), "no column 'rating1'"),
        (TABLE.replace("submission0", "rating0"), "line 1: remove one of the rating0 columns"),
        (TABLE + "4\t\t\tx\t1", "line 5: rating0 'x' is not a number"),
        (TABLE + "4\t\t\tinf\t1", "line 5: rating0 'inf' is not a number"),
        (TABLE + "4\t\t\t1\t1,900", "line 5: rating1 '1,900' is ambiguous; write 1900"),
        (TABLE + "2.85E+07\t\t\t1\t1", "line 5: episode '2.85E.07' has lost digits"),
        (TABLE + '4\t"7\t\t1\t1\n5\t\t\t1\t1', "line 5: .* quotes"),
        ("episode,rating0,rating1\n1,1900,5,600", "line 2: '1,1900,5,600' has more cells"),
    ],
)
def test_a_bad_table_is_rejected_with_the_line_and_the_value(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        select_players(tmp_path, text)
