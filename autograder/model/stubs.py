"""The file that students fill in: its stubs, and any code that they are given."""

import ast
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Stubs:
    """This reads an author's file, and never a student's."""

    source: str

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {node.name: node for node in self.tree.body if isinstance(node, Definition)}

    def text_of(self, node: ast.stmt) -> str:
        return "\n".join(self.source.split("\n")[first_line(node) - 1 : node.end_lineno])

    def given(self, exercises: Container[str]) -> list[ast.stmt]:
        """Its imports, constants and finished helpers."""
        body = self.tree.body[1:] if ast.get_docstring(self.tree) else self.tree.body
        return [node for node in body if getattr(node, "name", "") not in exercises]

    def without(self, exercises: Container[str]) -> str:
        """All but these and its docstring, with its comments."""
        lines = dict(enumerate(self.source.split("\n"), 1))
        given = self.given(exercises)
        for node in (node for node in self.tree.body if node not in given):
            for number in range(first_line(node), (node.end_lineno or 0) + 1):
                lines.pop(number, None)
        return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines.values())).strip()

    def has_working_code(self, exercises: Container[str]) -> bool:
        """More than imports, docstrings and placeholders."""
        idle = ast.Import | ast.ImportFrom | ast.Raise | ast.Pass | ast.Expr | Definition
        is_given = any(name not in exercises for name in self.definitions)
        lines = (node for node in ast.walk(self.tree) if isinstance(node, ast.stmt))
        return is_given or not all(isinstance(line, idle) for line in lines)


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def placeholders(node: ast.AST) -> list[ast.Raise]:
    raises = (each for each in ast.walk(node) if isinstance(each, ast.Raise))
    return [each for each in raises if "NotImplementedError" in ast.dump(each)]
