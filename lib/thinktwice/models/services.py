"""The embeddings and moderation endpoints of an OpenAI-compatible server. Neither is cached or recorded."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .. import settings
from ..errors import ModelError
from .client import wait_or_give_up
from .faults import Fault
from .providers import find_endpoint, split_name

Result = TypeVar("Result")
BATCH = 10  # the most texts that every provider takes in one request


class _Service:
    """Named like a chat model: "provider:NAME", or a plain name with a `base_url`."""

    def __init__(self, name: str, base_url: str | None = None, api_key: str | None = None) -> None:
        provider, self.served_name = split_name(name)
        self.name, self.endpoint = name, find_endpoint(provider, base_url, api_key)

    def _each(self, path: str, texts: Sequence[str], read: Callable[[Any], list[Result]]) -> list[Result]:
        """One result for each text, a batch at a time."""
        from . import wire

        results: list[Result] = []
        tries = 0
        while batch := list(texts[len(results) : len(results) + BATCH]):
            if settings.mode() == "replay":
                raise ModelError(f"{self.name} has no recordings. Set THINKTWICE_MODE=auto to ask it.", "not_recorded")
            try:
                found = wire.post(self.endpoint, path, {"model": self.served_name, "input": batch}, read)
                if len(found) != len(batch):
                    raise Fault("unreadable")
                results += found
                tries = 0
            except Fault as fault:
                if fault.kind in ("unreadable", "address"):
                    advice = f"{self.endpoint.host} gave no usable answer at {path}. Check that it offers {self.name}."
                    raise ModelError(advice, "address") from None
                tries += 1
                wait_or_give_up(fault, tries, self.endpoint, self.name)
        return results

    def __repr__(self) -> str:
        return self.name


class Embeddings(_Service):
    """Call it with texts to get their vectors, as in Embeddings("ollama:all-minilm"). Each text is sent once."""

    def __init__(self, name: str, base_url: str | None = None, api_key: str | None = None) -> None:
        super().__init__(name, base_url, api_key)
        self._known: dict[str, list[float]] = {}

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._known.update(zip(new, self._each("/embeddings", new, _vectors), strict=True))
        return [self._known[text] for text in texts]


class Moderator(_Service):
    """Call it with texts to get each one's highest category score, as in Moderator("openai:omni-moderation-latest")."""

    def __call__(self, texts: Sequence[str]) -> list[float]:
        return self._each("/moderations", texts, _highest_scores)


def _vectors(body: Any) -> list[list[float]]:
    rows = sorted(body["data"], key=lambda row: row.get("index") or 0)
    return [[float(x) for x in row["embedding"]] for row in rows]


def _highest_scores(body: Any) -> list[float]:
    return [max(float(score or 0) for score in row["category_scores"].values()) for row in body["results"]]
