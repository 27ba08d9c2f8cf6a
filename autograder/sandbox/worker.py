"""The process that runs a student's code. The judge trusts nothing that it says."""

import __future__

import ast
import builtins
import functools
import os
import random
import sys
import traceback
import types
from collections import ChainMap
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, BinaryIO

import msgspec
import numpy as np
import numpy.random  # Loaded once here, not by each worker.

from autograder.sandbox.messages import (
    HEADER_BYTES,
    MAX_MESSAGE_BYTES,
    MAX_PRINTED,
    Ask,
    Calls,
    Error,
    Load,
    Loaded,
    Reply,
    Running,
    ToJudge,
    ToWorker,
    frame,
)
from autograder.sandbox.stand_ins import Unanswered, in_the_style_of, standing_in
from autograder.sandbox.statements import FILE_NAME, is_stub, statements
from autograder.sandbox.surroundings import Printed, encodable
from autograder.sandbox.values import pack, snapshot, unpack

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_decoder = msgspec.msgpack.Decoder(ToWorker)


class _Worker:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self.printed = Printed()
        sys.modules["submission"] = module = types.ModuleType("submission")
        self.names = vars(module)
        self.blank = dict(self.names)
        self.last_results: dict[str, object] = {}

    def send(self, message: ToJudge) -> None:
        self.outgoing.write(frame(message))
        self.outgoing.flush()

    def receive(self) -> Any:
        size = int.from_bytes(self.incoming.read(HEADER_BYTES), "big")
        if not size:
            os._exit(0)
        return _decoder.decode(self.incoming.read(size))

    def begin(self) -> None:
        self.printed.reset()
        sys.stdout = sys.stderr = self.printed
        random.seed(0)
        np.random.seed(0)

    def load(self, request: Load) -> None:
        self.begin()
        self.names.clear()
        self.names.update(self.blank)
        for name in request.usual_types:
            self.last_results.pop(name, None)
        lines: dict[str, int] = {}
        stubs: dict[str, int] = {}
        defined: list[ast.FunctionDef] = []
        problems = []
        for statement in _parsed(request.source):
            if isinstance(statement, SyntaxError):
                problems.append(_describe(statement))
            elif is_stub(statement) and statement.name in self.names:  # type: ignore[attr-defined]
                continue  # A leftover stub never replaces real work.
            elif statement.lineno not in request.skip_lines and (
                not request.definitions_only or isinstance(statement, _DEFINITIONS)
            ):
                before = {name: self.names.get(name) for name in request.functions}
                if isinstance(statement, ast.FunctionDef):
                    problems += self.run(statement)
                    defined.append(statement)
                else:
                    in_use = set(request.functions).union(*map(_names_called, defined))
                    problems += self.run_keeping(statement, in_use)
                for name, old in before.items():
                    if callable(self.names.get(name)) and self.names[name] is not old:
                        stubs.pop(name, None)
                        (stubs if is_stub(statement) else lines)[name] = statement.lineno
        self.send(Loaded(lines, stubs, tuple(problems[:40])))

    def run(self, statement: ast.stmt) -> list[Error]:
        self.send(Running(statement.lineno))
        try:
            exec(_compiled(statement), self.names)
        except BaseException as error:
            problem = _describe(error)
            if problem.stopped:
                self.send(Reply(error=problem))
            return [msgspec.structs.replace(problem, lines=problem.lines or (statement.lineno,))]
        return []

    def run_keeping(self, statement: ast.stmt, in_use: set[str]) -> list[Error]:
        """Scratch work such as `error = error(a, b)` or `sum = 7` hides no function in use."""
        visible = ChainMap(self.names, vars(builtins))
        kept = {name: visible[name] for name in in_use if _is_code(visible.get(name))}
        problems = self.run(statement)
        self.names.update({n: old for n, old in kept.items() if not _is_code(visible.get(n))})
        return problems

    def answer(self, request: Calls) -> None:
        self.begin()
        with ExitStack() as stack:
            for name, parameters in request.stand_ins.items():
                stack.enter_context(standing_in(self.names, name, parameters, self.asker(name)))
            for arguments in request.arguments:
                self.send(self.call(request.function, arguments))

    def call(self, function: str, packed: bytes) -> Reply:
        arguments = unpack(packed)
        before = snapshot(arguments)
        try:
            result = self.names[function](*arguments)
            value = pack(result)
            if result is not None:
                self.last_results[function] = result
            if len(value) > MAX_MESSAGE_BYTES - 10 * MAX_PRINTED:
                value = pack(object())
            return Reply(value, None, snapshot(arguments) != before, self.printed.take())
        except BaseException as error:
            return Reply(error=_describe(error), printed=self.printed.take())

    def asker(self, name: str) -> Callable[..., Any]:
        @functools.lru_cache(maxsize=4096)
        def reply_to(arguments: bytes) -> Any:
            self.send(Ask(name, arguments))
            return self.receive()

        def ask_the_judge(*arguments: object) -> Any:
            reply = reply_to(pack(arguments))
            if reply.error:
                refusal = RuntimeError if reply.error.stopped else Unanswered
                raise refusal(f"{name} {reply.error.text}")
            return in_the_style_of(self.last_results.get(name), unpack(reply.value))

        return ask_the_judge


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    worker = _Worker(incoming, outgoing)
    worker.send(Running(0))  # Tells the judge that anything from here on is the student's doing.
    while True:
        request = worker.receive()
        (worker.load if isinstance(request, Load) else worker.answer)(request)


@functools.cache  # The file is loaded afresh before each rerun.
def _parsed(source: str) -> list[ast.stmt | SyntaxError]:
    return list(statements(source))


@functools.cache
def _compiled(statement: ast.stmt) -> types.CodeType:
    # Annotations are not evaluated: one may name a library that was refused.
    flags = __future__.annotations.compiler_flag
    code: types.CodeType = compile(ast.Module([statement], []), FILE_NAME, "exec", flags)
    return code


@functools.cache
def _names_called(function: ast.FunctionDef) -> set[str]:
    calls = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    starts = (call.value if isinstance(call, ast.Attribute) else call for call in calls)
    return {start.id for start in starts if isinstance(start, ast.Name)}


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, types.ModuleType)


def _describe(error: BaseException) -> Error:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for where, line in frames if where.f_code.co_filename == FILE_NAME]
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        return Error(type(error).__name__, encodable(error.msg), (error.lineno or 1,))
    stopped = isinstance(error, MemoryError)
    name, text = type(error).__name__[:60], encodable(str(error)[:500])
    return Error(name, text, tuple(lines[-5:]), "memory" if stopped else None)
