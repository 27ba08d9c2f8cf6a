"""Turning other people's bytes and strings into text that is safe to read and show."""

import logging
import re
import unicodedata

from bs4 import UnicodeDammit

# Control characters, marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

logging.getLogger("bs4.dammit").disabled = True  # It takes an empty file for a damaged one.


def decode(data: bytes) -> str:
    """The text of a file as editors and spreadsheets save it, with plain line endings."""
    text = _read(data).unicode_markup
    return re.sub("\r\n?", "\n", text) if data and text else ""


def is_unicode(data: bytes) -> bool:
    """If not, a sign such as √ may have been decoded as something else."""
    return not data or str(_read(data).original_encoding).startswith("utf")


def _read(data: bytes) -> UnicodeDammit:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])


def comparable(name: str) -> str:
    """Equal for two ways of typing one name, such as `@Zoë` and `zoë` with a combining accent."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("@")


def printable(text: str, limit: int = 2000) -> str:
    """At most `limit` characters, none of which can drive a terminal."""
    shown = _UNPRINTABLE.sub("\ufffd", text[:limit])
    return shown + " …" if len(text) > limit else shown


def plural(count: float, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def log_safe(text: str, limit: int = 200) -> str:
    """One line, in which an Actions runner will find no command."""
    return " ".join(printable(text, limit).split()).replace("##[", "## [").replace("::", ": :")
