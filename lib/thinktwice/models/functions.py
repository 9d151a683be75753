"""A Python function as a model: it takes a list of messages and returns text."""

import os
import re
import runpy
import sys
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Any

from ..errors import BudgetError, FileError, ModelError, StoppedError
from ..language import t
from .budget import Budget
from .client import Client
from .faults import hide_key
from .model import Model, as_messages
from .reply import Message, Reply, Request

Function = Callable[[list[Message]], str]


def as_model(function: Function, budget: Budget) -> Model:
    """Nothing tells whether two functions will answer alike, so each connection gets an address of its own."""
    name = "function:" + getattr(function, "__name__", type(function).__name__)
    address = "function:" + os.urandom(16).hex()
    return Model(name, FunctionClient(function, name), address, False, 4096, budget, "live", repeatable=False)


def load_function(place: str) -> Function:
    """The function that "FILE.py:NAME" names. What it prints goes to stderr, so that a command's output stays whole."""
    file, _, name = place.rpartition(":")
    missing = FileError(t("There is no function at {place}. Write it like bot.py:reply.", place=place))
    if not Path(file).is_file():
        raise missing
    sys.path.insert(0, str(Path(file).absolute().parent))  # as for a script, so that it can import its neighbours
    try:
        with redirect_stdout(sys.stderr):
            function = runpy.run_path(file).get(name)
    except (Exception, SystemExit) as error:
        raise FileError(
            t(
                "Loading {file} raised {cause}. Run it yourself to see the whole error.",
                file=file,
                cause=_described(error),
            )
        ) from None
    if not callable(function):
        raise missing

    @wraps(function)
    def quietly(messages: list[Message]) -> Any:
        with redirect_stdout(sys.stderr):
            return function(messages)

    return quietly


class FunctionClient(Client):
    """Calls the function from one thread at a time, since it may not be written for more."""

    def __init__(self, function: Function, label: str) -> None:
        self.function = function
        self.label = self.served_name = label
        self.lock = threading.RLock()

    def ask(self, request: Request) -> Reply:
        if request.get("tools"):
            raise ModelError(t("{name} is a function, so it cannot be given tools.", name=self.label), "no_tools")
        with self.lock:
            started = time.perf_counter()
            try:
                text = self.function(as_messages(request["messages"]))
            except (BudgetError, StoppedError):
                raise
            except Exception as error:
                message = t("{name} raised {cause}. Call it yourself to see the whole error.")
                raise ModelError(message.format(name=self.label, cause=_described(error)), "broken") from None
            seconds = round(time.perf_counter() - started, 2)
        if not isinstance(text, str):
            message = t("{name} returned {kind}. Make it return the reply as text.")
            raise ModelError(message.format(name=self.label, kind=type(text).__name__), "unreadable")
        return Reply(text.encode("utf-8", "replace").decode().strip(), self.label, seconds=seconds)

    def list_models(self) -> list[str]:
        return [self.label]


def _described(error: BaseException) -> str:
    """An error goes into reports, and it may quote a key from the environment, a URL or a header."""
    text = f"{type(error).__name__}: {error}"
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
            text = hide_key(text, value)
    text = re.sub(r"(?<=://)[^/\s]+(?=@)|(?<=\w\?)\S+=\S+|(?<=Bearer )\S+", "[key]", text)
    return text[:300]
