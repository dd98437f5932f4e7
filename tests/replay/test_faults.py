"""A fault's `kind`, its migration, and its conversion to and from Kaggle's statuses."""

import json

import pytest

from lamplighter import InputError, read_replay, write_replay
from lamplighter.replay.model import Fault
from tests.replay.samples import (
    get_fixture_path,
    load_fixture_document,
    write_sample,
)


def test_a_kaggle_crash_is_a_fault_and_the_game_continues():
    replay = read_replay(get_fixture_path("kaggle-crash"))
    assert replay.faults == [Fault(0, 20, "crashed")]
    assert replay.commands[19][0]
    assert not replay.commands[20][0]
    assert replay.result()[:2] == (360, 1)


def test_a_fault_becomes_kaggles_status(tmp_path):
    write_replay(read_replay(get_fixture_path("kaggle-crash")), tmp_path / "episode.json", "kaggle")
    actual, expected = (
        [[(agent["status"], agent["reward"]) for agent in step] for step in episode["steps"]]
        for episode in (
            json.loads((tmp_path / "episode.json").read_text()),
            load_fixture_document("kaggle-crash"),
        )
    )
    assert actual == expected


def convert_to_kaggle_status(directory, stored_fault):
    """Returns the final status of a team whose fault has the keys `stored_fault` in the file."""
    document = load_fixture_document("format-1")
    document["lamplighter"]["faults"] = [{"team": 1, "turn": 4} | stored_fault]
    path = write_sample(directory, document)
    write_replay(read_replay(path), path, "kaggle")
    return json.loads(path.read_text())["statuses"][1]


@pytest.mark.parametrize(
    ("cause", "expected_status"),
    [
        ("timed out after 63.0 s", "TIMEOUT"),
        ("timed out", "TIMEOUT"),
        ("sent an invalid action", "INVALID"),
        ("crashed", "ERROR"),
        ("exited with status 1: TimeoutError: timed out", "ERROR"),
    ],
)
def test_a_fault_stored_without_a_kind_is_migrated(tmp_path, cause, expected_status):
    assert convert_to_kaggle_status(tmp_path, {"cause": cause}) == expected_status


@pytest.mark.parametrize(
    ("kind", "cause", "expected_status"),
    [
        ("crash", "timed out while connecting", "ERROR"),
        ("timeout", "crashed", "TIMEOUT"),
        ("invalid_action", "timed out", "INVALID"),
    ],
)
def test_the_status_depends_on_the_kind_and_not_the_cause(tmp_path, kind, cause, expected_status):
    assert convert_to_kaggle_status(tmp_path, {"kind": kind, "cause": cause}) == expected_status


def test_an_unknown_kind_is_rejected(tmp_path):
    with pytest.raises(InputError, match="kind"):
        convert_to_kaggle_status(tmp_path, {"kind": "other", "cause": "crashed"})
