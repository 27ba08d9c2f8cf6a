"""Rewrites Unicode, LaTeX and NumPy spellings into the few signs that the grammar knows."""

import re
import unicodedata
from functools import lru_cache

from autograder.answers.exact import Unreadable

MAX_LENGTH = 500
FUNCTIONS = "sqrt|cbrt|abs|square|pow|hypot|ratio|frac|log10|log2|log|ln|exp"

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_FRACTION_GLYPH = re.compile(rf"(?:([0-9.,]+) ?)?([¼-¾⅐-⅞]|[{_RAISED}]+[⁄/][{_LOWERED}]+)")
_RECURRING = re.compile(
    r"(?<![0-9])([0-9]*)\.([0-9]*?)"
    r"(?:\\(?:overline|bar|dot) ?(\{[0-9]+\}|[0-9])|((?:[0-9][\u0304\u0305\u0307])+))"
    r"(?![0-9]|\\[bdo])"
)
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("×·⋅∙•∗✕✖⨯", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈≃≅≒∼~", "=")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f$`\"'“”‘’", "")
    | {"π": " pi ", "√": " sqrt ", "∛": " cbrt ", "。": ".", "⟨": "(", "⟩": ")"}
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<!\S)\*\*([^\s*][^*]*)\*\*(?![\w(])", r"\1"),  # Markdown's bold.
        (r"(\\left ?[(\[] ?)?\\begin\{([pb]?matrix|array\} ?\{[lcr]+)\}", "["),
        (r"(\\\\ ?)?\\end\{([pb]?matrix|array)\}( ?\\right ?[)\]])?", "]"),
        (r"\\\\(?![a-z(\[)\]])", ";"),
        (r"&", ","),
        (r"^\s*<(.*,.*)>\s*$", r"(\1)"),
        (r"\]\[", "], ["),
        (r"\\(left|right|big+[lr]?)(?![a-z])", ""),
        (r"\\(displaystyle|q?quad)(?![a-z])|\\[()\[\],;:! ]", " "),
        (r"\\(?:text|mathrm|mathbf|operatorname)\s*\{([^{}]*)\}", r" \1 "),
        (r"\\(boxed|hat|bar|vec|tilde)(?![a-z])", ""),
        (r"\\(cdot|times|ast)(?![a-z])", "*"),
        (r"\\div(?![a-z])", "/"),
        (r"\b(approx(imately)?|roughly)\.?$", ""),
        (r"\\(approx|simeq|sim)(?![a-z])|\b(approx(imately)?\.?|about|roughly)(?![a-z])", "="),
        (r"\\neq?(?![a-z])|!=|=/=", "≠"),
        (r"\\[lc]?dots", "..."),
        (r"\\pm|\+/-", "±"),
        (r"\\[lr]?vert", "|"),
        (r"\{,\}", ","),
        (r"\\[dtc]?frac", "frac"),
        (r"frac\s*(\d)", r"frac{\1}"),
        (r"(frac\s*\{[^{}]*\})\s*(\d)", r"\1{\2}"),
        (r"(frac\s*\{(?:[^{}]|\{[^{}]*\})*\})\s*(\d)", r"\1{\2}"),
        (r"\\sqrt\s*\[\s*3\s*\]", " cbrt "),
        (r"\\sqrt\s*\[\s*2\s*\]", " sqrt "),
        (r"\\sqrt\s*\[\s*(\d+)\s*\]\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\d+)", r"(\2^(1/\1))"),
        (r"\\sqrt\s*\[(?=[^\]]*\]\s*[\w{(\\])", "sqrt^["),  # Any other index is not read.
        (r"\broot ?\(((?:[^(),]|\([^()]*\))+), ?(\d)\)", r"((\1)^(1/\2))"),
        (r"\\(?=[a-z%{}])", ""),
        (r"\b(np|numpy|math|sympy|sp|fractions)\.(?=[a-z])", ""),
        (r"\b(float(32|64)?|int(32|64)|array|matrix|decimal)\s*(?=\()", ""),
        (r",\s*dtype=\w+", ""),
        (r"(?<![a-z])\(\s*(\[[^=]*\])\s*\)", r"\1"),
        (r"\b(square root of|root)(?![a-z])", "sqrt"),
        (r"\b(fabs|absolute)\b", "abs"),
        (r"\bpower\b", "pow"),
        (r"\b(rational|fraction|divide)\b", "ratio"),
        (r"log ?_(?:\{(2|10)\}|(2|10)(?![\d.])) ?", r"log\1\2 "),
        (r"(log2|log10) +(?=[({])", r"\1"),
        (r"(log ?\([^(),]*),(2|10)\)", r"\1, \2)"),
        (r"\s*per ?cent\b", "%"),
        (r"\b(minus|negative) (?=[\d.]|sqrt)", "-"),
        (r"(?<=\d) \(((?:out )?of \d+)\)", r" \1"),
        (
            r"(?<![\w./^-])(\d+)((?: [a-z]{2,}){0,3}?) (?:out of|of|in(?= \d+\W*$))(?: the)? (\d+)"
            r"(?![\w/^]|[.,]\d)",
            r"\1/\3\2",
        ),
        (r"\bout of\b|\bover\b", "/"),
        (r"<=|\ble(q)?\b", "≤"),
        (r"(?<=[^\W\d])[\u0302\u0304\u0305]", ""),  # The bar or hat on a label, such as x̄.
        (r"\*\*", "^"),
        (r"\s+", " "),
        (r"=( ?=)+", "="),
    ]
]
_NOTE = re.compile(
    r"[ ,]?\(?(?:(?:rounded |correct )?(?:to )?(?:(?<![\d.])\d{1,2}|two|three|four) ?"
    r"(?:d\.? ?p|s\.? ?f|decimal places?|decimals|places|sig\.? figs?|significant figures)\.?"
    r"|rounded|exact(?:ly)?)\)?\.?$"
)
_COUNTING = (
    *("zero", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_IN_WORDS = re.compile(rf"^(a(?=[ -])|{'|'.join(_COUNTING)})(?:[ -]({'|'.join(_PARTS)})s?)?$")
_LABEL = re.compile(
    rf"^(?!(?:{FUNCTIONS})(?![a-z]))[^\W\d][\w{{}} ]{{0,30}}"
    r"(?:\^2|\^?[(\[][^()]{0,30}[)\]])? ?=|^\([a-z](?:, ?[a-z])+\) ?="
)


@lru_cache(maxsize=1024)
def plain(typed: str) -> str:
    """The same text in lower case and plain signs, without a last full stop or `(2 dp)`."""
    if len(typed) > MAX_LENGTH:
        raise Unreadable(f"This is too long. An answer can have up to {MAX_LENGTH} characters.")
    if re.search(r"\d[$`\"'“”‘’]+\d", typed):
        raise Unreadable("There is a sign between two digits. For a decimal, write a point: 5.83.")
    # These come before NFKC, which would turn 3² into 32 and 1½ into 11/2.
    text = _FRACTION_GLYPH.sub(_spell_fraction, typed)
    text = re.sub(f"[⁻⁺]?[{_RAISED}]+", r"^(\g<0>)", text)
    text = re.sub(f"[{_LOWERED}]+", r"_\g<0>", re.sub(f"(?<=[{_LOWERED}])(?=[0-9])", " ", text))
    text = text.replace("ᵀ", "^t")
    if any(unicodedata.category(character) == "No" for character in _without_scripts(text)):
        raise Unreadable("Please write numbers with the ordinary digits 0 to 9.")
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower()
    text = _RECURRING.sub(_spell_recurring, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return re.sub(r"(?<!\.)\.$", "", _NOTE.sub("", text.strip())).strip()


def label(typed: str) -> str:
    """Return what could be a name before the first `=`, such as `d` or `var(x)`."""
    found = _LABEL.match(plain(typed))
    return found[0].rstrip(" =") if found else ""


def sides(typed: str, has_label: bool = True) -> list[str]:
    """Each side of a chain such as `d = √8 ≈ 2.83 (2dp)`, without its label."""
    text = plain(typed).removeprefix(label(typed) if has_label else "").strip().removeprefix("=")
    if not text.strip():
        raise Unreadable("There is no answer here yet.")
    text = re.sub(r"(?<=\S) ?\( ?=([^()=]*)\)$", r"=\1", text)  # As in `√18 (about 4.24)`.
    if re.search(r"\([^()=]*=[^()]*\)", text):
        raise Unreadable("Write just the answer, with no note in brackets.")
    return [side.strip() for side in text.split("=")]


def in_digits(text: str) -> str:
    """A small number that is written alone in words, such as `two thirds`."""
    if not (found := _IN_WORDS.match(text)):
        return text
    top = 1 if found[1] == "a" else _COUNTING.index(found[1])
    return f"{top}/{_PARTS[found[2]]}" if found[2] else str(top)


def _without_scripts(text: str) -> str:
    return re.sub(f"[{_RAISED}{_LOWERED}]", "", text)


def _spell_fraction(match: re.Match[str]) -> str:
    whole, fraction = match[1], unicodedata.normalize("NFKC", match[2])
    if not whole or whole.endswith(","):
        return f"{whole or ''} ({fraction})"
    if not whole.isdigit():
        raise Unreadable("Please write this as one decimal or as one fraction.")
    return f"({whole}+{fraction})"


def _spell_recurring(match: re.Match[str]) -> str:
    whole, fixed, repeated = match[1], match[2], re.sub("[^0-9]", "", match[3] or match[4])
    top = int(whole + fixed + repeated) - int(whole + fixed or "0")
    return f"({top}/{'9' * len(repeated)}{'0' * len(fixed)})"
