"""Checks of the arguments that users pass to the environments."""

from operator import index as as_integer
from typing import Any

from numpy.typing import NDArray


def validate_count(name: str, value: int, limit: int) -> int:
    if not 1 <= as_integer(value) <= limit:
        raise ValueError(f"{name} must be between 1 and {limit}, not {value}")
    return int(value)


def validate_array(
    name: str, array: NDArray[Any], shape: tuple[int, ...], dtype: str
) -> NDArray[Any]:
    """`dtype` is the name of one, or "integer" for any integer dtype."""
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    if not (array.dtype.kind in "iu" if dtype == "integer" else array.dtype == dtype):
        raise TypeError(f"{name} must have the dtype {dtype}, not {array.dtype}")
    return array
