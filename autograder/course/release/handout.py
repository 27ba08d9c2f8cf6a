"""The lesson and the stubs as students get them: without what the settings leave out."""

import ast
import re
import textwrap

from autograder.definitions.figures import Picture
from autograder.definitions.typeset import listed
from autograder.model.assignment import Assignment
from autograder.model.stubs import Stubs, first_line
from autograder.sandbox.libraries import in_words
from autograder.student.figures.page import PAGE_FILE

ASKS = re.compile(r"\bWrite (`[^.]*)\.")
_FOR = re.compile(r"<!-- *for:(.*?)-->\n*", re.DOTALL)


def lesson(assignment: Assignment) -> str:
    """The handout without its title, and with each figure's description as its alt text."""
    text, left_out = assignment.handout(), set(assignment.settings.leave_out)
    for picture in assignment.declared(Picture):
        link = link_to(picture)
        text = text.replace(f"![]{link}", f"![{picture.description}]{link}")
    sections = re.split(r"(?m)^(?=## )", re.sub(r"\A# .*", "## The idea", text))
    kept = "".join(each for each in sections if not _is_only_for(each, left_out))
    text = ASKS.sub(lambda sentence: _asked(sentence, assignment), _FOR.sub("", kept))
    return re.sub(r"\n{4,}", "\n\n", text)


def link_to(picture: Picture) -> str:
    return f"({PAGE_FILE}#{picture.name})" if picture.moves else f"(figures/{picture.name}.png)"


def figures_in(lesson: str, assignment: Assignment) -> list[str]:
    return [each.name for each in assignment.declared(Picture) if link_to(each) in lesson]


def names_in_comments(text: str) -> list[str]:
    """`<!-- for: a, b -->` in a section says that only those functions and questions need it."""
    return re.findall(r"\w+", " ".join(_FOR.findall(text)))


def _is_only_for(section: str, left_out: set[str]) -> bool:
    names = names_in_comments(section)
    return bool(names) and left_out.issuperset(names)


def _asked(sentence: re.Match[str], assignment: Assignment) -> str:
    names = [n for n in re.findall(r"`(\w+)", sentence[1]) if n in assignment.every_exercise]
    kept = [f"`{name}`" for name in names if name not in assignment.settings.leave_out]
    if len(kept) == len(names):
        return sentence[0]
    return f"Write {listed(kept)}." if kept else ""


def stubs(assignment: Assignment) -> str:
    if not assignment.exercises():
        return ""
    whole, left_out = assignment.stubs, not_asked(assignment)
    lines: list[str | None] = list(whole.source.split("\n"))
    for name in left_out:
        node = whole.definitions[name]
        start, end = first_line(node) - 1, node.end_lineno or 0
        while end < len(lines) and lines[end] == "":
            end += 1
        lines[start:end] = [None] * (end - start)
    notes = [f"# You may import {in_words(assignment.settings.libraries)}, but nothing else."]
    if needed := [name for name in left_out if name in _relied_on(assignment)]:
        notes += [
            "#",
            "# These are not marked here. To call one, first copy it from your earlier work.",
        ]
        notes += [line for name in needed for line in _described(whole, name)]
    after = (whole.tree.body[0].end_lineno or 0) if ast.get_docstring(whole.tree) else 0
    lines[after:after] = ["", *notes] if after else [*notes, ""]
    return "\n".join(line for line in lines if line is not None).rstrip("\n") + "\n"


def not_asked(assignment: Assignment) -> tuple[str, ...]:
    return tuple(name for name in assignment.every_exercise if name not in assignment.exercises())


def _relied_on(assignment: Assignment) -> set[str]:
    """What the remaining stubs mention, and what their references call."""
    right, found = Stubs(assignment.reference()).definitions, set[str]()
    for name in assignment.exercises():
        found.update(
            re.findall(r"`(\w+)", assignment.stubs.text_of(assignment.stubs.definitions[name]))
        )
        nodes = ast.walk(right[name]) if name in right else ()
        found.update(node.id for node in nodes if isinstance(node, ast.Name))
    return found


def _described(whole: Stubs, name: str) -> list[str]:
    node = whole.definitions[name]
    given = (
        ", ".join(each.arg for each in node.args.args) if isinstance(node, ast.FunctionDef) else ""
    )
    words = " ".join((ast.get_docstring(node) or "").partition(">>>")[0].split())
    return textwrap.wrap(
        f"{name}({given}): {words}", 96, initial_indent="# - ", subsequent_indent="#   "
    )
