import json

import pytest

from lamplighter import InputError, read_replay
from lamplighter.replay.json_limits import MAX_NESTING_DEPTH
from tests.replay.samples import (
    get_fixture_path,
    load_fixture_document,
    read_fixture_text,
    write_sample,
)

# Each template has one slot for a JSON value.
TEMPLATES = {
    "top level": "SLOT",
    "steps": '{"steps": SLOT}',
    "name": '{"steps": [], "name": SLOT}',
    "unknown key": json.dumps(load_fixture_document("cli") | {"unknown": "SLOT"}).replace(
        '"SLOT"', "SLOT"
    ),
    "metadata": json.dumps(load_fixture_document("cli") | {"lamplighter": "SLOT"}).replace(
        '"SLOT"', "SLOT"
    ),
    "API response": '{"result": SLOT}',
    "API response string": '{"result": {"replay": "SLOT"}}',
    "page": '<script>window.kaggle = {"environment": SLOT};</script>',
}


@pytest.mark.parametrize("is_closed", [True, False], ids=["closed", "truncated"])
@pytest.mark.parametrize("depth", [MAX_NESTING_DEPTH + 1, 100_000, 3_000_000])
@pytest.mark.parametrize("name", TEMPLATES)
def test_excessive_nesting_is_reported(tmp_path, name, depth, is_closed):
    text = TEMPLATES[name].replace("SLOT", "[" * depth + "]" * depth * is_closed)
    with pytest.raises(InputError, match="nested too deeply"):
        read_replay(write_sample(tmp_path, text))


def test_nesting_up_to_the_limit_is_accepted(tmp_path):
    depth = MAX_NESTING_DEPTH - 1
    text = TEMPLATES["unknown key"].replace("SLOT", "[" * depth + "]" * depth)
    assert read_replay(write_sample(tmp_path, text)) == read_replay(get_fixture_path("cli"))


@pytest.mark.parametrize("prefix", ["", '"', "\\", '\\"'])
def test_brackets_in_strings_are_not_nesting(tmp_path, prefix):
    document = load_fixture_document("cli")
    names = prefix, prefix + "[{" * MAX_NESTING_DEPTH
    document["teamDetails"] = [{"name": name} for name in names]
    assert read_replay(write_sample(tmp_path, document)).teams == names


def test_brackets_after_a_pages_episode_are_not_nesting(tmp_path):
    page = (
        TEMPLATES["page"].replace("SLOT", read_fixture_text("kaggle")) + "[" * 2 * MAX_NESTING_DEPTH
    )
    assert read_replay(write_sample(tmp_path, page)) == read_replay(get_fixture_path("kaggle"))


def test_wrappers_are_limited(tmp_path):
    text = read_fixture_text("cli")
    for _ in range(4):
        text = json.dumps({"replay": text})
    with pytest.raises(InputError, match="more than 3 wrappers"):
        read_replay(write_sample(tmp_path, text))
