"""Looks for secrets in files that are about to be public."""

import ast
import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.marking.showing import show_call
from autograder.model.assignment import Assignment
from autograder.model.release import FILE_NAME, Frozen
from autograder.student.tutor.bank import BANK_FILE
from autograder.text import decode

# Anything shorter could be there by chance.
_LEAST_BODY = 18
_LEAST_STATEMENT = 45
_LEAST_WORKING = 50
_LEAST_DIGITS = 10


def refuse_leaks(files: Mapping[str, Path], assignment: Assignment, frozen: Frozen) -> None:
    """`files` maps the name to report to the file to read."""
    secrets = _Secrets(assignment, frozen)
    clean: set[bytes] = set()
    for name, path in files.items():
        data = path.read_bytes()
        if data not in clean and (found := next(secrets.found_in(data, path), None)):
            raise UserError(
                f"Nothing was released: {name} would be public, and it holds {found}. "
                "Take that out, or reword it."
            )
        clean.add(data)


class _Needles:
    """Thousands of workings start in a few ways, so one search rules out many of them."""

    def __init__(self, needles: Iterable[str]) -> None:
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for needle in needles:
            self._by_start[needle[:10]].append(needle)

    def found_in(self, text: str) -> list[str]:
        likely = (needles for start, needles in self._by_start.items() if start in text)
        return [needle for needles in likely for needle in needles if needle in text]


class _Secrets:
    def __init__(self, assignment: Assignment, frozen: Frozen) -> None:
        self.code = dict(_code_fragments(assignment))
        seed = re.escape(str(frozen.seed))
        self.seed = re.compile(seed if len(seed) >= 8 else rf"(?i)\bseed\W{{1,4}}{seed}\b(?!\))")
        checks = [(exercise.name, c) for exercise in frozen.exercises for c in exercise.checks]
        hidden = [(name, case) for name, c in checks for case in c.hidden + c.hidden_ladder]
        # By chance, a small hidden case can be part of a public one, or a stub's example.
        public = (case for _, check in checks for case in check.public + check.public_ladder)
        shown = {
            data
            for case in public
            for data in (case.inputs, *case.calls, *case.outputs, *case.mistakes.values())
        }
        self.packed = {case.inputs for _, case in hidden} - shown
        self.encoded = set(map(base64.b64encode, self.packed))
        calls = (show_call(name, c) for name, case in hidden for c in case.calls if c not in shown)
        long = (_squeezed(call) for call in calls if sum(map(str.isdigit, call)) >= _LEAST_DIGITS)
        stubs = _squeezed(frozen.stubs)
        self.calls = _Needles(call for call in long if call not in stubs)
        self.keys: dict[str, set[str]] = defaultdict(set)
        workings: set[str] = set()
        for cell in (cell for pool in frozen.pools for q in pool for cell in q.cells):
            self.keys[cell.name].add(str(cell.key))
            workings.add(cell.working)
        for question in frozen.written:
            workings |= {question.model, *(each.text for each in question.rubric)}
        workings = {" ".join(working.split()) for working in workings}
        self.workings = _Needles(each for each in workings if len(each) >= _LEAST_WORKING)

    def found_in(self, data: bytes, path: Path) -> Iterator[str]:
        text, name = data.decode(errors="replace"), path.name
        if self.seed.search(text):
            yield "the seed"
        squeezed = _squeezed(text)
        # By chance, the engine can hold a short line such as `return sorted(set(rows))`.
        least = _LEAST_STATEMENT if "/checker/autograder/" in path.as_posix() else 0
        found = (
            source for code, source in self.code.items() if code in squeezed and len(code) >= least
        )
        yield from (f"code from {source}" for source in found)
        encoded = set(re.findall(rb"[A-Za-z0-9+/]{12,}=*", data))
        if encoded & self.encoded or (
            name != FILE_NAME and any(case in data for case in self.packed)
        ):
            yield "a hidden case"
        if "np.array(" in squeezed and self.calls.found_in(squeezed):
            yield "a hidden case"
        if name == BANK_FILE:
            return  # The tutor's keys belong to numbers that no sheet has.
        for cell, keys in self.keys.items():
            pattern = (
                rf'(?m)^\W*{cell}\W?\s*:\s*([^`\n]+)|"name":"{cell}"(?:(?!"name").)*"key":"(.*?)"'
            )
            is_prose = not name.endswith(".py") and (name != FILE_NAME or '"key":"' in text)
            if (
                is_prose
                and cell in text
                and any("".join(found).strip(' ",') in keys for found in re.findall(pattern, text))
            ):
                yield f"a Part B key ({cell})"
        is_text = name != FILE_NAME and not name.endswith(".png")
        if is_text and self.workings.found_in(" ".join(text.split())):
            yield "the working of a Part B question, or a model answer"


def _code_fragments(assignment: Assignment) -> Iterator[tuple[str, str]]:
    """Of the right solutions and the mistakes; but not the code that students are given."""
    given = {fragment for fragment, _ in _fragments(assignment.stubs.source)}
    for path in assignment.secret_folder.rglob("[!.]*.py"):
        source = decode(path.read_bytes())
        if path.stem == "solution" or path.parent.name == "styles" or "@mistake" in source:
            where = path.relative_to(assignment.root).as_posix()
            found = _fragments(source)
            yield from ((each, f"{where} ({name})") for each, name in found if each not in given)


def _fragments(source: str) -> Iterator[tuple[str, str]]:
    """The body and the long statements of each function or method, with its name."""
    lines, top = source.split("\n"), ast.parse(source).body
    methods = [part for node in top if isinstance(node, ast.ClassDef) for part in node.body]
    for function in (node for node in (*top, *methods) if isinstance(node, ast.FunctionDef)):
        if any(re.match(r"values\(.*given=", ast.unparse(d)) for d in function.decorator_list):
            continue  # Students are shown how their code is used.
        body = function.body[1:] if ast.get_docstring(function) else function.body
        parts = [_squeezed("".join(lines[s.lineno - 1 : s.end_lineno])) for s in body]
        if len("".join(parts)) >= _LEAST_BODY:
            yield "".join(parts), function.name
        yield from ((part, function.name) for part in parts if len(part) >= _LEAST_STATEMENT)


def _squeezed(text: str) -> str:
    """Without the spacing and quoting that a formatter, a comment or JSON would change."""
    return text.replace("\\n", "").translate(_NOISE)


_NOISE = dict.fromkeys(map(ord, " \t\r\n\\\"',#>"))
