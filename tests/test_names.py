"""A name means one thing across the engine."""

import ast
from collections import Counter

from tests.commands import ROOT


def test_no_public_class_is_defined_twice():
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "autograder").rglob("*.py")]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
