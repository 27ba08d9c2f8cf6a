"""Plain data: all that crosses between the judge and a worker."""

import struct
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import msgspec
import numpy as np

MAX_NUMBERS = 20_000
MAX_DEPTH = 40
_TYPES = {1: np.dtype(np.float64), 2: np.dtype(np.int64)}
_CODES = {kind: code for code, kind in _TYPES.items()}
_SHAPES = [struct.Struct(f"<{sides}H") for sides in range(9)]
_SEQUENCES = (list, tuple, range)
_NUMPY_NUMBERS = {float, np.float64, np.int64}
_WHOLE = (int, np.integer, np.bool_, Integral)
_REAL = (np.floating, Real, Decimal)
_MALFORMED = (ValueError, TypeError, LookupError, OverflowError, struct.error, RecursionError)
_NUMERIC = (np.ndarray, int, float)


class NotPlain(ValueError):
    """Bytes that `pack` did not write."""


def plain(value: object, depth: int = 0) -> Any:
    """Numbers, arrays, tuples of them and None stay. Anything else becomes words about it."""
    if type(value) is np.ndarray and value.dtype in _CODES and 0 < value.ndim <= 2:
        if 0 < value.size <= MAX_NUMBERS:
            return value  # The usual case, first for speed.
    elif value is None or type(value) is float:
        return value
    if isinstance(value, np.ndarray):
        return _plain_array(np.asarray(value), depth)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, _SEQUENCES) and depth < MAX_DEPTH and len(value) <= MAX_NUMBERS:
        if type(value) is list and value and _NUMPY_NUMBERS.issuperset(map(type, value)):
            return np.array(value)  # Also for speed.
        items = tuple([plain(item, depth + 1) for item in value])
        return items if isinstance(value, tuple) else stacked(items)
    if isinstance(value, _WHOLE):
        return int(value) if abs(int(value)) < 2**63 else "a huge whole number"
    if isinstance(value, _REAL):
        return float(value)
    if isinstance(value, complex | np.complexfloating):
        return _plain_array(np.asarray(value), depth)
    if isinstance(value, str):
        return f"the text {value[:60]!r}"
    return f"an object of type {type(value).__name__[:60]}"


def stacked(value: Any) -> Any:
    """A tuple of like things as one array. Anything else is left as it is."""
    if not isinstance(value, tuple):
        return value
    items = [stacked(item) for item in value]
    all_numeric = all(isinstance(item, _NUMERIC) for item in items)
    if all_numeric and len({getattr(item, "shape", ()) for item in items}) <= 1:
        return np.array(items)
    return value


def pack(value: object) -> bytes:
    return _encoder.encode(plain(value))


def snapshot(arguments: tuple[Any, ...]) -> list[object]:
    """Equal before and after a call only if no array was changed."""
    return [(a.shape, a.tobytes()) for a in arguments if type(a) is np.ndarray]


def unpack(data: bytes) -> Any:
    """Fresh copies of what was packed. The bytes may come from a student's code."""
    try:
        return _checked(_decoder.decode(data), 0)
    except _MALFORMED as error:
        raise NotPlain(str(error)) from error


def _plain_array(array: np.ndarray, depth: int) -> Any:
    if array.ndim > 4 or max((array.size, *array.shape)) > MAX_NUMBERS:
        return f"a very large array, of shape {array.shape}"
    kind = array.dtype.kind
    if kind == "O":
        return plain(array.tolist(), depth + 1)
    if kind == "c" and np.allclose(array.imag, 0, atol=1e-7):
        array, kind = array.real, "f"
    if kind not in "fiub":
        return f"an array of {array.dtype.name} values"
    array = array.astype(np.float64 if kind == "f" else np.int64, copy=False)
    return array if array.ndim else array.item()


def _checked(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is np.ndarray or kind is float or kind is str or value is None:
        return value
    if kind is list and depth < MAX_DEPTH:
        return tuple([_checked(item, depth + 1) for item in value])
    if kind is int and abs(value) < 2**63:
        return value
    raise NotPlain(kind.__name__)


def _pack_array(array: np.ndarray) -> msgspec.msgpack.Ext:
    header = bytes([array.ndim]) + _SHAPES[array.ndim].pack(*array.shape)
    return msgspec.msgpack.Ext(_CODES[array.dtype], header + array.tobytes())


def _unpack_array(code: int, data: memoryview) -> np.ndarray:
    shape = _SHAPES[data[0]].unpack_from(data, 1)
    if max(shape) > MAX_NUMBERS:
        raise NotPlain("shape")
    array: np.ndarray = np.ndarray(shape, _TYPES[code], data, 1 + 2 * len(shape))
    return array.copy()


_encoder = msgspec.msgpack.Encoder(enc_hook=_pack_array)
_decoder = msgspec.msgpack.Decoder(ext_hook=_unpack_array)
