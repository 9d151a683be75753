"""Warm the embedded model up. Its server keeps what it has read, so a prompt's examples need be read only once."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .. import settings
from ..errors import ThinkTwiceError
from .model import Model, as_messages
from .reply import Prompt, Reply
from .watch import Watcher, watcher

Step = Callable[[Model], object]


class _Rehearsing(Model):
    """It stops after one token, and its replies go to no cache, recording or budget."""

    def _ask(self, prompt: Prompt, *_: Any, **__: Any) -> Reply:
        watcher().pause()
        return self.client.ask({"messages": as_messages(prompt), "temperature": 0.0, "max_tokens": 1, "sample": 0})


class Backstage(Watcher):
    """It shows nothing, and gives way as soon as real work is going on."""

    def __init__(self, busy: Callable[[], object]) -> None:
        super().__init__()
        self.busy = busy

    def progress(self, label: str, done: int, total: int, unit: str) -> None:
        pass

    def pause(self, seconds: float = 0) -> None:
        if self.busy():
            self.stop.set()
        super().pause(seconds)


def rehearse(model: Model, step: Step) -> None:
    """Go through a step for its prompts' sake, if the weights are on disk. The real step will report any fault."""
    if model.weights and model.weights.path.exists() and (model.mode or settings.mode()) != "replay":
        with suppress(ThinkTwiceError):
            step(_Rehearsing(**vars(model)))
