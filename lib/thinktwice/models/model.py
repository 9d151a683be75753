"""One interface for every model: a recording if there is one, else the cache, else a live call."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import settings
from ..errors import ModelError
from ..language import language_of, phrase, reader_language, t, translate
from . import cache, measuring, recordings
from .budget import Budget
from .client import Client
from .embedded import EmbeddedClient
from .embedded.tool_calls import as_text, with_calls
from .embedded.weights import CATALOGUE, Weights
from .reply import Message, Prompt, Reply, collect
from .verdicts import Choice, answer_format, asking_for_json, read_choice
from .watch import watcher


@dataclass(repr=False)
class Model:
    """Made by `connect`. Nothing is started or sent until a live reply is needed."""

    name: str
    client: Client
    address: str  # tells apart two servers, or two files, that use one name
    hosted: bool  # a paid provider's, or on another machine, so calls may cost money
    max_tokens: int
    budget: Budget
    mode: str | None = None  # None follows THINKTWICE_MODE
    weights: Weights | None = None  # if it runs on the embedded server
    repeatable: bool = True  # False for a function, whose replies are never cached or recorded

    @property
    def base(self) -> str:
        """The name of the model that this one was tuned from, or else its own."""
        return (self.weights and self.weights.base) or self.name

    @property
    def fixed(self) -> bool:
        """Whether its weights are known. What a server has behind a name can change at any time."""
        return self.weights is not None

    def for_measuring(self) -> "Model":
        """This model as it is now. A server is always asked, unless the mode is replay. The budget is shared."""
        if self.fixed or (self.mode or settings.mode()) == "replay":
            return self
        return replace(self, mode="live")

    def beside(self, tuned: "Model") -> "Model":
        """This model, on the server of one that was tuned from it, if that is what `tuned` is."""
        if self.weights and tuned.weights and tuned.weights.base == self.name:
            return replace(self, client=EmbeddedClient(tuned.weights, untuned=True))
        return self

    def chat(
        self,
        prompt: Prompt,
        *,
        temperature: float = 0.0,
        sample: int = 0,
        max_tokens: int | None = None,
        tools: Sequence[dict[str, Any]] | None = None,
    ) -> Reply:
        """Ask the model. Calls that differ only in `sample` are separate draws, stored separately."""
        if not tools:
            return self._ask(prompt, temperature, sample, max_tokens)
        if self.base in CATALOGUE:
            return with_calls(self._ask(as_text(as_messages(prompt), tools), temperature, sample, max_tokens))
        return self._ask(prompt, temperature, sample, max_tokens, tools=list(tools))

    def yes_or_no(self, prompt: Prompt) -> Choice:
        """Ask a yes/no question. `.probability` is that of yes, or None if the reply cannot be read.

        Plain text gets "Answer yes or no." added. A list of messages is sent as it is.
        """
        return self.choose(f"{prompt}\nAnswer yes or no." if isinstance(prompt, str) else prompt, ("yes", "no"))

    def choose(self, prompt: Prompt, options: Sequence[str]) -> Choice:
        """How likely each one-word answer is. If the reply does not tell, the server is made to pick one."""
        small = self.base in CATALOGUE  # these ramble, so they are stopped after one token
        reply = self._ask(prompt, max_tokens=1 if small else None, odds=True)
        choice = read_choice(reply, options, one_token=small)
        if choice.odds or reply.refusal:
            return choice
        if not (small or self.fixed):  # our own server always keeps to the format
            prompt = asking_for_json(as_messages(prompt), options)
        return read_choice(self._ask(prompt, odds=True, response_format=answer_format(options)), options)

    @property
    def english_only(self) -> bool:
        """Whoever serves it, a SmolLM2 answers Chinese with fluent nonsense."""
        return "smollm2" in self.name.lower()

    def require_reading(self, *texts: str) -> None:
        """Refuse a text that this model cannot read. Whoever wrote Chinese is told so in Chinese."""
        if self.english_only and "zh" in map(language_of, texts):
            why = phrase(
                "{model} cannot read Chinese, so there is no verdict and no result is stored. Write in English, or "
                "use a model that reads Chinese, such as the default one (embedded).",
                model=self.name,
            )
            versions = (translate(language, why.template, why.values) for language in ("zh", reader_language()))
            raise ModelError("\n".join(dict.fromkeys(versions)), "language")

    def judges(self, language: str) -> bool:
        """False where this model's verdicts are known to be no better than chance."""
        if self.base in CATALOGUE:
            return language in CATALOGUE[self.base]["judges"]
        return language == "en" or not self.english_only

    def can_judge(self, text: str) -> bool:
        return self.judges(language_of(text))

    def _ask(
        self,
        prompt: Prompt,
        temperature: float = 0.0,
        sample: int = 0,
        max_tokens: int | None = None,
        **more: Any,
    ) -> Reply:
        watcher().pause()
        request = {
            "messages": as_messages(prompt),
            "temperature": float(temperature),
            "max_tokens": max_tokens or self.max_tokens,
            "sample": sample,
            **more,
        }
        key, mode = settings.digest(self.name, request), self.mode or settings.mode()
        measurement = measuring.Measurement() if self.fixed else measuring.current.get()
        reply = None
        if mode == "replay" or (mode == "auto" and measurement.recordings):
            reply = recordings.find(key)
        if not reply and mode == "replay":
            raise ModelError(
                t(
                    "There is no recording of this request to {name}, and the mode is replay. Set THINKTWICE_MODE=auto "
                    "to ask the model, or run `thinktwice record`.",
                    name=self.name,
                ),
                "not_recorded",
            )
        cache_key = settings.digest(self.address, key) + measurement.id
        if not reply and mode == "auto":
            reply = cache.get(cache_key)
        if not reply:
            watcher().asking()
            self.budget.start_call()
            reply = self.client.ask(request)
            # Where the server counts no tokens, the budget assumes the most that the call could use.
            self.budget.add_tokens(reply.cost.tokens or len(json.dumps(request)) + request["max_tokens"])
            if self.repeatable and reply.fault != "unreadable":  # an empty reply is often a passing fault
                cache.put(cache_key, reply)
        if self.repeatable:
            recordings.note(key, request, reply)
        collect(reply)
        return reply

    def offered(self) -> list[str]:
        """The names of the models that this model's server offers."""
        return self.client.list_models()

    def __repr__(self) -> str:
        return f"<Model {self.name}>"


def as_messages(prompt: Prompt) -> list[Message]:
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not (isinstance(messages, Sequence) and messages and all(isinstance(m, dict) and "role" in m for m in messages)):
        raise ModelError('Give the prompt as text, or as a list like [{"role": "user", "content": "Hi"}].', "request")
    # Half of a surrogate pair, from a bad paste, cannot be sent or stored.
    cleaned: list[Message] = json.loads(json.dumps(list(messages), ensure_ascii=False).encode("utf-8", "replace"))
    return cleaned
