"""Plain data: all that crosses between the judge and a worker, and all that a case stores."""

import math
import struct
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import msgspec
import numpy as np

MAX_NUMBERS = 20_000
MAX_DEPTH = 40
_MOST_PARTS = 500_000  # More than fit in a message, unless they are made to multiply.
_BYTES_IN_A_PART = 10  # As many as a number takes.
_MAX_CHARACTERS = 1_000_000  # In an array of text, where each entry is as wide as the longest.
_TYPES: dict[int, np.dtype[Any]] = {1: np.dtype("f8"), 2: np.dtype("i8"), 3: np.dtype(bool)}
_CODES = {kind: code for code, kind in _TYPES.items()}
_WIDEST = {"f": _TYPES[1], "i": _TYPES[2], "u": _TYPES[2], "b": _TYPES[3]}
_COLLECTIONS = {kind.__name__: kind for kind in (list, set, frozenset, dict)}
_BARE = {np.ndarray, float, int, bool, type(None)}  # MessagePack gives these back as they are.
_WHOLE = (int, np.integer, np.bool_, Integral)
_REAL = (float, np.floating, Real, Decimal)
_MALFORMED = (ValueError, TypeError, LookupError, OverflowError, struct.error, RecursionError)


class NotPlain(ValueError):
    """Bytes that `pack` did not write."""


class _TooLarge(Exception):
    """A value with more parts than were allowed."""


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


def pack(value: object) -> bytes:
    return _encoder.encode(_tagged(value, 0))


def unpack(data: bytes, most_parts: int = _MOST_PARTS) -> Any:
    """Returns fresh copies of what was packed. The bytes may be a student's, so never a `Use`."""
    try:
        if len(data) > _BYTES_IN_A_PART * most_parts:
            raise _TooLarge
        value = _decoder.decode(data)
        return value if type(value) in _BARE else _Unpacker(most_parts).untagged(value, 0)
    except _TooLarge:
        return Other("something very large")
    except _MALFORMED as error:
        raise NotPlain(str(error)) from error


def unpack_call(call: bytes) -> tuple[Any, ...]:
    """Returns the arguments of a call that the judge made. Only these may end in a `Use`."""
    items = _decoder.decode(call)
    if _BARE.issuperset(map(type, items)):
        return tuple(items)
    use = [Use(items.pop()["use"])] if type(items[-1]) is dict and "use" in items[-1] else []
    return (*_Unpacker(_MOST_PARTS).untagged(items, 0), *use)


def is_plain(data: bytes) -> bool:
    """Returns whether the bytes hold a value of which every part was carried."""
    try:
        return not any(isinstance(part, Other) for part in parts_of(unpack(data)))
    except NotPlain:
        return False


def parts_of(value: Any) -> list[Any]:
    """The value, and everything inside it but the entries of arrays."""
    found = [value]
    for part in found:
        if isinstance(part, list | tuple | set | frozenset | dict):
            found += [*part, *part.values()] if isinstance(part, dict) else part
    return found


def is_text(items: Any) -> bool:
    """Returns whether the items are texts that fit in an array."""
    are_texts = all(isinstance(item, str) for item in items)
    return are_texts and len(items) * max(map(len, items), default=0) <= _MAX_CHARACTERS


def _tagged(value: Any, depth: int) -> Any:
    """As MessagePack holds it: a tuple is bare, and `["a"]` is `{"list": [{"text": "a"}]}`."""
    # The usual results come first, for speed.
    kind = type(value)
    if value is None or kind is float:
        return value
    if kind is np.float64:
        return float(value)
    if kind is np.ndarray and value.dtype in _CODES and 0 < value.ndim <= 4:
        if 0 < value.size <= MAX_NUMBERS:
            return value
    elif kind is list and len(value) <= MAX_NUMBERS and depth < MAX_DEPTH:
        return {"list": [_tagged(item, depth + 1) for item in value]}
    if isinstance(value, bool | np.bool_):
        return bool(value)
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


class _Unpacker:
    """Counts the parts that it builds, since a few bytes can ask for very many."""

    def __init__(self, most_parts: int) -> None:
        self.left = most_parts

    def count(self, parts: int) -> None:
        self.left -= parts
        if self.left < 0:
            raise _TooLarge

    def untagged(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is np.ndarray and not value.size:
            self.count(_places(value.shape))
        if kind in _BARE:
            return value
        if kind is list and depth <= MAX_DEPTH:
            self.count(len(value))
            return tuple([self.untagged(item, depth + 1) for item in value])
        if kind is str:
            return Other(value)
        match value:
            case {"text": str(text)}:
                return text
            case {"whole": bytes(digits)}:
                return int.from_bytes(digits, signed=True)
            case {"texts": [list(shape), list(items)]} if _is_carried(shape):
                if is_text(texts := self.untagged(items, depth + 1)):
                    self.count(_places(shape) * (1 + max(map(len, texts), default=0) // 100))
                    return np.array(texts, dtype=str).reshape(shape)
            case dict() if len(value) == 1:
                ((name, items),) = value.items()
                return _collection(_COLLECTIONS[name], self.untagged(items, depth))
        raise NotPlain(kind.__name__)


def _collection(kind: type, items: Any) -> Any:
    if type(items) is not tuple:
        raise NotPlain("collection")
    keys = [key for key, _ in items] if kind is dict else () if kind is list else items
    if len(keys) > 100 and max(Counter(map(hash, keys)).values()) > 100:
        raise NotPlain("keys that were chosen to collide")  # They would take quadratic time.
    return kind(items)


def _array(array: np.ndarray) -> Any:
    """An array of a type that is carried; or else its one value, its objects or words about it."""
    if array.ndim and not _is_carried(array.shape):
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


def _other(value: object) -> Other:
    if isinstance(value, Other):
        return value
    return Other(f"an object of type {type(value).__name__[:60]}")


def _pack_special(value: np.ndarray | Other) -> object:
    if isinstance(value, Other):
        return value.words
    return msgspec.msgpack.Ext(_CODES[value.dtype], _header(value.shape) + value.tobytes())


@lru_cache(maxsize=1024)
def _header(shape: tuple[int, ...]) -> bytes:
    return struct.pack(f"<B{len(shape)}H", len(shape), *shape)


@lru_cache(maxsize=1024)
def _shape(header: bytes) -> tuple[int, ...]:
    shape: tuple[int, ...] = struct.unpack(f"<x{header[0]}H", header)
    if not _is_carried(shape):
        raise NotPlain("shape")
    return shape


def _unpack_array(code: int, data: memoryview) -> np.ndarray:
    start = 1 + 2 * data[0]
    array: np.ndarray = np.ndarray(_shape(data[:start].tobytes()), _TYPES[code], data, start)
    return array.copy()


def _is_carried(shape: Sequence[int]) -> bool:
    return 0 < len(shape) <= 4 and min(shape) >= 0 and _places(shape) <= MAX_NUMBERS


def _places(shape: Sequence[int]) -> int:
    """Returns an array's size; or, if it is empty, the number of rows that it has to show."""
    return math.prod(side or 1 for side in shape)


_encoder = msgspec.msgpack.Encoder(enc_hook=_pack_special)
_decoder = msgspec.msgpack.Decoder(ext_hook=_unpack_array)
