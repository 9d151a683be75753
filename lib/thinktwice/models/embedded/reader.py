"""A small entailment model, which tells whether one text follows from another.

It is quicker and surer at that question than SmolLM2, which therefore leaves it to this reader.
The reader's verdicts are cached and recorded like any model's replies.
"""

import time
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from ...language import t
from ...settings import models_folder
from ..client import Client
from ..locks import waiting_for
from ..reply import Reply
from ..watch import watcher
from .weights import fetch_published

NAME = "DeBERTa-v3-base-mnli-fever-anli"
ENTRY = {
    "repo": f"MoritzLaurer/{NAME}",
    "commit": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "weights": {"model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"},
}
_one_thread = Lock()


class Reader(Client):
    """Answers in this process. A request's two messages are the text and the claim."""

    def __init__(self) -> None:
        """There is no server to find."""

    def ask(self, request: dict[str, Any]) -> Reply:
        with _one_thread:
            network, started = _load(ensure()), time.perf_counter()
            odds = network(*(message["content"] for message in request["messages"]))
        seconds, odds = round(time.perf_counter() - started, 2), {label: round(p, 4) for label, p in odds.items()}
        return Reply(max(odds, key=odds.__getitem__), NAME, prompt_tokens=0, reply_tokens=0, seconds=seconds, odds=odds)


def on_disk() -> bool:
    return (models_folder() / NAME / "model.safetensors").exists()


def ensure() -> Path:
    """The folder of the reader's files, which are downloaded once."""
    folder = models_folder() / NAME
    if not on_disk():
        with waiting_for(folder / "download.lock", t("Another notebook is downloading the model. Waiting.")):
            watcher().notice(t("Checking meaning needs a one-time download of 378 MB ({repo}).", repo=ENTRY["repo"]))
            fetch_published(ENTRY, folder)
    return folder


@cache
def _load(folder: Path) -> Any:
    from .deberta import Deberta

    return Deberta(folder)
