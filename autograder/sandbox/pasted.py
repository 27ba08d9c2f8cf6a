"""Text that Python refuses: what pasting and Jupyter did to it, and where its lines begin."""

import os
import re
from collections.abc import Iterator

_ODD_SPACES = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\ufeff", "")
)
_TOKEN = re.compile(
    r"""(?P<start>^(?=[ \t]*[^\s\#])) | \#.* | (?P<triple>"{3}|'{3})
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | (?P<open>[(\[{]) | (?P<close>[)\]}])""",
    re.VERBOSE | re.MULTILINE,
)
_NEVER_IN_BRACKETS = re.compile(r"(def|class|import|from) ")
_DEFINITION = re.compile(r"\n[ \t]*(def|class) \w+ *[(:]")
_DOCSTRING_FOLLOWS = re.compile(r"\)[^\n]*:[ \t]*\n\s*[rR]?\Z")
_MORE_TEXT = re.compile(r" *\w")
_MAGIC = re.compile(
    r"(\s*)(?:(\w+ *= *)?%time +(.*)|%run +(\w+)\.py|(?:\w+ *= *)?[%!?].*|[\w.]+\?+)"
)


def tidied(lines: list[str]) -> list[str]:
    """Without odd spaces, `>>>` prompts, or an indent that every line shares."""
    lines = [line.translate(_ODD_SPACES) for line in lines]
    starts = line_starts(lines)
    if starts and lines[min(starts)].lstrip().startswith(">>>"):
        lines = [re.sub(r"^ *(>>>|\.\.\.)( |$)", "", line) for line in lines]
        starts = line_starts(lines)
    outside = [lines[at] for at, depth in starts.items() if not depth]
    indents = [line.removesuffix(line.lstrip()) for line in outside]
    shared = os.path.commonprefix(indents)  # noqa: RUF071
    return [line.removeprefix(shared) for line in lines]


def without_magic(line: str) -> str:
    """The Python in one of Jupyter's commands: `%time x = 1` gives `x = 1`, and `!ls` none."""
    magic = _MAGIC.fullmatch(line.rstrip()) if len(line) < 2000 else None
    if not magic:
        return line
    indent, target, timed, module = magic.groups("")
    return indent + (f"from {module} import *" if module else target + timed or "pass")


def line_starts(lines: list[str]) -> dict[int, int]:
    """Each line of code that begins outside a string, with the number of brackets open there."""
    text = "\n".join(lines)
    starts: dict[int, int] = {}
    depth = line = counted = 0
    for token in _tokens(text):
        if token.lastgroup == "open":
            depth += 1
        elif token.lastgroup == "close":
            depth = max(depth - 1, 0)
        elif token.lastgroup == "start" and text[token.start() - 2 : token.start()] != "\\\n":
            line += text.count("\n", counted, token.start())
            counted = token.start()
            depth = 0 if _NEVER_IN_BRACKETS.match(lines[line]) else depth
            starts[line] = depth
    return starts


def _tokens(text: str) -> Iterator[re.Match[str]]:
    """Everything that is outside triple quotes."""
    tokens = _TOKEN.finditer(text)
    while token := next(tokens, None):
        if token.lastgroup != "triple":
            yield token
        elif end := _end_of_string(text, token):
            tokens = _TOKEN.finditer(text, end)


def _end_of_string(text: str, opening: re.Match[str]) -> int | None:
    """None if it was left open, so that Python would close it where a later string begins."""
    quotes, start = opening[0], opening.end()
    end = text.find(quotes, start)
    if end < 0:
        return None
    inside = text[start:end]
    if _DEFINITION.search(inside):
        # Quotes round an old attempt start at the margin, end their line, and come in pairs.
        is_indented = opening.start() > 0 and text[opening.start() - 1] != "\n"
        reopens = _DOCSTRING_FOLLOWS.search(inside) or _MORE_TEXT.match(text, end + len(quotes))
        lacks_a_partner = text.count(quotes, start) % 2 == 0
        if (is_indented and reopens) or (lacks_a_partner and (is_indented or reopens)):
            return None
    return end + len(quotes)
