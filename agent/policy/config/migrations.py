"""Migrates the settings of an older strategy file to the current format version."""

_REMOVED_IN_VERSION_2 = {
    *(f"blocking.{key}" for key in ("enabled", "worth", "full_stake", "manning", "breach")),
    "cargo.transfers",
    "building.denial",
    "mining.front",
}
_RENAMED_IN_VERSION_2 = {"blocking.alert_steps": "prices.alert_steps"}


def migrate_version_1(values: dict[str, object]) -> dict[str, object]:
    return {
        _RENAMED_IN_VERSION_2.get(name, name): value
        for name, value in values.items()
        if name not in _REMOVED_IN_VERSION_2
    }
