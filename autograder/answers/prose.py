"""Finds the answer in a sentence. It is read when one is asserted, and all that restates it agrees.

The text is cut into clauses, and into asides: reasons, and brackets after an answer. Every answer
in a clause is asserted. An aside may speak of other things, but it may not offer another answer.
Each word of a clause must be known or in the question, and so must the word that opens an aside.
A reason is free text.
"""

import re
from collections.abc import Iterator
from typing import Protocol

from autograder.answers import words
from autograder.answers.exact import Unreadable
from autograder.answers.spelling import FUNCTIONS

Span = tuple[int, int]

_HERE = "\0"  # Stands for an answer, so that the words around it can be looked at.
_WORD = re.compile(
    rf"(?<![^\W\d])(?!(?:{FUNCTIONS}) ?[({{]|(?:sqrt|cbrt|ln|log) ?[\d.\[]|pi\b|(?<=[\d.])e[-+]?\d)"
    r"(?!(?:(?<=[\d)])|(?<=[\d)] ))x ?(?:[\d(]|sqrt))"
    r"[^\W\d]\w*(?:-[^\W\d]+|(?<=[^\W\d]{2})/[^\W\d]+)*(?:\([^()\d]*\))?"
)
_PAUSE = re.compile(
    r"[,;:?]|(?:\.|(?<![\d)])!)(?= |$)|-+>|=>|[→⇒∴]"
    r"| -+ (?=[^\W\d]{2})|(?<=[^\W\d]\))(?= \w)"  # A dash before a word; the end of `b)`.
)
_SIGN = re.compile(r"[-+*/^%<>≤≥≠±¬!]")
_RULED_OUT = re.compile(
    rf"(and )?not (\w+ )?{_HERE}\W*|{_HERE} (is|would be) {words.FAULT.pattern}"
)
_CALLED_WRONG = re.compile(
    rf"\b(is|be|seems|looks) (\w+ )?{words.FAULT.pattern}(?!.*{_HERE})|{words.FAULT.pattern} answer"
)
_OPENS_AS_ANSWER = re.compile(rf"{_HERE} ({words.PREPOSITION.pattern}|is\b)")
_CLOSED = (words.ALTERNATIVE, words.DENIAL, words.FAULT)


class NotAsserted(Unreadable):
    """A hedge, a denial, or a word that could be one."""


class Reader(Protocol):
    """What prose needs to know of a form."""

    @property
    def options(self) -> tuple[str, ...]: ...
    @property
    def question(self) -> str: ...
    def find(self, text: str) -> list[Span]: ...
    def agree(self, one: str, other: str) -> bool: ...
    def how_to_write(self) -> str: ...


def has_words(text: str) -> bool:
    return bool(_WORD.search(text))


def find_numbers(text: str) -> list[Span]:
    """Each stretch of mathematics between words."""
    edges = [0, *(edge for word in _WORD.finditer(text) for edge in word.span()), len(text)]
    found = (
        re.compile(r"[^ =](.*[^ ])?").search(text, start, end)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    return [each.span() for each in found if each and re.search(r"\d", each[0])]


def statements(text: str, form: Reader) -> list[str]:
    """The answer that plain text asserts, each time that it is stated."""
    if doubt := words.DOUBT.search(_masked(text, form)[0]):
        raise _not_asserted(doubt[0], form)
    clauses, asides = _cut(text, form)
    found: list[str] = []
    own_words: set[str] = set()
    for clause in clauses:
        around, answers = _masked(clause, form)
        if found and (not answers or _RULED_OUT.fullmatch(around)):
            asides.append((clause, False))
        else:
            found += _claimed(around.removeprefix("or ") if found else around, answers, form)
            own_words.update(_WORD.findall(around))
    if not found:
        raise Unreadable(f"No answer was found in these words. Write {form.how_to_write()}.")
    for aside, is_reason in asides:
        found += _restated(aside, is_reason, found[0], own_words, form)
    if not all(form.agree(found[0], other) for other in found[1:]):
        raise _several(form)
    return list(dict.fromkeys(found))


def refuse_unknown(said: list[str], form: Reader) -> None:
    for word in said:
        if not words.is_known(word, form.question):
            raise NotAsserted(
                f'The checker does not know the word "{word[:20]}", which could change the answer. '
                f"Write only the answer: {form.how_to_write()}."
            )


def _cut(text: str, form: Reader) -> tuple[list[str], list[tuple[str, bool]]]:
    """The clauses; and the asides, each with whether it is a reason."""
    clauses: list[str] = []
    asides = []
    for start, end in reversed(list(_brackets(text))):
        before, inside, after = text[:start], text[start + 1 : end - 1], text[end:]
        is_apart = before.endswith(" ") or form.options or has_words(inside)
        is_operand = re.search(rf"([-+*/^=,;]|{FUNCTIONS}|\b(is|are)) ?$", before)
        if is_apart and not is_operand and not re.match(r" ?[*/^+(]", after) and form.find(before):
            asides.append((inside, False))
            text = before.rstrip() + after
    for clause in _clauses(text):
        reason = words.REASON.search(clause)
        if reason and form.find(" , ".join([*clauses, clause[: reason.start()]])):
            asides.append((clause[reason.end() :].strip(), True))
            clause = clause[: reason.start()]
        clauses.append(clause.strip())
    return clauses, asides


def _brackets(text: str) -> Iterator[Span]:
    depth = start = 0
    for at, character in enumerate(text):
        if character in "([{":
            start, depth = (start if depth else at), depth + 1
        elif character in ")]}" and depth:
            depth -= 1
            if not depth:
                yield start, at + 1


def _clauses(text: str) -> Iterator[str]:
    """A pause between two numbers is part of the mathematics, as in `2, 3`."""
    inner = {at for start, end in _brackets(text) for at in range(start, end)}
    sums = find_numbers(text)
    start = 0
    for pause in re.finditer(rf"{words.SEQUEL.pattern}|{_PAUSE.pattern}|\b(?=or\b)", text):
        at, end = pause.span()
        is_inside = not text.startswith(", =", at) and any(
            re.search(r"\d", text[a:at]) and re.search(r"\d", text[end:b]) for a, b in sums
        )
        is_subject = at == end and words.COPULA.match(text, end + 1)
        if not (at in inner or is_inside or is_subject or text[:end].endswith("..")):
            yield text[start:at].strip()
            start = end
    yield text[start:].strip()


def _masked(text: str, form: Reader) -> tuple[str, list[str]]:
    spans = form.find(text)
    answers = [text[start:end] for start, end in spans]
    for start, end in reversed(spans):
        text = text[:start] + _HERE + text[end:]
    return text, answers


def _claimed(around: str, answers: list[str], form: Reader) -> list[str]:
    """The answers of one clause, unless the words around them take them back or change them."""
    # In "the error for K = 3 is 0.2", all before the verb only names what is asked for.
    if re.fullmatch(rf"the ((?! (is|are|and the) ).)* (is|are)[ =(]*{_HERE}\)?", around):
        around, answers = around.replace(_HERE, "it", len(answers) - 1), answers[-1:]
    lead, *between, tail = around.split(_HERE) if answers else (f"{around} ", "")
    near = re.split(rf"{words.COPULA.pattern}|=(?= ?[^\s=])", lead)[-1]
    if stop := (
        words.DENIAL.search(around)
        or words.ALTERNATIVE.search(around)
        or words.COMPARISON.search(f"{near} {tail}")
        or re.search(rf"{words.RELATION.pattern}(?= (\w+ )?\(?{_HERE})", around)
        or (words.FAULT if form.options else _CALLED_WRONG).search(around)
    ):
        raise _not_asserted(stop[0], form)
    refuse_unknown(words.unlisted(around), form)
    if any(not words.COPULA.fullmatch(link.strip(" =")) for link in between):
        raise _several(form)
    if form.options:
        change = _changes_a_word(lead, near, tail)
    else:
        change = _changes_a_number(near, "".join(answers), tail)
    if change:
        raise Unreadable(
            f'The "{change[0].strip()[:20]}" here could change the answer. '
            f"Write only the answer: {form.how_to_write()}."
        )
    return answers


def _changes_a_word(lead: str, near: str, tail: str) -> re.Match[str] | None:
    # "A" may be no article, as in "A beats B".
    if found := re.search(r"[/<>≠¬!]|\bleast\b", lead) or re.search(r"\ba(?= \w)", near):
        return found
    # What is said of a choice must be in its favour. In "the y split", the next word is no verb.
    said = re.sub(r"^ \w+", "", tail) if lead.endswith("the ") else tail
    if not re.match(r"\)? [^\W\d]", said) or words.PREPOSITION.match(said.lstrip(") ")):
        return None
    first = _WORD.search(words.FILLER.sub("", said))
    return None if first and words.AFFIRMATION.match(first[0]) else first


def _changes_a_number(near: str, number: str, tail: str) -> re.Match[str] | None:
    before = "" if near.rstrip().endswith("=") else near  # A label is only a name.
    return (
        words.ARITHMETIC.search(f"{before} {tail}")
        or _SIGN.search(_WORD.sub("", f"{before} {tail}"))
        # A letter beside a number may be a factor or a term, as in 3k, 2 π and n - 1.
        or re.match(r"\w\b|_| [^\W\d]\b(?! [^\W\d])", tail)
        or (None if number[-1:].isdigit() else re.match(r"\w+", tail))
        or re.search(r"\w+$", before)
        or re.search(r"\w+(?= \0[-+] )|\b\w(?= \0[-+])", f"{before}\0{number}")
        or re.search(r"\b(first|last|point|dot)(?= \0\d)", f"{before}\0{number}")
    )


def _restated(aside: str, is_reason: bool, answer: str, own: set[str], form: Reader) -> list[str]:
    """The answers in an aside that says nothing else. It may not hedge, or take the answer back."""
    around, answers = _masked(aside, form)
    others = [each for each in answers if not form.agree(answer, each)]
    if others and (stop := words.ALTERNATIVE.search(around) or words.CORRECTION.search(around)):
        raise _not_asserted(stop[0], form)
    if not answers and not is_reason and (stop := words.CONDITION.match(around)):
        raise _not_asserted(stop[0], form)
    if others and _RULED_OUT.fullmatch(around):
        return []
    if not is_reason:
        refuse_unknown(words.unlisted(around)[:1], form)
    closed = _CLOSED if form.options else (*_CLOSED, words.COMPARISON, words.ARITHMETIC, _SIGN)
    rest = around
    for kind in (*closed, words.AFFIRMATION, words.FILLER):
        rest = kind.sub(" ", rest)
    has_figures = bool(re.search(r"\d", rest))
    # Outside a reason or a tally, another option is a second choice. So is "6 with n - 1".
    is_offered = not has_figures if form.options else _OPENS_AS_ANSWER.match(around)
    if others and is_offered and not is_reason:
        raise _several(form)
    is_working = is_reason and any(re.search(r"\d.*[<>=].*\d", each) for each in others)
    if set(_WORD.findall(rest)) - own or has_figures or is_working:
        return []
    bare = around.removeprefix("or ") if answers else around
    if stop := next(filter(None, (kind.search(bare) for kind in closed)), None):
        raise _not_asserted(stop[0], form)
    return answers


def _not_asserted(word: str, form: Reader) -> NotAsserted:
    return NotAsserted(
        f'With "{word[:20]}", this does not give one definite answer. '
        f"Write only the answer that you choose: {form.how_to_write()}."
    )


def _several(form: Reader) -> Unreadable:
    return Unreadable(
        f"This looks like more than one answer. Write only one: {form.how_to_write()}."
    )
