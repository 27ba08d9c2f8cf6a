"""What a student is asking for, when a line is not an answer. Nothing here affects a mark."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from autograder.definitions.topics import Topic

Request = Literal["quit", "help", "summary", "topic", "term", "why", "show", "stuck", "hint"]
# For each request: the whole lines that always mean it, and then words that suggest it.
_PATTERNS: dict[Request, tuple[str, str]] = {
    "quit": (r"q|quit|exit|stop", r"quit|goodbye"),
    "help": (r"help", r"commands"),
    "summary": (r"summary", r"summary|how am i doing"),
    "topic": (
        r"topics? ?.{0,60}",
        r"topics?|(can|could|shall) (we|i) (do|try|practi[sc]e)|lets do",
    ),
    "term": (r"(what is|what are|whats|what does|define) .{1,60}", r"difference|explain|meaning"),
    "why": (r"why", r"why"),
    "show": (r"show|skip|pass", r"show|tell me|give up"),
    "stuck": (r"(i )?(do not|dont) know|no idea|idk|", r"(do not|dont) \w+|no clue|not sure|dunno"),
    "hint": (r"h|hint", r"hint|clue|help|how|lost|stuck|confused|do i|should i|formula"),
}
_OPENS_A_QUESTION = re.compile(r"(why|how|what|whats|can|could|help|explain)\b")


def request_in(typed: str, is_readable: bool) -> Request | None:
    """A line that can be read as an answer is one, unless it is a command or a question."""
    words = _plain(typed)
    for request, (whole, _) in _PATTERNS.items():
        if re.fullmatch(whole, words):
            return request
    if is_readable:
        return None
    return next(
        (r for r, (_, part) in _PATTERNS.items() if re.search(rf"\b({part})\b", words)), None
    )


def is_a_question(typed: str) -> bool:
    return bool(_OPENS_A_QUESTION.match(_plain(typed)))


def terms_in(typed: str, terms: Iterable[str]) -> list[str]:
    """Those that it names. Or else those that hold its last word, such as `error`."""
    words, known = (
        _plain(typed).removesuffix(" mean") if " does " in typed else _plain(typed),
        list(terms),
    )
    named = [term for term in known if re.search(rf"\b{re.escape(term)}s?\b", words)]
    longest = [
        term for term in named if not any(term != other and term in other for other in named)
    ]
    last = words.rpartition(" ")[2].removesuffix("s")
    return longest or [term for term in known if last in term.split()]


def topic_in(typed: str, topics: Sequence[Topic]) -> Topic | None:
    """By its number, or by the title that has most of its words."""
    words = _plain(typed)
    if number := re.fullmatch(r"topic ?(\d{1,3})", words):
        return dict(enumerate(topics, 1)).get(int(number[1]))
    stems = _stems(words)
    best = max(topics, key=lambda topic: len(stems & _stems(topic.title)))
    return best if stems & _stems(best.title) else None


def _stems(text: str) -> set[str]:
    return set(re.findall(r"\b[a-z]{4}", text.casefold()))


def _plain(typed: str) -> str:
    return " ".join(re.sub(r"['’]|[?!.]+$|,? ?please\b", "", typed.casefold()).split())
