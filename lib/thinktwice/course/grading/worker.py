"""The process in which one submission runs. It runs cells and calls functions for the marker, and marks nothing."""

import io
import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr, redirect_stdout, suppress
from functools import partial
from threading import Lock
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import thinktwice as tt

from ...errors import ModelError
from ...language import t
from .. import exercises
from ..exercises.checking import Wrong, describe_error, has_own_code, plain, punctuation_hint, time_limit
from ..exercises.lessons import EXERCISES
from ..exercises.scripted import ScriptedModel
from .channel import MAX_MESSAGE, Channel, RealModel, line_to_parent, pack, pack_error, unpack, unpack_error

MAX_THREADS = 512


def main() -> None:
    marker = line_to_parent()
    language, isolated = marker.receive()
    if isolated:
        limit_threads()
    notebook = Notebook(marker, language)
    actions: dict[str, Callable[..., object]] = {"cell": notebook.run, "get": notebook.get, "call": notebook.call}
    pid, answer = os.getpid(), None
    while os.getpid() == pid:
        action, *arguments = marker.ask(answer)
        answer = actions[action](*arguments)
    os._exit(0)  # a cell forked, and this is the copy


def limit_threads() -> None:
    """Linux counts a sandbox's threads apart from the teacher's own from 5.14 on."""
    if sys.platform == "linux":
        import resource

        version = [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]]
        if version >= [5, 14]:
            with suppress(ValueError):  # the limit is lower already
                resource.setrlimit(resource.RLIMIT_NPROC, (MAX_THREADS, MAX_THREADS))


class Notebook:
    def __init__(self, marker: Channel, language: str) -> None:
        self.marker, self.language = marker, language
        self.one_question = Lock()
        for name in "check", "require", "quiz", "measure", "progress":  # the notebook's own calls count for nothing
            setattr(exercises, name, lambda *_, **__: None)
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.shell.set_custom_exc((BaseException,), lambda *_, **__: [])  # tracebacks are slow to draw, and go unread
        self.shell.user_ns.update(tt=tt, ex=exercises)  # in case the setup cell was deleted
        self.shell.user_ns.update(exit=sys.exit, quit=sys.exit)

    def run(self, code: str) -> str | None:
        result = self.shell.run_cell(code)
        tt.set_language(self.language)
        if error := result.error_before_exec or result.error_in_exec:
            return explain(error)
        return None

    def get(self, variable: str) -> object:
        if variable not in self.shell.user_ns:
            return "missing"
        value = self.shell.user_ns[variable]
        if callable(value):
            return "function"
        return ["value", pack_any(value)]

    def call(self, variable: str, lent: list[Any], timed: bool) -> list[Any]:
        """Call a function. The marker also gets the arguments back, as a function may be meant to change one."""
        arguments, printed = [self.stand_in(place, one) for place, one in enumerate(lent)], io.StringIO()
        try:
            with redirect_stdout(printed), redirect_stderr(printed), time_limit() if timed else nullcontext():
                value = plain(self.shell.user_ns[variable](*arguments))
            outcome = ["returned", pack_any(value), list(map(pack_any, arguments))]
        except BaseException as error:
            if isinstance(error, NotImplementedError) and has_own_code(error):
                error = Wrong(t("Delete the line `raise NotImplementedError()`. It stops your function."))
            outcome = pack_error(error)
        return [*outcome, printed.getvalue()[-1000:]]

    def stand_in(self, place: int, lent: Any) -> object:
        """What the student's function gets for one of the marker's arguments."""
        ask = partial(self.ask, place)
        if lent == "function":
            return ask
        if lent == "scripted":
            return ScriptedModel(ask)
        if lent == "model":
            return RealModel(ask)
        return unpack(lent[1])

    def ask(self, place: int, /, *given: object, **named: object) -> Any:
        with self.one_question:
            outcome, *content = self.marker.ask(["asked", place, pack_any(given), pack_any(named)])
        if outcome == "raised":
            raise unpack_error(*content)
        return unpack(*content)


def pack_any(value: object) -> Any:
    """A value that is huge, holds itself or cannot be read is only described."""
    with suppress(Exception):
        packed = pack(plain(value))
        if len(json.dumps(packed)) < MAX_MESSAGE // 4:
            return packed
    return pack(type(value))


def explain(error: BaseException) -> str | None:
    """What to tell the student of an error. Nothing, if it is no fault or an exercise's verdict already says it."""
    answers = {exercise.variable for exercise in EXERCISES.values()}
    undefined = isinstance(error, NameError) and error.name in answers
    needs_model = isinstance(error, ModelError) and error.kind == "not_recorded"
    if undefined or needs_model or isinstance(error, NotImplementedError):
        return None
    if isinstance(error, SystemExit):
        return t("It calls exit(). Grading went on with the next step.")
    text = describe_error(error)
    if isinstance(error, SyntaxError):
        return f"{text} {punctuation_hint(error.text or '')}"
    return text
