import pickle
import tomllib
from pathlib import Path

import pytest

from lamplighter import InputError
from lamplighter.policy.config.settings import PARAMETER_SPECS
from lamplighter.policy.strategy import BUILT_INS, STRATEGY_FILE, load_strategy

RUSH = 'extends = "planner"\n\n[expansion]\npull = 4\n'
ROOT = Path(__file__).parents[2]


@pytest.fixture
def load_toml(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "rush.toml").write_bytes(text.encode(encoding))
        return load_strategy(tmp_path / "rush.toml")

    return load_text


def test_a_file_overrides_only_its_own_keys(load_toml):
    rush = load_toml(RUSH)
    assert (rush.name, rush.weights) == ("rush", None)
    planner = load_strategy("planner").settings.values()
    assert rush.settings.values() == planner | {"expansion.pull": 4.0}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_and_line_endings_are_accepted(load_toml, encoding):
    assert load_toml(f"# très vite\n{RUSH}".replace("\n", "\r\n"), encoding) == load_toml(RUSH)


@pytest.mark.parametrize("name", BUILT_INS)
def test_a_strategy_round_trips_through_files_and_pickle(name, tmp_path):
    strategy = load_strategy(name)
    for file, content in strategy.to_files().items():
        (tmp_path / file).write_bytes(content)
    assert load_strategy(tmp_path / STRATEGY_FILE).compute_hash() == strategy.compute_hash()
    assert pickle.loads(pickle.dumps(strategy)) == strategy


def test_weights_are_relative_to_the_file_and_are_hashed(load_toml, tmp_path):
    hashes = {load_toml(RUSH).compute_hash()}
    for content in b"one", b"two":
        (tmp_path / "mine.npz").write_bytes(content)
        strategy = load_toml(f'weights = "mine.npz"\n{RUSH}')
        assert strategy.weights == content
        hashes.add(strategy.compute_hash())
    assert len(hashes) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[expansion]\npul = 1", "the nearest is expansion.pull"),
        ("[cargo]\npull = 1", "the nearest is expansion.pull"),
        ("pull = 1", "the nearest is expansion.pull"),
        (
            "[cargo]\nleisure = 7",
            "cargo.leisure .* from 0 to 1, not 7; the nearest valid value is 1",
        ),
        ("[cargo]\nleisure = inf", "the nearest valid value is 1"),
        ("[cargo]\nleisure = nan", "must be a number"),
        ('[cargo]\nleisure = "0.5"', "must be a number"),
        ("[phases]\ndawn = 20.7", "an integer .* the nearest valid value is 21"),
        ("[expansion]\nenabled = 0", "true or false"),
        ('extends = "planer"', "the nearest is planner"),
        ('extend = "planner"', "the nearest is extends"),
        ('[cargo]\nextends = "planner"', "before the first"),
        ('extends = "idle"\n[cargo]\nleisure = 1', "idle has no settings"),
        ('weights = "lost.npz"', "no weights file"),
        ("# nothing yet", "the file is empty"),
        ("version = 3", "reads versions 1 to 2"),
        ("version = 2\n[blocking]\nworth = 1", "no setting 'blocking.worth'"),
        ("[cargo]\nleisure = 0,5", "line 2"),
    ],
)
def test_an_invalid_file_is_rejected_with_the_cause(load_toml, text, message):
    with pytest.raises(InputError, match=f"rush.toml: .*{message}"):
        load_toml(text)


def test_a_file_without_a_version_is_migrated(load_toml):
    removed_keys = "[building]\ndenial = 1\n[mining]\nfront = 1\n[cargo]\ntransfers = true\n"
    old = load_toml(f"{removed_keys}[blocking]\nenabled = true\nalert_steps = 4\n")
    assert old == load_toml("[prices]\nalert_steps = 4\n")
    assert old.settings.prices.alert_steps == 4


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_file_loads_with_all_its_values(version):
    path = Path(__file__).with_name("data") / f"version-{version}.toml"
    values = load_strategy(path).settings.values()
    stored = {
        f"{section}.{key}": value
        for section, entries in tomllib.loads(path.read_text()).items()
        if isinstance(entries, dict) and section != "blocking"
        for key, value in entries.items()
        if key != "transfers"
    }
    assert len(stored) > 50
    assert values["prices.alert_steps"] == {1: 9.62, 2: 9.4}[version]
    assert stored.items() <= values.items()


def test_every_setting_is_valid_and_documented():
    manual = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    for name, spec in PARAMETER_SPECS.items():
        assert spec.validate_value(name, spec.default) == spec.default
        assert f"| `{name}` | {str(spec.default).lower()} |" in manual
        assert f"| {spec.description} |" in manual
