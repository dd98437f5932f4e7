import gzip
import json
import lzma
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lamplighter import InputError, read_replay
from lamplighter.analysis.summary import summarize_replay
from lamplighter.replay.model import Branch, Fault
from tests.replay.samples import (
    create_short_episode,
    get_fixture_path,
    get_observations,
    load_fixture_document,
    load_recorded_observations,
    read_fixture_text,
    write_sample,
)

RECORDED_OBSERVATIONS = load_recorded_observations()


def create_zip(**files):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["cli", "cli-stateful", "kaggle"])
def test_each_official_format_reproduces_the_recorded_game(name):
    replay = read_replay(get_fixture_path(name))
    assert replay.simulated
    assert get_observations(replay) == RECORDED_OBSERVATIONS
    assert replay.result() == (75, 0, (2, 0), (4, 0), True)


ENCODERS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "luxr": lambda text: create_zip(**{"replays/1.luxr": text}),
    "Finder's zip": lambda text: create_zip(**{"a/": "", "a/1.json": text, "__MACOSX/a/._1": "x"}),
    "xz in a zip": lambda text: create_zip(game=lzma.compress(text.encode())),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: json.dumps(json.loads(text), indent=1).replace("\n", "\r\n"),
    "sorted keys": lambda text: json.dumps(json.loads(text), sort_keys=True),
    "API response": lambda text: {"result": {"replay": text}, "wasSuccessful": True},
    "page": lambda text: (
        '<html><script>if (window.kaggle === 1) {}\nwindow.kaggle = {\n "environment": '
        f"{text}}};\nwindow.kaggle.renderer = x</script></html>"
    ).encode("utf-16"),
}


@pytest.mark.parametrize("name", ["cli-stateful", "kaggle"])
@pytest.mark.parametrize("encode", ENCODERS.values(), ids=ENCODERS)
def test_compression_encoding_and_wrappers_do_not_change_the_replay(tmp_path, name, encode):
    assert read_replay(write_sample(tmp_path, encode(read_fixture_text(name)))) == read_replay(
        get_fixture_path(name)
    )


def test_older_rules_use_the_recorded_states(tmp_path):
    episode = load_fixture_document("kaggle") | {"version": "3.0.0"}
    episode["steps"][9][0]["observation"]["updates"][0] = "rp 0 33"
    replay = read_replay(write_sample(tmp_path, episode))
    assert not replay.simulated
    assert [game.research[0] for game in replay.states()][9] == 33
    assert summarize_replay(replay).fuel_gathered is None


def test_an_unfinished_game_has_no_winner(tmp_path):
    episode = load_fixture_document("kaggle")
    del episode["steps"][41:]
    result = read_replay(write_sample(tmp_path, episode)).result()
    assert (result.turns, result.winner, result.finished) == (40, None, False)


@pytest.mark.parametrize("seed", [7, 0], ids=["its seed", "another seed"])
def test_a_gym_file_is_read_from_its_states(tmp_path, seed):
    document = load_fixture_document("cli-stateful") | {"seed": seed}
    del document["stateful"][0]
    for state in document["stateful"]:
        for cell in (cell for row in state["map"] for cell in row):
            cell.update(cell.pop("resource", {}))
    document["results"]["ranks"] = [{"rank": 1, "agentID": 1}, {"rank": 2, "agentID": 0}]
    replay = read_replay(write_sample(tmp_path, document))
    assert get_observations(replay)[-75:] == RECORDED_OBSERVATIONS[1:]
    assert replay.result().winner == 0


def test_a_short_episode_is_won_by_the_leader_at_its_turn_limit(tmp_path):
    replay = read_replay(write_sample(tmp_path, create_short_episode()))
    assert replay.result() == (20, 0, (3, 1), (3, 1), True)


def test_a_short_episode_that_stops_before_its_turn_limit_is_unfinished(tmp_path):
    episode = create_short_episode()
    episode["steps"].pop()
    result = read_replay(write_sample(tmp_path, episode)).result()
    assert (result.turns, result.winner, result.finished) == (19, None, False)


def test_every_field_of_format_version_1_is_read():
    replay = read_replay(get_fixture_path("format-1"))
    assert (replay.teams, replay.bots) == (("first", "second"), ("planner", "mybot/"))
    assert (replay.seed, replay.size, replay.bot_seeds) == (7, 12, (14, 15))
    assert replay.commands[3] == (["m u_1 n"], ["dc 1 1"])
    assert replay.faults == [Fault(1, 4, "timed out after 63.0 s")]
    assert replay.branch == Branch(3, "cli.json.xz")
    assert replay.logs == {3: ("", "thinking\n")}
    assert len(replay.fingerprints) == 5
    assert (
        list(replay.explanations[3])
        == load_fixture_document("format-1")["lamplighter"]["explanations"]["3"]
    )


def load_cli_document_without(key):
    return {name: value for name, value in load_fixture_document("cli").items() if name != key}


INVALID_FILES = {
    "empty": b" \n",
    "truncated": read_fixture_text("cli")[:500],
    "cannot be decompressed": get_fixture_path("cli").read_bytes()[:-40],
    "not UTF-8": b'{"a": "\xe9"}',
    "holds 2 files": create_zip(a="{}", b="{}"),
    "more than 3 layers of compression": gzip.compress(
        gzip.compress(gzip.compress(gzip.compress(b"{}")))
    ),
    "arrays and objects": "[" + "[]," * 4_000_000 + "0]",
    "Expected `object`": [1, 2],
    "neither `allCommands` nor `steps`": {"hello": 1},
    "no Kaggle episode": "<html></html>",
    "'halite'": load_fixture_document("kaggle") | {"name": "halite"},
    "`seed`": load_cli_document_without("seed"),
    "no `version`, so it was played under older rules": load_cli_document_without("version"),
    "older rules": load_cli_document_without("version") | {"allCommands": [[]] * 361},
    "rules '2.0.0'": load_fixture_document("cli") | {"version": "2.0.0", "allCommands": [[]] * 361},
    "rules '3.0.0'": load_fixture_document("cli") | {"version": "3.0.0"},
    "12×16": load_fixture_document("cli") | {"height": 16},
    "size is 20": load_fixture_document("cli") | {"width": 20, "height": 20},
    "type 'empty'": load_fixture_document("cli") | {"mapType": "empty"},
    "361 turns, and the limit is 360": load_fixture_document("cli") | {"allCommands": [[]] * 361},
    "no states to show": load_fixture_document("cli") | {"seed": 8},
    "fingerprint": load_fixture_document("format-1") | {"seed": 8},
    "newer Lamplighter": load_fixture_document("cli") | {"lamplighter": {"version": 2, "bots": 1}},
    "do not match its turns": load_fixture_document("cli-stateful") | {"allCommands": []},
}


@pytest.mark.parametrize("cause", INVALID_FILES)
def test_an_invalid_file_is_reported_with_its_path_and_cause(tmp_path, cause):
    path = write_sample(tmp_path, INVALID_FILES[cause])
    with pytest.raises(InputError) as error:
        read_replay(path)
    assert str(error.value).startswith(f"{path}: ")
    assert cause in str(error.value).removeprefix(str(path))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(name=st.sampled_from(["format-1", "kaggle", "cli-stateful"]), data=st.data())
def test_one_mutated_value_never_crashes_the_reader(tmp_path_factory, name, data):
    document = node = load_fixture_document(name)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 7))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 10**30, 0.3, "", "x", [], {}, [[]]]))
    try:
        replay = read_replay(write_sample(tmp_path_factory.getbasetemp(), document))
    except InputError:
        return
    assert summarize_replay(replay).turns == len(replay.commands)
