"""Share the server's few slots, and keep on disk what it has read of a prompt's examples.

Reading a prefix takes a CPU many seconds, and loading it again a tenth of one. So a few slots do for any number of
prompts. None of this can change a reply: the server compares every token with what its slot holds.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from urllib.parse import urljoin

from ...settings import digest
from ..client import Client
from ..faults import Fault
from ..locks import take, waiting_for
from ..providers import Endpoint
from ..reply import Body, Message, Reply
from ..watch import watcher
from .launch import locate, server_folder
from .weights import Weights

SHORTEST = 400  # bytes of a prefix that is worth a file
FRAME = 40  # bytes that the chat template puts around each message. Short examples are mostly frame
MOST_BYTES = 1_500_000_000  # for all models' prefixes. The 1.7B's take about 100 MB each.


class EmbeddedClient(Client):
    """With `untuned`, it asks a tuned model's server to switch the adapter off, so the base takes no more memory."""

    def __init__(self, weights: Weights, untuned: bool = False) -> None:
        super().__init__(partial(locate, weights), weights.name, weights.name, ours=True)
        self.weights, self.untuned = weights, untuned
        if untuned:
            self.label = weights.base

    def send(self, endpoint: Endpoint, body: Body) -> Reply:
        from .. import wire

        folder, prefix = server_folder(self.weights), []
        if self.untuned:  # it gets no prefix, as those on disk were read with the adapter on
            body = body | {"lora": [{"id": 0, "scale": 0.0}]}
        elif "tools" not in body:
            prefix = _prefix(folder, body["messages"])
        file = _file(folder, prefix)
        if prefix and not file.exists():
            with waiting_for(folder / "reading.lock"):
                if not file.exists():
                    self._read(endpoint, prefix, file)
        with _slot(endpoint, file, self.weights.slots) as slot:
            return wire.complete(endpoint, body | slot, self.label)

    def _read(self, endpoint: Endpoint, prefix: list[Message], file: Path) -> None:
        """The question is left out, so that it is not stored."""
        from .. import wire

        messages = [*prefix, {"role": "user", "content": ""}]
        body = {"model": self.served_name, "messages": messages, "max_tokens": 1, "stream": True}
        with _slot(endpoint, file, self.weights.slots) as slot:
            wire.complete(endpoint, body | slot, label="")
            part = file.with_suffix(".part")
            with suppress(Fault, OSError):  # with a full disk, it is only slower
                _move(endpoint, slot["id_slot"], "save", part)
                part.replace(file)
                _drop_least_used(file.parents[2])
            part.unlink(missing_ok=True)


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
def _slot(endpoint: Endpoint, file: Path, slots: int) -> Iterator[Body]:
    """Hold the slot that has this prefix, or else the one unused for longest. Gives what to add to a request."""
    folder = file.parents[1]
    notes = [folder / f"slot{slot}.txt" for slot in range(slots)]  # each names the prefix in its slot

    def lacks(note: Path) -> bool:
        return not note.exists() or note.read_text() != file.name

    def order(note: Path) -> tuple[bool, float]:
        if not note.exists():
            return True, 0
        return lacks(note), note.stat().st_mtime

    with waiting_for(folder / "queue.lock"):  # or whoever has just freed a slot would always take it again
        for note in cycle(sorted(notes, key=order)):
            if lock := take(note.with_suffix(".lock"), 0.02):
                break
            watcher().pause()
    slot = notes.index(note)
    try:
        with suppress(OSError):
            if lacks(note) and file.exists():
                try:
                    _move(endpoint, slot, "restore", file)
                    file.touch()
                except Fault:  # damaged, or of another llama.cpp's format. The next call makes it again.
                    file.unlink()
            note.write_text(file.name)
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
