"""Finds a choice in a sentence: by its word or letter, or by the text of its option."""

import re
from collections.abc import Mapping
from functools import lru_cache

from autograder.answers import spelling, words
from autograder.answers.exact import Unreadable
from autograder.answers.prose import Span

_TOKEN = r"\d+\.\d+|\w+|[^\w ,;:.()-]|(?<!\w)-(?!\w)|-(?=\d)"
_AFTER_A_NAME = (
    words.COPULA, words.REASON, words.SEQUEL, words.PREPOSITION, words.ALTERNATIVE, words.DENIAL,
    re.compile(r"(and|only|vs|has|wins|\w+ould|will|must|seems|looks)\b"),
)  # fmt: skip


@lru_cache(maxsize=256)
def spellings(options: tuple[str, ...]) -> dict[str, str]:
    """The option that each plain word stands for."""
    found = {spelling.plain(option).strip("()[]{}*.! "): option for option in options}
    return dict.fromkeys(("tied", "draw"), found["tie"]) | found if "tie" in found else found


def find(text: str, options: tuple[str, ...]) -> list[Span]:
    names = "|".join(map(re.escape, sorted(spellings(options), key=len, reverse=True)))
    found = re.finditer(rf"(?<!\w)(?<!\b\w\.)({names})(?!\w|\.\w\b)", text)
    return [each.span(1) for each in found if not _is_article(text, each.start(1))]


def with_letters(typed: str, texts: Mapping[str, str]) -> str:
    """Plain text, in which each option that is quoted whole has become its letter."""
    # In "it predicts A", a capital that the options use as a name is not the letter of one.
    names = {name for text in texts.values() for name in re.findall(r"(?<=\w )[A-Z]\b", text)}
    plain = _without_names(typed, names)
    said = {letter: _tokens(_without_names(text, names)) for letter, text in texts.items()}
    for letter in sorted(said, key=lambda letter: -len(said[letter])):
        quote = r"(?:[ ,;:.()]|(?<=[a-z])-(?=[a-z]))*".join(map(re.escape, said[letter]))
        # A short text, such as `4`, is quoted only where it stands alone.
        if len(said[letter]) < 4:
            quote = rf"(?:^|(?<=[(:])|(?<=[-,.:)] )|(?<=^\w )|(?<=\bis )){quote}(?=[,)]|$| \()"
        if said[letter]:
            plain = re.sub(rf"(?<!\w){quote}(?!\w)", f", {letter} ,", plain)
    return _without_part_quotes(re.sub(r"\ba (?=(tie|draw)\b)", "", plain), said)


def _without_names(typed: str, names: set[str]) -> str:
    for name in names:
        typed = re.sub(rf"(?<=\w )(?<![Oo]ption )(?<!\bis ){name}\b", "that", typed)
    return spelling.plain(typed.replace("~", "¬"))


def _tokens(text: str) -> list[str]:
    return re.findall(_TOKEN, text)


def _without_part_quotes(plain: str, said: Mapping[str, list[str]]) -> str:
    """The start of an option may stand beside its letter. Words that only another has may not."""
    chosen = {plain[start:end] for start, end in find(plain, tuple(said))} if said else set()
    for phrase in re.split(r"[,;:.()]| - ", plain) if len(chosen) == 1 else ():
        part = f" {' '.join(_tokens(phrase))} "
        having = {letter for letter, tokens in said.items() if part in f" {' '.join(tokens)} "}
        if not having or part.strip() in chosen:
            continue
        if f" {' '.join(said[min(chosen)])} ".startswith(part) and not find(phrase, tuple(said)):
            plain = plain.replace(phrase, " ")
        elif not having & chosen:
            raise Unreadable(
                f"The letter is {min(chosen)}, but the words are from option {min(having)}. "
                "Write only the letter that you choose."
            )
    return plain


def _is_article(text: str, at: int) -> bool:
    follows = re.compile(r"a (?=[^\W\d])").match(text, at)
    return bool(follows and not any(kind.match(text, follows.end()) for kind in _AFTER_A_NAME))
