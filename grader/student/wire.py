"""Plain data as bytes: JSON, plus arrays and the dataclasses that the reader names. No pickle."""

import base64
import dataclasses
import functools
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


class Malformed(ValueError):
    """The bytes are not something that `dumps` writes."""


def _tagged(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in DTYPES:
        dtype = DTYPES[value.dtype.kind]
        data = base64.b64encode(value.astype(dtype, copy=False).tobytes()).decode()
        return {"$": "array", "dtype": dtype, "shape": value.shape, "data": data}
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        return {"$": type(value).__name__, **vars(value)}
    raise TypeError(f"{type(value).__name__} is not plain data")


def _array(dtype: str, shape: list[int], data: str) -> np.ndarray:
    # An empty array could otherwise claim any number of rows.
    if dtype not in DTYPES.values() or not all(0 <= size <= len(data) + 1000 for size in shape):
        raise ValueError("not a plain array")
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()


_ENCODER = json.JSONEncoder(default=_tagged, separators=(",", ":"))


def dumps(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()


@functools.cache
def _decoder(*types: type) -> json.JSONDecoder:
    builders: dict[str, Any] = {"array": _array, **{each.__name__: each for each in types}}

    def build(fields: dict[str, Any]) -> Any:
        return builders[fields.pop("$")](**fields) if "$" in fields else fields

    return json.JSONDecoder(object_hook=build)


def loads(data: bytes, types: Iterable[type] = ()) -> Any:
    """The value that `data` holds. Only arrays and the given dataclasses are ever constructed."""
    try:
        return _decoder(*types).decode(data.decode())
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed(type(error).__name__) from None
