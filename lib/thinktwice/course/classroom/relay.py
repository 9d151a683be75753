"""The line between learners' kernels and the teacher's process, which alone holds the model and its key."""

import os
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from multiprocessing import AuthenticationError, connection
from typing import Any

from ...errors import ModelError, StoppedError, ThinkTwiceError
from ...language import t
from ...models import Budget, Model, Reply, Watcher, watcher, watching
from ...models.client import Client
from .board import Board


class Relay:
    """The teacher's end. Requests are answered in the order they came, `slots` at a time."""

    def __init__(self, model: Model, board: Board, slots: int) -> None:
        self.model, self.board, self.slots = model, board, slots
        self.line: list[object] = []  # those being answered, then those who wait
        self.moved = threading.Condition()
        key = os.urandom(16).hex()
        self.listener = connection.Listener(backlog=128, authkey=key.encode())  # a private socket file or pipe
        self.environment = {"CLASS_RELAY": str(self.listener.address), "CLASS_RELAY_KEY": key}
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            with suppress(OSError, EOFError, AuthenticationError):
                threading.Thread(target=self._serve, args=[self.listener.accept()], daemon=True).start()

    def _serve(self, learner: Any) -> None:
        with learner, suppress(OSError, EOFError, StoppedError):  # they pressed Stop, or left
            match learner.recv():
                case "model", _:
                    learner.send(("done", (self.model.name, self.model.max_tokens)))
                case "results", results:
                    self.board.add(results)
                    learner.send(("done", None))
                case who, request:
                    learner.send(self._in_turn(learner, who, request))

    def _in_turn(self, learner: Any, who: str, request: dict[str, Any]) -> tuple[str, object]:
        try:
            with self.moved:
                self.line.append(learner)
                while (place := self.line.index(learner) + 1 - self.slots) > 0:
                    learner.send(("place", place))
                    self.moved.wait(1)
            learner.send(("place", 0))
            if who == "reader":
                return "done", self.model.entailer.ask(request)
            self.model.budget.start_call()
            with watching(_Forward(learner)):
                return "done", self.model.client.ask(request)
        except StoppedError:
            raise
        except ThinkTwiceError as error:  # its words can name the teacher's server and files
            print(f"thinktwice: {error}", file=sys.stderr, flush=True)
            return "failed", getattr(error, "kind", "budget")
        finally:
            with self.moved:
                self.line.remove(learner)
                self.moved.notify_all()


class _Forward(Watcher):
    streams = True

    def __init__(self, learner: Any) -> None:
        super().__init__()
        self.learner = learner

    def text(self, model: str, so_far: str) -> None:
        try:
            self.learner.send(("text", (model, so_far)))
        except OSError:
            self.stop.set()


def send(kind: str, content: object = None) -> Any:
    """The learner's end. Their panel is told its place in the queue, and then the reply as it grows."""
    with connection.Client(os.environ["CLASS_RELAY"], authkey=os.environ["CLASS_RELAY_KEY"].encode()) as teacher:
        teacher.send((kind, content))
        while True:
            watcher().pause()
            match teacher.recv() if teacher.poll(0.2) else None:
                case "place", place:
                    watcher().queued(place)
                case "text", (model, so_far):
                    watcher().text(model, so_far)
                case "failed", cause:
                    advice = t("The model gave no reply ({cause}). Try again, or tell your teacher.", cause=cause)
                    raise ModelError(advice, cause)
                case "done", answer:
                    return answer


class _Relayed(Client):
    def __init__(self, who: str, most_characters: int | None = None) -> None:
        self.who, self.most_characters = who, most_characters

    def ask(self, request: dict[str, Any]) -> Reply:
        reply: Reply = send(self.who, request)
        if self.most_characters and len(reply.text) > self.most_characters:
            return replace(reply, text=reply.text[: self.most_characters], truncated=True)
        return reply


def class_model(most_characters: int | None = None) -> Model:
    """The teacher's model, as a learner's kernel has it: with its name and recordings, but no address or key.

    A reply of more than `most_characters` is cut off there.
    """
    name, max_tokens = send("model")
    client = _Relayed("chat", most_characters)
    return Model(name, client, "class", False, max_tokens, Budget(), entailer=_Relayed("reader"))
