import csv
import os
import subprocess
import sys
from dataclasses import replace

import pyarrow as pa
import pytest
from pyarrow import parquet

from lamplighter import InputError, Replay, read_replay, write_replay
from lamplighter.export import build_table, export_table, writers
from tests.replay.samples import get_fixture_path

GAME = get_fixture_path("cli")
CSV_TEXT_BY_NAME = {
    '=HYPERLINK("a")': '\'=HYPERLINK("a")',
    "+1": "'+1",
    "-1": "'-1",
    "@SUM(A1)": "'@SUM(A1)",
    " \u3000=1": "' \u3000=1",
    "\uff1d1": "'\uff1d1",
    "\tname": "'\tname",
    "a;=1;+2": "a;'=1;'+2",
    "a\n=1": "a\n'=1",
    "a\x00\x1b[31m": "a\ufffd\ufffd[31m",
    'a-b, "c" = 神の一手 😭': 'a-b, "c" = 神の一手 😭',
    "": "",
}


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def test_csv_escapes_formulas_and_parquet_keeps_exact_text():
    files = [f"={index}.json" for index in range(len(CSV_TEXT_BY_NAME))]
    for file, name in zip(files, CSV_TEXT_BY_NAME, strict=True):
        write_replay(Replay(1, 12, (name, "b"), [([name], [])]), file)
    export_table(files, "commands", "table.csv")
    export_table(files, "commands", "table.parquet")

    csv_rows, parquet_rows = read_csv("table.csv"), parquet.read_table("table.parquet")
    assert [row["file"] for row in csv_rows] == [f"'{file}" for file in files]
    for column in "name", "command":
        assert [row[column] for row in csv_rows] == [*CSV_TEXT_BY_NAME.values()]
        assert parquet_rows[column].to_pylist() == [*CSV_TEXT_BY_NAME]


def test_csv_has_a_byte_order_mark_and_unescaped_numbers(tmp_path):
    write_replay(Replay(-5, 12, ("a", "b")), "game.json")
    export_table("game.json", "games", "table.CSV")
    assert (tmp_path / "table.CSV").read_bytes().startswith(b"\xef\xbb\xbffile,seed,")
    assert read_csv("table.CSV")[0]["seed"] == "-5"


@pytest.mark.parametrize("table", ["games", "turns", "commands"])
def test_file_has_the_rows_of_each_valid_replay_in_order(tmp_path, monkeypatch, table):
    monkeypatch.setattr(writers, "ROW_GROUP_SIZE", 2)
    monkeypatch.setattr("lamplighter.export.FILES_PER_TASK", 2)
    (tmp_path / "empty.json").touch()
    valid = [str(get_fixture_path(name)) for name in ("cli", "kaggle-crash", "kaggle")]
    files = ["empty.json", "missing.json", *valid[:2], valid[2], "empty.json"]
    expected = pa.concat_tables(build_table(read_replay(file), table, file) for file in valid)

    result = export_table(files, table, "new/table.parquet")
    assert parquet.read_table("new/table.parquet") == expected
    assert (result.game_count, result.row_count) == (3, len(expected))
    assert [str(error).partition(":")[0] for error in result.errors] == [*files[:2], files[-1]]
    export_table(files, table, "table.csv")
    assert [row["file"] for row in read_csv("table.csv")] == expected["file"].to_pylist()


def test_file_name_that_is_not_utf8_is_escaped():
    name = os.fsdecode(b"\xff.json")
    write_replay(Replay(1, 12, ("a", "b")), name)
    export_table([name], "games", "table.csv")
    assert read_csv("table.csv")[0]["file"] == r"\xff.json"


def test_value_beyond_its_column_skips_only_that_replay():
    replay = read_replay(get_fixture_path("kaggle-crash"))
    fault = type(replay.faults[0])(0, 2**40, "crashed")
    write_replay(replace(replay, faults=[fault]), "game.json")
    result = export_table(["game.json", GAME], "games", "table.csv")
    assert (result.game_count, len(result.errors)) == (1, 1)


def raise_interrupt(_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("name", ["table.csv", "table.parquet"])
@pytest.mark.parametrize(
    ("files", "options", "error_type"),
    [
        (["missing.json"], {}, InputError),
        ([], {}, InputError),
        ([GAME], {"jobs": 0}, InputError),
        ([GAME] * 20, {"on_progress": raise_interrupt}, KeyboardInterrupt),
    ],
)
def test_failure_leaves_the_existing_file(tmp_path, name, files, options, error_type):
    (tmp_path / name).write_text("previous")
    with pytest.raises(error_type):
        export_table(files, "games", name, **options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "previous")]


def test_processes_give_the_same_file_from_a_script_without_a_main_guard(tmp_path):
    files = [str(GAME), str(get_fixture_path("kaggle-crash")), "missing.json"] * 22
    script = f"""\
from lamplighter.export import export_table
print(len(export_table({files}, "turns", "parallel.csv", jobs=2).errors))
"""
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "22\n"
    export_table(files, "turns", "serial.csv", jobs=1)
    assert (tmp_path / "parallel.csv").read_bytes() == (tmp_path / "serial.csv").read_bytes()
