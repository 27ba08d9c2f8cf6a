"""Work that may be somebody else's. A likely owner is suggested, and never applied."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from autograder.definitions.typeset import listed
from autograder.gradebook.decided import Decided
from autograder.gradebook.decisions import EVERYONE
from autograder.gradebook.members import ClassList, Member, claims
from autograder.model.findings import ANONYMOUS, FILES, FOLDER, PART_B, Finding, Kind
from autograder.text import comparable

_COPY = re.compile(r"(.+?)(?:[-_ ]+\(?(?:\d{1,2}|copy)\)?)+")  # `ann-1`, `ann (2)`


def ownership_findings(
    people: ClassList, decided: Mapping[Member, Decided]
) -> dict[Member, list[Finding]]:
    findings: dict[Member, list[Finding]] = defaultdict(list)
    alike, strays = _by_likeness(people), []
    claimed = {row.path for row in claims(chain(*(m.works for m in people.members)), people.roster)}
    for member in (each for each in people.members if not decided[each].settles(FOLDER)):
        problem = _why_unmatched(member, people)
        if not member.works:
            findings[member] += [Finding(Kind.UNKNOWN, problem, FOLDER)] if problem else []
            continue
        row = member.works[0]
        if likely := _likely_owner(member, people, alike, is_unmatched=bool(problem)):
            data = {"student": likely.student, "choice": row.path}
            if row.path in claimed:
                data = {"student": EVERYONE, "item": ANONYMOUS}
            cause = problem or f"{row.path} does not hold its own id"
            details = f"{cause}. It may be the work of {likely.student}"
            findings[member].append(Finding(Kind.UNKNOWN, details, FOLDER, holds=True, data=data))
            kind = Kind.TWO_SUBMISSIONS if likely.works else Kind.MISSING
            details = f"{row.path} may be their work"
            findings[likely].append(Finding(kind, details, FOLDER, holds=True, data=data))
        elif problem:
            details = problem + _prefix_advice(row.name, people)
            findings[member].append(Finding(Kind.UNKNOWN, details, FOLDER, holds=True))
        strays += [row.path] if problem else []
    for member in [each for each in people.members if not findings[each]]:
        for each, finding in _classmates_named(member, people):
            findings[each].append(finding)
    shown = ", ".join(strays[:3]) + (f" and {len(strays) - 3} more" if strays[3:] else "")
    for member in people.members if strays else ():
        if not member.works and not findings[member]:
            details = f"no work was found, but the work in {shown} matches nobody"
            findings[member].append(Finding(Kind.MISSING, details, FOLDER, holds=True))
    return findings


def _classmates_named(member: Member, people: ClassList) -> Iterator[tuple[Member, Finding]]:
    """A classmate's id in an answer file may mean that their work was put in the wrong folder."""
    for row in member.works:
        named = dict.fromkeys(row.other_ids, FILES) | {row.typed_id: PART_B}
        for typed, item in named.items():
            classmate = people.find(typed)
            if not classmate or member.works_with(classmate):
                continue
            details = f"{row.path} holds answers with the id {typed}"
            if item == FILES:  # In the answers that count, the id is checked with the sheet.
                yield member, Finding(Kind.HELD, details, FILES, holds=True)
            if not classmate.works:
                yield classmate, Finding(Kind.MISSING, details, FOLDER, holds=True)


def _why_unmatched(member: Member, people: ClassList) -> str:
    if member.person or not member.rows:
        return ""
    row = member.rows[0]
    if member.groups:
        return f"{member.student} is not on the roster" if people.roster.path else ""
    if holders := people.roster.holders.get(comparable(row.name)):
        return f"{row.name} is on lines {listed(p.line for p in holders[:5])} of the roster"
    if comparable(row.name) in map(comparable, people.roster.headings):
        return (
            f"{row.name} is in the roster's first row, which is taken for its header. Add a header"
        )
    if people.roster.path:
        return f"{row.name} is not on the roster"
    is_named = comparable(row.name) == comparable(row.typed_id)
    return f"{row.path} is not a student's folder" if row.is_loose and not is_named else ""


def _likely_owner(
    member: Member, people: ClassList, alike: dict[str, set[Member]], is_unmatched: bool
) -> Member | None:
    """With no roster, any folder's name is a person, so it takes more to doubt one."""
    row = member.works[0]
    typed = people.find(row.typed_id) if row.typed_id else None
    if member.person or member.groups or (typed is member and not is_unmatched):
        return None
    if typed and typed is not member and (is_unmatched or not typed.works):
        return typed
    copy = _COPY.fullmatch(row.name)
    found = set(alike.get(_likeness(copy[1]), ())) if copy else set()
    found |= alike.get(_likeness(row.name), set()) if is_unmatched else set()
    found -= {member}
    return found.pop() if len(found) == 1 else None


def _by_likeness(people: ClassList) -> dict[str, set[Member]]:
    alike: dict[str, set[Member]] = defaultdict(set)
    is_needed = any(member.works and not member.person for member in people.members)
    values = people.roster.holders if people.roster.path else [m.student for m in people.members]
    for value in values if is_needed else ():
        if (member := people.find(value)) and (member.person or not people.roster.path):
            alike[_likeness(value)].add(member)
    return alike


def _likeness(name: str) -> str:
    """Equal for near misses: `00417` and `417`, or `Zoë_Li` and `zoe.li`."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
    return re.sub(r"(?<!\d)0+(?=\d)", "", letters) or name


def _prefix_advice(name: str, people: ClassList) -> str:
    for at, character in enumerate(name):
        if character == "-" and people.roster.find(name[at + 1 :]):
            return f". If folders are named {name[:at]}-LOGIN, give --prefix {name[:at]}"
    return ""
