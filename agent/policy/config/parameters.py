"""Defines a setting's default and range, and validates a value against them."""

import dataclasses
from typing import Any, NamedTuple, TypeVar

from ...errors import InputError

Value = TypeVar("Value", bool, int, float)


class ParameterSpec(NamedTuple):
    """A setting's range and description. Its type is the type of `default`."""

    default: float
    low: float
    high: float
    description: str
    tuned: bool

    def validate_value(self, name: str, value: object) -> float:
        """Returns `value` in the setting's type, or raises an InputError that contains `name`."""
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise InputError(f"{name} must be true or false, not {value!r}")
            return value
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            raise InputError(f"{name} must be a number, not {value!r}")
        nearest = self.nearest(value)
        if nearest != value:
            type_name = "an integer" if isinstance(self.default, int) else "a number"
            raise InputError(
                f"{name} must be {type_name} from {self.low:g} to {self.high:g}, not {value!r};"
                f" the nearest valid value is {nearest:g}"
            )
        return nearest

    def nearest(self, value: float) -> float:
        """The valid value that is nearest to `value`."""
        clamped = min(max(value, self.low), self.high)
        return round(clamped) if isinstance(self.default, int) else float(clamped)


def define_parameter(
    default: Value, low: Value, high: Value, description: str, *, tuned: bool = True
) -> Value:
    """A numeric dataclass field. `lamplighter tune` optimizes it unless `tuned` is false."""
    spec = ParameterSpec(default, low, high, description, tuned)
    return dataclasses.field(default=default, metadata={"spec": spec})


def define_flag(default: bool, description: str) -> bool:
    """A boolean dataclass field."""
    return define_parameter(default, False, True, description, tuned=False)


def get_parameter_specs(settings: Any) -> dict[str, ParameterSpec]:
    """The specs of a dataclass of sections, by `section.key`.

    Defaults are read from `settings`, so that sections of the same class can differ.
    """
    return {
        f"{section.name}.{field.name}": field.metadata["spec"]._replace(
            default=getattr(getattr(settings, section.name), field.name)
        )
        for section in dataclasses.fields(settings)
        for field in dataclasses.fields(getattr(settings, section.name))
    }
