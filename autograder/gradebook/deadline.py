"""`deadline.toml`: when work is due, and what each day after that costs."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta

from autograder.errors import UserError
from autograder.gradebook.record import Version
from autograder.model.points import Points, rounded
from autograder.text import decode, printable

_A_TIME = "a date and a time, such as 2027-03-01T23:59:00"
# Each key's type, its default if it has one, and what it should be in words.
_KEYS: dict[str, tuple[Any, object, str]] = {
    "due": (datetime, None, _A_TIME),
    "zone": (str, None, 'the name of a time zone, such as "Europe/London"'),
    "grace_minutes": (Annotated[float, Meta(ge=0, lt=1440)], 0, "a number from 0 to 1439"),
    "penalties": (
        Annotated[list[Annotated[float, Meta(ge=0, le=100)]], Meta(max_length=366)],
        [],
        "a list with the per cent in all for each day, from 0 to 100, such as [10, 25]",
    ),
    "of": (Literal["possible", "earned"], "possible", '"possible" or "earned"'),
    "extensions": (dict[str, Any], {}, "a table, with a line for each student or group"),
}


@dataclass(frozen=True)
class Deadline:
    """Each due time is by the zone's clock, with no offset, so that adding a day keeps its hour."""

    path: Path
    due: datetime
    zone: ZoneInfo
    grace: timedelta
    penalties: tuple[float, ...]
    of: str
    extensions: dict[str, datetime]

    def moment(self, time: str) -> datetime:
        found = datetime.fromisoformat(time)
        return found.astimezone(self.zone) if found.tzinfo else found.replace(tzinfo=self.zone)

    def end_of_day(self, due: datetime, day: int) -> datetime:
        return (due + timedelta(day)).replace(tzinfo=self.zone).astimezone(UTC) + self.grace

    def days_late(self, time: str, due: datetime) -> int:
        moment = self.moment(time).astimezone(UTC)
        least = max((moment - self.end_of_day(due, 0)).days, 0)
        return next(day for day in count(least) if moment <= self.end_of_day(due, day))

    def counts(self, days: int) -> bool:
        return days <= len(self.penalties)

    def closes(self, due: datetime) -> datetime:
        return self.end_of_day(due, len(self.penalties))

    def candidates(self, history: Sequence[Version], due: datetime) -> list[Version]:
        """The latest version that counts, or else the very last; then the last one on time."""
        days = [(version, self.days_late(version.time, due)) for version in history]
        counted = [version for version, late in days if self.counts(late)] or history
        on_time = [version for version, late in days if not late]
        return list(dict.fromkeys([*counted[-1:], *on_time[-1:]]))

    def penalty(self, days: int, earned: Points, possible: Points) -> Points:
        if not self.counts(days):
            return earned
        share = Decimal(str((0, *self.penalties)[days])) / 100
        base = possible if self.of == "possible" else earned
        return min(rounded(share * Decimal(str(base))), earned)


def read_deadline(path: Path) -> Deadline:
    given = _read_toml(path)

    def value(key: str, found: object, kind: Any, wanted: str) -> Any:
        try:
            return msgspec.convert(found, kind)
        except msgspec.ValidationError:
            problem = "is missing. It " if found is None else ""
            raise UserError(f"{path}: `{printable(key)}` {problem}should be {wanted}.") from None

    def time(key: str, found: object) -> datetime:
        moment: datetime = value(key, found, datetime, _A_TIME)
        if not 1970 < moment.year < 9998:
            raise UserError(f"{path}: `{printable(key)}` is in the year {moment.year}.")
        return (moment.astimezone(zone) if moment.tzinfo else moment).replace(tzinfo=None)

    if unknown := sorted(given.keys() - _KEYS.keys()):
        raise UserError(f"{path}: `{printable(unknown[0])}` is not one of {', '.join(_KEYS)}.")
    read = {
        key: value(key, given.get(key, default), kind, wanted)
        for key, (kind, default, wanted) in _KEYS.items()
    }
    try:
        zone = ZoneInfo(read["zone"])
    except (LookupError, ValueError, OSError):
        raise UserError(f"{path}: `zone` should be {_KEYS['zone'][2]}.") from None
    if read["penalties"] != sorted(read["penalties"]):
        raise UserError(f"{path}: `penalties` gives each day's per cent in all, so it cannot fall.")
    due, extensions = time("due", read["due"]), {}
    for name, found in _flattened(read["extensions"]).items():
        if name in _KEYS:
            raise UserError(f"{path}: `{name}` belongs above [extensions].")
        extensions[name] = time(f"extensions.{name}", found)
        if extensions[name] < due:
            raise UserError(f"{path}: `extensions.{printable(name)}` is earlier than `due`.")
    grace = timedelta(minutes=read["grace_minutes"])
    return Deadline(path, due, zone, grace, tuple(read["penalties"]), read["of"], extensions)


def _read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(f"There is no file called {path}.")
    text = decode(path.read_bytes())
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at, lines = re.search(r"at line (\d+)", str(error)), text.rstrip().split("\n")
        line = printable(lines[min(int(at[1]), len(lines)) - 1 if at else -1], 100)
        raise UserError(f"{path}: `{line}` cannot be read. {error}.") from None


def _flattened(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `ann.lee = …` as a table called `ann`."""
    flat: dict[str, Any] = {}
    for key, found in table.items():
        inner = _flattened(found) if isinstance(found, dict) else {"": found}
        flat |= {f"{key}.{name}".rstrip("."): each for name, each in inner.items()}
    return flat
