"""Runs the reference for one check. Every value is carried whole, or the check is refused."""

import ast
import inspect
import re
import textwrap
import traceback
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Number
from typing import Any, NoReturn

import numpy as np

from autograder.definitions.checks import Check
from autograder.definitions.inputs import Arguments, Draw
from autograder.errors import UserError
from autograder.marking.showing import show_call
from autograder.model.assignment import Assignment
from autograder.sandbox.limits import within_reason
from autograder.sandbox.messages import MAX_VALUE_BYTES
from autograder.sandbox.uses import USE_FILE, invoke, use_in
from autograder.sandbox.values import Other, Use, pack, parts_of, unpack, unpack_call
from autograder.text import printable

_PLAIN = "numbers, text, True and False, None, arrays, and lists, tuples, sets and dicts of these"
_AS_THEY_ARE = (
    type(None),
    bool,
    int,
    float,
    str,
    list,
    tuple,
    set,
    frozenset,
    dict,
    np.ndarray,
    Use,
)
_ANNOTATED = {"np.ndarray": np.ndarray, "list": list, "dict": dict, "set": set, "str": str}


@dataclass(frozen=True)
class Reference:
    assignment: Assignment
    check: Check
    _calls: dict[bytes, dict[bytes, bytes]] = field(default_factory=dict)

    def draw(self, draw: Draw) -> Arguments:
        arguments = self.check.inputs(draw)
        if not isinstance(arguments, tuple):
            raise self.fault(
                "draws something that is not a tuple. Return a tuple of the arguments, with a "
                "comma after a single one: `return (x,)`."
            )
        return (*arguments, *self._use)

    def again(self, inputs: bytes) -> bytes:
        """Released inputs, for the check as it is now written."""
        arguments = unpack_call(inputs)
        return pack((*arguments[: -1 if use_in(arguments) else None], *self._use))

    def calls(self, inputs: bytes) -> dict[bytes, bytes]:
        """Each call that the check makes on these inputs, with the reference's output."""
        if inputs not in self._calls:
            self._calls[inputs] = (
                self._of_a_property(inputs) if self.check.test else {inputs: self._output(inputs)}
            )
        return self._calls[inputs]

    def packed(self, value: object, verb: str, is_result: bool = False) -> bytes:
        data = pack(value)
        parts = parts_of(unpack(data) if is_result else unpack_call(data))
        lost = [repr(part) for part in parts if isinstance(part, Other)]
        for part in [] if lost else parts_of(value):
            if not _is_carried(part, is_result):
                lost.append(f"an object of type {type(part).__name__}")
        if lost:
            raise self.fault(f"{verb} {lost[0]}, which cannot be carried whole. Use {_PLAIN}.")
        if len(data) > MAX_VALUE_BYTES:
            raise self.fault(f"{verb} over {MAX_VALUE_BYTES:,} bytes. Draw smaller inputs.")
        return data

    def refuse_a_misfit(self, inputs: bytes, is_released: bool) -> None:
        function, arguments = self.assignment.solution[self.check.exercise], unpack_call(inputs)
        if own := self.check.test or self.check.use:
            function, arguments = partial(own, function), arguments[: -1 if self._use else None]
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError as error:
            advice = (
                "Rename it to draw new ones." if is_released else "Return one for each parameter."
            )
            raise self.fault(f"has inputs that do not fit: {error}. {advice}") from error

    def fault(self, problem: str) -> UserError:
        name = self.check.name
        return UserError(f"{self.assignment.place_of(name)}: the check {name} {problem}")

    @cached_property
    def _use(self) -> tuple[Use, ...]:
        if not self.check.use:
            return ()
        (function,) = ast.parse(textwrap.dedent(inspect.getsource(self.check.use))).body
        assert isinstance(function, ast.FunctionDef)
        function.decorator_list = []
        function.body = function.body[bool(ast.get_docstring(function)) :] or [ast.Pass()]
        return (Use(ast.unparse(function)),)

    def _output(self, call: bytes) -> bytes:
        arguments = unpack_call(call)
        self._refuse_other_types(arguments)
        try:
            with within_reason():
                result = invoke(self.assignment.solution[self.check.exercise], arguments)
        except Exception as error:
            self._explain(error, call)
        return self.packed(result, "makes the reference return", is_result=True)

    def _of_a_property(self, inputs: bytes) -> dict[bytes, bytes]:
        assert self.check.test
        calls: dict[bytes, bytes] = {}

        def reference(*arguments: Any, **keywords: Any) -> Any:
            if keywords:
                raise self.fault(
                    f"passes {min(keywords)} by name. Pass every argument by position."
                )
            call = self.packed(arguments, "passes")
            calls[call] = self._output(call)
            return unpack(calls[call])

        try:
            outcome = self.check.test(reference, *unpack_call(inputs))
        except AssertionError as failure:
            last = printable(show_call(self.check.exercise, next(reversed(calls), inputs)), 300)
            raise self.fault(f"is failed by the reference, on {last}: {failure}") from failure
        if isinstance(outcome, bool | np.bool_):
            raise self.fault(
                'returns True or False, which is ignored. Write `require(..., "Why not.")`.'
            )
        if not calls:
            raise self.fault(f"never calls {self.check.exercise}. Use its first parameter.")
        return calls

    def _refuse_other_types(self, arguments: Arguments) -> None:
        """Students write for what the stub promises, and a list has no `.mean()`."""
        for (name, promised), value in zip(self._promised, arguments, strict=False):
            if promised and type(value) in _ANNOTATED.values() and type(value) is not promised:
                raise self.fault(
                    f"gives `{name}` a {type(value).__name__}, but the stub promises a "
                    f"{promised.__name__}. Convert it, as with `np.array(...)` or `.tolist()`."
                )

    @cached_property
    def _promised(self) -> list[tuple[str, type | None]]:
        stub = self.assignment.stubs.definitions[self.check.exercise]
        if self._use or not isinstance(stub, ast.FunctionDef):
            return []
        written = (
            re.fullmatch(r"(\w+)(?:: ([\w.]+)(\[.*\])?|.*)", ast.unparse(each))
            for each in stub.args.args
        )
        return [(each[1], _ANNOTATED.get(each[2])) for each in written if each]

    def _explain(self, error: Exception, call: bytes) -> NoReturn:
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        if files[-1] == USE_FILE and isinstance(error, NameError):
            raise self.fault(
                f"runs beside the student's code, where {error}. It can use only its parameters, "
                "`np`, and what it imports or defines inside itself."
            ) from error
        shown = printable(show_call(self.check.exercise, call), 600)
        if str(self.assignment.solution_file) not in files:
            raise self.fault(f"stops with {type(error).__name__}: {error}, on:\n{shown}") from error
        error.add_note(f"The check {self.check.name} gave the reference this call:\n{shown}")
        raise error


def _is_carried(part: object, is_result: bool) -> bool:
    """An argument keeps its type. A result keeps its value, as a Counter does but no Fraction."""
    if isinstance(part, np.integer | np.floating | np.bool_ | np.str_):
        return True
    if is_result:
        return isinstance(part, int | float | complex) or not isinstance(part, Number)
    is_of_objects = isinstance(part, np.ndarray) and part.dtype.kind not in "fiubU"
    return type(part) in _AS_THEY_ARE and not is_of_objects
