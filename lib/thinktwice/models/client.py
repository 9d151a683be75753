"""Getting a live reply: what to send, what to leave out if it is refused, and when to try again."""

import re
import threading
from collections.abc import Callable
from dataclasses import replace

from ..errors import ModelError
from ..language import t
from .faults import Fault
from .providers import Endpoint
from .reply import Body, Message, Reply, Request
from .watch import watcher

PASSING = {"rate_limit", "server", "broken"}  # the faults that are worth another try
TRIES = 4
RATE_LIMIT_TRIES = 8  # the waits between them outlast a limit per minute
FIRST_WAIT = 0.5  # seconds; it doubles with each try
LONGEST_WAIT = 60  # a server that asks for more is not waited for
OTHER_LIMIT = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
ODDS = {"logprobs", "top_logprobs"}
FEW_ODDS = 5  # every server that gives odds gives this many
VERDICT_TOKENS = 256
REQUIRED = {"model", "messages", "tools"}
OTHER_NAMES = {  # as refusals call them
    "think": "reasoning_effort",
    "reasoning": "reasoning_effort",
    "json_schema": "response_format",
    "json_object": "response_format",
}
LEAST_TOKENS = re.compile(r"[\u4e00-\u9fff]{1,2}|\d{1,3}|[^\W\d_\u4e00-\u9fff]+")  # each takes a token or more


def wait_or_give_up(fault: Fault, tries: int, endpoint: Endpoint, label: str) -> None:
    """Wait before the next try. If there should be none, raise the fault's explanation."""
    restarts = fault.kind == "unreachable" and endpoint.provider.name == "embedded"
    most_tries = TRIES
    if fault.kind == "rate_limit" and fault.retry_after * (TRIES - 1) < LONGEST_WAIT:
        most_tries = RATE_LIMIT_TRIES
    if not (fault.kind in PASSING or restarts) or tries >= most_tries or fault.retry_after > LONGEST_WAIT:
        raise fault.explain(endpoint, label) from None
    wait = max(fault.retry_after, FIRST_WAIT * 2 ** (tries - 1))
    if wait >= 2:
        watcher().notice(t("{host} is busy. Trying again in {wait:.0f} s.", host=endpoint.host, wait=wait))
    watcher().pause(wait)


class Client:
    """Talks to one model. `locate` finds its server before each try, and starts it if it is ours."""

    def __init__(self, locate: Callable[[], Endpoint], served_name: str, label: str, ours: bool) -> None:
        self.locate, self.served_name, self.label, self.ours = locate, served_name, label, ours
        self.refused: set[str] = set()
        self.gives_few_odds = False
        self.thinks = False  # it has used up a verdict's tokens before its first word

    def ask(self, request: Request) -> Reply:
        self.require_name()
        short_will_do = request.get("odds") and request["max_tokens"] > VERDICT_TOKENS and not self.thinks
        if short_will_do and not self.ours and self.locate().provider.reserves_tokens:
            return self._ask_briefly_first(request)
        return self._ask(request)

    def _ask_briefly_first(self, request: Request) -> Reply:
        """Reserve few tokens for a verdict, and the full limit only if they run out."""
        try:
            short = self._ask(request | {"max_tokens": VERDICT_TOKENS})
        except ModelError as error:
            if "limit was reached" not in str(error):  # a reasoning model may give this error in place of a reply
                raise
            self.thinks = True
            return self._ask(request)
        if not short.truncated:
            return short
        self.thinks = not short.text
        reply = self._ask(request)
        if reply.reply_tokens is None:
            return reply
        both = short.cost + reply.cost
        return replace(reply, prompt_tokens=both.prompt_tokens, reply_tokens=both.reply_tokens, seconds=both.seconds)

    def _ask(self, request: Request) -> Reply:
        tries = 0
        while True:
            endpoint = self.locate()
            body = self._body(endpoint, request)
            try:
                return self.send(endpoint, body)
            except Fault as fault:
                if fault.kind == "too_long" and str(request["max_tokens"]) in re.findall(r"\d+", fault.detail):
                    # vLLM wants room for the longest reply we allow. With no limit, it uses the room that is left.
                    request = request | {"max_tokens": None}
                elif not self._drop_refused(fault, body):
                    tries += 1
                    wait_or_give_up(fault, tries, endpoint, self.label)

    def send(self, endpoint: Endpoint, body: Body) -> Reply:
        """One try. Returns the reply, or raises a Fault."""
        from . import wire

        provider = endpoint.provider
        if provider.hosts and endpoint.url == provider.url and not endpoint.key:
            raise Fault("key")
        silence = threading.Timer(watcher().patience, watcher().waiting, [endpoint.host])
        try:
            silence.start()
            reply = wire.complete(endpoint, body, self.label)
        finally:
            silence.cancel()
        if provider.cuts_prompts and _was_cut(body["messages"], reply):
            raise Fault("cut_prompt")
        return reply

    def require_name(self) -> None:
        if not self.served_name:
            raise ModelError(
                t(
                    "No model is named. Choose one of those that the server offers: `thinktwice doctor` and the model "
                    "panel list them."
                ),
                "settings",
            )

    def list_models(self) -> list[str]:
        from . import wire

        endpoint = self.locate()
        try:
            return wire.list_models(endpoint)
        except Fault as fault:
            if endpoint.provider.models_url and fault.kind in ("address", "model", "request"):
                fault.kind = "no_list"
            raise fault.explain(endpoint, self.label) from None

    def _body(self, endpoint: Endpoint, request: Request) -> Body:
        provider = endpoint.provider
        limit = provider.limit_name
        body = {
            "model": self.served_name,
            "messages": request["messages"],
            "tools": request.get("tools"),
            "temperature": request["temperature"],
            OTHER_LIMIT[limit] if limit in self.refused else limit: request["max_tokens"],
            "seed": request["sample"] if self.ours else None,
            "response_format": request.get("response_format"),
            **provider.extra,
        }
        if body["response_format"] and not provider.takes_schema:
            body["response_format"] = {"type": "json_object"}
        if request.get("odds") and not self.refused & ODDS:
            body |= {"logprobs": True, "top_logprobs": FEW_ODDS if self.gives_few_odds else provider.top_logprobs}
        if watcher().streams and not (body["tools"] or request.get("odds")) and "stream" not in self.refused:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return {name: value for name, value in body.items() if value is not None and name not in self.refused}

    def _drop_refused(self, fault: Fault, body: Body) -> bool:
        """If the server objects to an optional parameter, leave it out from now on, and say so."""
        if fault.kind != "request":
            return False
        words = [fault.parameter, *re.findall(r"[a-z_]+", fault.detail.lower())]
        words += [OTHER_NAMES[word] for word in words if word in OTHER_NAMES]
        if "tools" in body and {"tools", "tool", "tool_choice"} & set(words):
            fault.kind = "no_tools"
            return False
        name = next((word for word in words if word in body and word not in REQUIRED), None)
        about_the_count = name == "top_logprobs" or (name == "logprobs" and re.search(r"\b[0-9]+\b", fault.detail))
        if about_the_count and body["top_logprobs"] > FEW_ODDS:
            self.gives_few_odds = True
        elif name and name not in self.refused:
            self.refused.add(name)
            instead = t("it is left out")
            if (other := OTHER_LIMIT.get(name)) and other not in self.refused:
                instead = t("{other} is sent instead", other=other)
            watcher().notice(
                t(
                    "{label} does not accept the parameter {name}, so {instead}.",
                    label=self.label,
                    name=name,
                    instead=instead,
                )
            )
        return name is not None


def _was_cut(messages: list[Message], reply: Reply) -> bool:
    """Whether the server read fewer tokens than a long prompt must have. No usual context is under 2,048."""
    least = sum(len(LEAST_TOKENS.findall(str(message.get("content")))) for message in messages)
    return least > 2048 and least > (reply.prompt_tokens or least)
