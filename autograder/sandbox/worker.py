"""The process that runs a student's code. The judge trusts nothing that it says."""

import functools
import os
import random
import sys
import types
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, BinaryIO

import msgspec
import numpy as np
import numpy.random  # Loaded once here, not by each worker.

from autograder.sandbox.edits import describe_edit, edited
from autograder.sandbox.failures import MAIN_FILE, describe
from autograder.sandbox.limits import at_most
from autograder.sandbox.loading import MAIN_MODULE, definition_of, load
from autograder.sandbox.messages import (
    HEADER_BYTES,
    MAX_VALUE_BYTES,
    Ask,
    Calls,
    Edit,
    Load,
    Reply,
    Running,
    ToJudge,
    ToWorker,
    WhichEdit,
    frame,
)
from autograder.sandbox.stand_ins import Unanswered, in_the_style_of, standing_in
from autograder.sandbox.surroundings import Printed
from autograder.sandbox.uses import invoke, use_in
from autograder.sandbox.values import Other, pack, unpack, unpack_call

_decoder = msgspec.msgpack.Decoder(ToWorker)
_SEEDERS = (random.seed, np.random.seed)  # Taken now, since students write `random.seed = 42`.


class _Worker:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self.printed = Printed()
        sys.modules[MAIN_MODULE] = module = types.ModuleType(MAIN_MODULE)
        self.names = vars(module)
        self.blank = dict(self.names)
        self.last_results: dict[str, object] = {}
        self.loads = 0
        self.reply_to = functools.lru_cache(maxsize=4096)(self.ask)

    def send(self, message: ToJudge) -> None:
        self.outgoing.write(frame(message))
        self.outgoing.flush()

    def receive(self) -> ToWorker:
        size = int.from_bytes(self.incoming.read(HEADER_BYTES), "big")
        if not size:
            os._exit(0)
        message: ToWorker = _decoder.decode(self.incoming.read(size))
        return message

    def begin(self) -> None:
        self.printed.reset()
        sys.stdout = sys.stderr = self.printed
        # Each load has another seed, so that luck is not taken for something kept between calls.
        for seed in _SEEDERS:
            seed(self.loads)

    def load(self, request: Load) -> None:
        self.loads += 1
        self.begin()
        self.names.clear()
        self.names.update(self.blank)
        self.program = request.program
        try:
            self.send(load(request, self.names, self.send))
        except MemoryError as error:
            self.send(Reply(error=describe(error)))

    def answer(self, request: Calls) -> None:
        self.begin()
        if not request.edit:  # The judge learns from our questions which stand-ins are used.
            self.reply_to.cache_clear()
        with ExitStack() as stack:
            for name, parameters in request.stand_ins.items():
                ask = self.asker(name, request.in_our_types)
                stack.enter_context(standing_in(self.names, name, parameters, ask))
            try:
                if edit := request.edit:
                    statement = definition_of(self.program, edit.function)
                    assert statement
                    stack.enter_context(edited(statement, edit.number, self.names))
            except Exception as error:  # Not every edit is Python that runs.
                for _ in request.arguments:
                    self.send(Reply(error=describe(error)))
                return
            # Unpacking them all first is quicker, since that code then stays in the CPU's cache.
            calls = [unpack_call(packed) for packed in request.arguments]
            for arguments, before in zip(calls, [*map(_snapshot, calls)], strict=True):
                self.send(self.call(request, arguments, before))

    def say_which(self, request: WhichEdit) -> None:
        statement = definition_of(self.program, request.function)
        self.send(describe_edit(statement, request.number) if statement else Edit(0))

    def call(self, request: Calls, arguments: tuple[Any, ...], before: list[object]) -> Reply:
        try:
            if request.steps:
                with at_most(request.steps, _is_students):
                    result = invoke(self.names[request.function], arguments)
            else:
                result = invoke(self.names[request.function], arguments)
            value = pack(result)
            if result is not None and not request.steps:
                self.last_results[request.function] = result
            if len(value) > MAX_VALUE_BYTES:
                value = pack(Other("something very large"))
            # A use may change them itself, or call a function that is meant to.
            is_changed = _snapshot(arguments) != before and not use_in(arguments)
            return Reply(value, None, is_changed, self.printed.take())
        except BaseException as error:
            return Reply(error=describe(error), printed=self.printed.take())

    def ask(self, name: str, arguments: bytes) -> Reply:
        self.send(Ask(name, arguments))
        reply = self.receive()
        assert isinstance(reply, Reply)
        return reply

    def asker(self, name: str, in_our_types: bool) -> Callable[..., Any]:
        def ask_the_judge(*arguments: object) -> Any:
            reply = self.reply_to(name, pack(arguments))
            if reply.error:
                refusal = RuntimeError if reply.error.stopped else Unanswered
                raise refusal(f"{name} {reply.error.text}")
            own = None if in_our_types else self.last_results.get(name)
            from_arrays = np.ndarray in map(type, arguments)
            return in_the_style_of(own, unpack(reply.value), from_arrays)

        return ask_the_judge


def _snapshot(arguments: tuple[Any, ...]) -> list[object]:
    """Returns something that is equal before and after a call, unless an argument was changed."""
    changeable = [each for each in arguments if type(each) not in (int, float)]
    return [(a.shape, a.tobytes()) if type(a) is np.ndarray else pack(a) for a in changeable]


def _is_students(file: str) -> bool:
    return file == MAIN_FILE


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    worker = _Worker(incoming, outgoing)
    worker.send(Running(0))  # Tells the judge that anything from here on is the student's doing.
    while True:
        match request := worker.receive():
            case Load():
                worker.load(request)
            case WhichEdit():
                worker.say_which(request)
            case Calls():
                worker.answer(request)
