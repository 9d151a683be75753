"""Share the server's few slots, and keep on disk what it has read of a prompt's examples.

Reading a prefix takes a CPU many seconds, and loading it again a tenth of one. So a few slots do for any number of
prompts. None of this can change a reply: the server compares every token with what its slot holds.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from ...settings import digest
from ..client import Client
from ..faults import Fault
from ..locks import take, waiting_for
from ..providers import Endpoint
from ..reply import Message, Reply
from ..watch import watcher
from .launch import locate, server_folder
from .weights import Weights

SHORTEST = 400  # bytes of a prefix that is worth a file
FRAME = 40  # bytes that the chat template puts around each message. Short examples are mostly frame
MOST_BYTES = 1_500_000_000  # for all models' prefixes. The 1.7B's take about 100 MB each.


class EmbeddedClient(Client):
    def __init__(self, weights: Weights) -> None:
        super().__init__(partial(locate, weights), weights.name, weights.name, ours=True)
        self.weights = weights

    def send(self, endpoint: Endpoint, body: dict[str, Any]) -> Reply:
        folder = server_folder(self.weights)
        if "tools" in body:
            prefix = []
        else:
            prefix = _prefix(folder, body["messages"])
        file = _file(folder, prefix)
        if prefix and not file.exists():
            with waiting_for(folder / "reading.lock"):
                if not file.exists():
                    self._read(endpoint, prefix, file)
        with _slot(endpoint, file, self.weights.slots) as slot:
            return super().send(endpoint, body | slot)

    def _read(self, endpoint: Endpoint, prefix: list[Message], file: Path) -> None:
        """The question is left out, so that it is not stored."""
        from .. import wire

        messages = [*prefix, {"role": "user", "content": ""}]
        with _slot(endpoint, file, self.weights.slots) as slot:
            wire.read_ahead(endpoint, {"model": self.served_name, "messages": messages}, slot)
            part = file.with_suffix(".part")
            with suppress(Fault, OSError):  # with a full disk, it is only slower
                _move(endpoint, slot["id_slot"], "save", part)
                part.replace(file)
                _drop_least_used(file.parents[2])
            part.unlink(missing_ok=True)


class Untuned(EmbeddedClient):
    """Asks a tuned model's server with the adapter switched off, so that the base model takes no more memory."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights)
        self.label = weights.base

    def send(self, endpoint: Endpoint, body: dict[str, Any]) -> Reply:
        no_prefix = _file(server_folder(self.weights), [])  # those on disk were read with the adapter on
        with _slot(endpoint, no_prefix, self.weights.slots) as slot:
            return Client.send(self, endpoint, body | slot | {"lora": [{"id": 0, "scale": 0.0}]})


def _file(folder: Path, prefix: list[Message]) -> Path:
    return folder / "prefixes" / f"{digest(prefix)[:24]}.bin"


def _prefix(folder: Path, messages: list[Message]) -> list[Message]:
    """The longest opening that is on disk; else all but the last message, if that is worth keeping."""
    for count in range(len(messages) - 1, 0, -1):
        if _file(folder, messages[:count]).exists():
            return messages[:count]
    if sum(FRAME + len(str(message.get("content")).encode()) for message in messages[:-1]) >= SHORTEST:
        return messages[:-1]
    return []


@contextmanager
def _slot(endpoint: Endpoint, file: Path, slots: int) -> Iterator[dict[str, Any]]:
    """Hold the slot that has this prefix, or else the one unused for longest. Gives what to add to a request."""
    notes = [file.parents[1] / f"slot{slot}.txt" for slot in range(slots)]  # each names the prefix in its slot

    def holds(slot: int) -> bool:
        return notes[slot].exists() and notes[slot].read_text() == file.name

    def order(slot: int) -> tuple[bool, float]:
        if not notes[slot].exists():
            return True, 0
        return not holds(slot), notes[slot].stat().st_mtime

    with waiting_for(file.parents[1] / "queue.lock"):  # or whoever has just freed a slot would always take it again
        for slot in cycle(sorted(range(slots), key=order)):
            if lock := take(notes[slot].with_suffix(".lock"), 0.02):
                break
            watcher().pause()
    try:
        with suppress(OSError):
            if not holds(slot) and file.exists():
                try:
                    _move(endpoint, slot, "restore", file)
                    file.touch()
                except Fault:  # damaged, or of another llama.cpp's format. The next call makes it again.
                    file.unlink()
            notes[slot].write_text(file.name)
        yield {"id_slot": slot, "return_progress": True}
    finally:
        if lock:
            lock.release()


def _move(endpoint: Endpoint, slot: int, action: str, file: Path) -> None:
    from .. import wire

    url = urljoin(endpoint.url, f"/slots/{slot}?action={action}")
    wire.post(endpoint, url, {"filename": file.name}, list)


def _drop_least_used(servers: Path) -> None:
    total = 0
    for file in sorted(servers.glob("*/prefixes/*"), key=lambda file: -file.stat().st_mtime):
        if (total := total + file.stat().st_size) > MOST_BYTES:
            file.unlink()
