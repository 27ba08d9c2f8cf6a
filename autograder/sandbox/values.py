"""Plain data: all that crosses between the judge and a worker, and all that a case stores."""

import struct
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import msgspec
import numpy as np

MAX_NUMBERS = 20_000
MAX_DEPTH = 40
_MAX_CHARACTERS = 1_000_000  # In an array of text, where each entry is as wide as the longest.
_TYPES: dict[int, np.dtype[Any]] = {1: np.dtype("f8"), 2: np.dtype("i8"), 3: np.dtype(bool)}
_CODES = {kind: code for code, kind in _TYPES.items()}
_WIDEST = {"f": _TYPES[1], "i": _TYPES[2], "u": _TYPES[2], "b": _TYPES[3]}
_SHAPES = [struct.Struct(f"<{sides}H") for sides in range(9)]
_COLLECTIONS = {kind.__name__: kind for kind in (list, set, frozenset, dict)}
_NUMPY_NUMBERS = {float, np.float64, np.int64}
_WHOLE = (int, np.integer, np.bool_, Integral)
_REAL = (float, np.floating, Real, Decimal)
_MALFORMED = (ValueError, TypeError, LookupError, OverflowError, struct.error, RecursionError)


class NotPlain(ValueError):
    """Bytes that `pack` did not write."""


class Other:
    """Words about something that is not plain data, such as "an object of type map".

    It is no dataclass, because msgspec would pack one of those in its own way.
    """

    def __init__(self, words: str) -> None:
        self.words = words

    def __repr__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Use:
    """Ends the arguments of a call that goes through an author's function. See `uses.py`."""

    source: str


def pack(value: object, as_numbers: bool = False) -> bytes:
    return _encoder.encode(numeric(value) if as_numbers else _tagged(value, 0))


def unpack(data: bytes) -> Any:
    """Returns fresh copies of what was packed. The bytes may be a student's, so never a `Use`."""
    try:
        return _untagged(_decoder.decode(data), 0)
    except _MALFORMED as error:
        raise NotPlain(str(error)) from error


def unpack_call(call: bytes) -> tuple[Any, ...]:
    """Returns the arguments of a call that the judge made. Only these may end in a `Use`."""
    items = _decoder.decode(call)
    if items and type(items[-1]) is dict and "use" in items[-1]:
        return (*_untagged(items[:-1], 0), Use(items[-1]["use"]))
    arguments: tuple[Any, ...] = _untagged(items, 0)
    return arguments


def numeric(value: object, depth: int = 0) -> Any:
    """For a function of numbers alone: a list is an array, True is 1, and text is `Other`."""
    if type(value) is np.ndarray and value.dtype.kind != "b" and value.dtype in _CODES:
        if 0 < value.ndim <= 2 and 0 < value.size <= MAX_NUMBERS:
            return value  # The usual case, first for speed.
    elif value is None or type(value) is float:
        return value
    if isinstance(value, np.ndarray | complex | np.complexfloating):
        array = _array(np.asarray(value))
        if not isinstance(array, np.ndarray):
            return numeric(array, depth + 1) if depth < MAX_DEPTH else _other(value)
        if array.dtype.kind == "U":
            return Other(f"an array of {array.dtype.name} values")
        return array.astype(np.int64) if array.dtype.kind == "b" else array
    if isinstance(value, list | tuple | range) and depth < MAX_DEPTH and len(value) <= MAX_NUMBERS:
        if type(value) is list and value and _NUMPY_NUMBERS.issuperset(map(type, value)):
            return np.array(value)  # Also for speed.
        items = tuple([numeric(item, depth + 1) for item in value])
        return items if isinstance(value, tuple) else stacked(items)
    if isinstance(value, _WHOLE):
        return int(value) if abs(int(value)) < 2**63 else Other("a huge whole number")
    if isinstance(value, _REAL):
        return float(value)
    return Other(f"the text {value[:60]!r}") if isinstance(value, str) else _other(value)


def stacked(value: Any) -> Any:
    """A tuple of like numbers or arrays as one array. Anything else is left as it is."""
    if not isinstance(value, tuple):
        return value
    items = [stacked(item) for item in value]
    all_numeric = all(isinstance(item, np.ndarray | int | float) for item in items)
    if all_numeric and len({getattr(item, "shape", ()) for item in items}) <= 1:
        return np.array(items)
    return value


def like(model: Any, value: Any) -> Any:
    """`value` with a list, a tuple or an array wherever `model` has one."""
    if isinstance(value, dict) and isinstance(model, dict):
        usual = next(iter(model.values()), None)
        return {key: like(model.get(key, usual), each) for key, each in value.items()}
    if not isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(model, np.ndarray):
        array = stacked(numeric(value))
        if not isinstance(array, np.ndarray):
            return np.array(value, dtype=str) if _is_text(value) else value
        is_mask = model.dtype.kind == "b" and np.isin(array, (0, 1)).all()
        return array.astype(bool) if is_mask else array
    if not isinstance(model, list | tuple):
        return value
    items = value.tolist() if isinstance(value, np.ndarray) and value.ndim == 1 else value
    models = model or [None]
    return type(model)(like(models[min(at, len(models) - 1)], x) for at, x in enumerate(items))


def parts_of(value: Any) -> list[Any]:
    """The value, and everything inside it but the entries of arrays."""
    found = [value]
    for part in found:
        if isinstance(part, list | tuple | set | frozenset | dict):
            found += [*part, *part.values()] if isinstance(part, dict) else part
    return found


def snapshot(arguments: tuple[Any, ...], as_numbers: bool) -> object:
    """Equal before and after a call only if no argument was changed."""
    if as_numbers:
        return [(a.shape, a.tobytes()) for a in arguments if type(a) is np.ndarray]
    return pack(arguments)


def _tagged(value: object, depth: int) -> Any:
    """As MessagePack holds it: a tuple is bare, and `["a"]` is `{"list": [{"text": "a"}]}`."""
    if value is None or isinstance(value, bool | np.bool_):
        return value if value is None else bool(value)
    if isinstance(value, _WHOLE):
        whole = int(value)
        size = whole.bit_length() // 8 + 1
        return whole if abs(whole) < 2**63 else {"whole": whole.to_bytes(size, signed=True)}
    if isinstance(value, _REAL):
        return float(value)
    if isinstance(value, str):
        is_whole = value.encode(errors="replace").decode() == value
        return {"text": str.__str__(value)} if is_whole else Other("text with half a character")
    if isinstance(value, Use):
        return {"use": value.source}
    if depth >= MAX_DEPTH:
        return Other(f"something that is over {MAX_DEPTH} layers deep")
    if isinstance(value, np.ndarray | complex | np.complexfloating):
        array = _array(np.asarray(value))
        if not isinstance(array, np.ndarray):
            return _tagged(array, depth + 1)
        if array.dtype.kind == "U":
            return {"texts": (array.shape, _tagged(tuple(array.flat), depth + 1))}
        return array
    if not isinstance(value, tuple | list | range | set | frozenset | dict):
        return _other(value)
    if len(value) > MAX_NUMBERS:
        return Other(f"a {type(value).__name__[:60]} of over {MAX_NUMBERS:,} things")
    parts = value.items() if isinstance(value, dict) else value
    items = [_tagged(part, depth + 1) for part in parts]
    if isinstance(value, set | frozenset):
        items.sort(key=_encoder.encode)  # A set's own order differs from one process to another.
    name = next((name for name, kind in _COLLECTIONS.items() if isinstance(value, kind)), "list")
    return items if isinstance(value, tuple) else {name: items}


def _untagged(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is np.ndarray or kind is float or kind is int or kind is bool or value is None:
        return value
    if kind is list and depth <= MAX_DEPTH:
        return tuple([_untagged(item, depth + 1) for item in value])
    if kind is str:
        return Other(value)
    match value:
        case {"text": str(text)}:
            return text
        case {"whole": bytes(digits)}:
            return int.from_bytes(digits, signed=True)
        case {"texts": [list(shape), list(items)]} if 0 < len(shape) <= 4:
            if max(shape) <= MAX_NUMBERS and _is_text(texts := _untagged(items, depth + 1)):
                return np.array(texts, dtype=str).reshape(shape)
        case dict() if len(value) == 1:
            ((name, items),) = value.items()
            return _COLLECTIONS[name](_untagged(items, depth))
    raise NotPlain(kind.__name__)


def _array(array: np.ndarray) -> Any:
    """An array of a type that is carried; or else its one value, its objects or words about it."""
    if array.ndim > 4 or max((array.size, *array.shape)) > MAX_NUMBERS:
        return Other(f"a very large array, of shape {array.shape}")
    kind = array.dtype.kind
    if kind == "c" and np.allclose(array.imag, 0, atol=1e-7):
        array, kind = array.real, "f"
    if kind == "O" or (kind == "u" and array.max(initial=0) >= 2**63):
        return array.tolist()
    if kind in _WIDEST:
        array = array.astype(_WIDEST[kind], copy=False)
    elif kind != "U" or array.nbytes > 4 * _MAX_CHARACTERS:
        return Other(f"an array of {array.dtype.name} values")
    return array if array.ndim else array.item()


def _is_text(items: Any) -> bool:
    are_texts = all(isinstance(item, str) for item in items)
    return are_texts and len(items) * max(map(len, items), default=0) <= _MAX_CHARACTERS


def _other(value: object) -> Other:
    if isinstance(value, Other):
        return value
    return Other(f"an object of type {type(value).__name__[:60]}")


def _pack_special(value: np.ndarray | Other) -> object:
    if isinstance(value, Other):
        return value.words
    header = bytes([value.ndim]) + _SHAPES[value.ndim].pack(*value.shape)
    return msgspec.msgpack.Ext(_CODES[value.dtype], header + value.tobytes())


def _unpack_array(code: int, data: memoryview) -> np.ndarray:
    shape = _SHAPES[data[0]].unpack_from(data, 1)
    if max(shape) > MAX_NUMBERS:
        raise NotPlain("shape")
    array: np.ndarray = np.ndarray(shape, _TYPES[code], data, 1 + 2 * len(shape))
    return array.copy()


_encoder = msgspec.msgpack.Encoder(enc_hook=_pack_special)
_decoder = msgspec.msgpack.Decoder(ext_hook=_unpack_array)
