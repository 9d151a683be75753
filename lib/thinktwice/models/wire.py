"""One request to an OpenAI-compatible server. The only module that imports `openai`, which is slow to load."""

import json
import math
import re
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

import httpx2
import openai

from ..settings import number_setting
from .faults import Fault, hide_key, read_fault
from .network import http_client, proxy_for
from .providers import Endpoint
from .reply import Body, Reply, split_thinking
from .watch import watcher

# The finish reasons of a reply that was not broken off. Some servers give none.
FINISHED = {"", "stop", "length", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"}


def complete(endpoint: Endpoint, request: Body, label: str) -> Reply:
    """Send one chat request. Returns the reply, or raises a Fault. With no `label`, its text is not shown."""
    started = time.perf_counter()
    with _faults(endpoint):
        # `extra_body` replaces the model and messages. The client is slow to walk through its own arguments.
        raw = _client(endpoint).chat.completions.with_raw_response.create(
            model="",
            messages=[],
            stream=request.get("stream", openai.omit),
            extra_body=request,
            timeout=_timeout(endpoint.provider.timeout),
        )
        with closing(raw.http_response) as response:
            if "stream" in request and "event-stream" in response.headers.get("content-type", ""):
                body = _gather(raw.parse(), label, endpoint.key)
            else:
                body = _json(response, endpoint)
        return _reply(body, request, label, round(time.perf_counter() - started, 2))


def list_models(endpoint: Endpoint) -> list[str]:
    with _faults(endpoint):
        url, headers = "/models", {}
        if endpoint.provider.models_url:  # Azure's own route, with its own header
            url, headers = urljoin(endpoint.url, endpoint.provider.models_url), {"api-key": endpoint.key}
        options: Any = {"timeout": _timeout(20), "headers": headers}
        response = _client(endpoint).get(url, cast_to=httpx2.Response, options=options)
        return sorted(str(model["id"]) for model in _json(response, endpoint)["data"] or [])


def post(endpoint: Endpoint, path: str, body: Body, read: Callable[[Any], list[Any]]) -> list[Any]:
    """Send one request to another path, such as /embeddings, and `read` its JSON. Raises a Fault."""
    with _faults(endpoint):
        response = _client(endpoint).post(path, body=body, cast_to=httpx2.Response, options={"timeout": _timeout(60)})
        return read(_json(response, endpoint))


def _client(endpoint: Endpoint) -> openai.OpenAI:
    return _open(endpoint.url, endpoint.key, endpoint.host == "api.openai.com", proxy_for(endpoint.url))


@lru_cache(maxsize=16)
def _open(url: str, key: str, is_openai: bool, proxy: str | None) -> openai.OpenAI:
    """One client, with its open connections, for each server, key and route."""
    client = openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0, http_client=http_client(url))
    if not is_openai:  # the client reads these from OPENAI_* variables, and they are for OpenAI alone
        client.organization = client.project = None
        client._custom_headers = {}
    return client


def _timeout(default: float) -> httpx2.Timeout:
    return httpx2.Timeout(number_setting("THINKTWICE_TIMEOUT") or default, connect=10)


def _json(response: httpx2.Response, endpoint: Endpoint) -> Any:
    text = hide_key(response.read().decode("utf-8-sig", "replace"), endpoint.key)
    if text.lstrip().startswith("<"):
        raise Fault("login_page")
    body = json.loads(text)
    if body.get("error"):
        raise _fault_in_body(body["error"], endpoint)
    return body


def _fault_in_body(error: Any, endpoint: Endpoint) -> Fault:
    """An error sent with status 200, as gateways and streams do."""
    status = 400
    match error:
        case {"code": int(code)}:
            status = code
        case {"type": "server_error"}:
            status = 500
    return read_fault(status, json.dumps(error), endpoint.provider)


def _gather(chunks: Any, label: str, key: str) -> Body:
    """Join a stream into the shape of a whole reply, showing the text as it grows."""
    message = dict.fromkeys(("content", "reasoning", "reasoning_content", "refusal"), "")
    finish_reason = usage = None
    for chunk in chunks:
        watcher().pause()
        data = chunk.to_dict(warnings=False)
        if (read := data.get("prompt_progress")) and read["total"] - read["cache"] > 128:  # llama.cpp's own field
            watcher().progress("Reading the prompt", read["processed"], read["total"], " tokens")
        usage = data.get("usage") or usage
        for choice in data.get("choices") or []:
            finish_reason = choice.get("finish_reason") or finish_reason
            for name in message:
                message[name] = hide_key(message[name] + _text((choice.get("delta") or {}).get(name)), key)
            if label:
                watcher().text(label, split_thinking(message["content"])[0])
    if not finish_reason:
        raise Fault("broken")
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def _text(content: Any) -> str:
    """Content may be null, text, or a list of parts."""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return str(content or "").encode("utf-8", "replace").decode("utf-8")


def _reply(body: Body, request: Body, label: str, seconds: float) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    finish = str(choice.get("finish_reason") or "").lower()
    if finish == "content_filter":
        raise Fault("blocked")
    if finish not in FINISHED:
        raise Fault("server", f"finish_reason {finish}")
    message = choice["message"]
    text, thinking, unfinished = split_thinking(_text(message.get("content")))
    counts = {name: count for name, count in usage.items() if isinstance(count, int)}
    odds = _first_token_odds(choice)
    one_token_wanted = bool(odds) and 1 in (request.get("max_tokens"), request.get("max_completion_tokens"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning")) or thinking
    if "response_format" in request and not text and _is_json_object(reasoning):
        text, reasoning = reasoning.strip(), ""  # LM Studio holds a thinking model to the format from its first token
    return Reply(
        text,
        label,
        truncated=unfinished or (finish == "length" and not one_token_wanted),
        reasoning=reasoning,
        refusal=_text(message.get("refusal")),
        tool_calls=tuple(message.get("tool_calls") or ()),
        prompt_tokens=counts.get("prompt_tokens"),
        reply_tokens=counts.get("completion_tokens"),
        seconds=seconds,
        odds=odds,
    )


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def _first_token_odds(choice: Body) -> dict[str, float]:
    tokens = (choice.get("logprobs") or {}).get("content") or [{}]
    odds = {_text(top["token"]): round(math.exp(top["logprob"]), 4) for top in tokens[0].get("top_logprobs") or []}
    return {token: probability for token, probability in odds.items() if probability}


@contextmanager
def _faults(endpoint: Endpoint) -> Iterator[None]:
    """Turn whatever the client raises into a Fault."""
    try:
        yield
    except openai.APIStatusError as error:
        fault = read_fault(error.status_code, error.response.text, endpoint.provider)
        fault.retry_after = _retry_after(error.response.headers.get("retry-after", ""))
        raise fault from None
    except (openai.APIConnectionError, httpx2.RequestError) as error:
        raise Fault(_connection_fault(error)) from None
    except openai.APIError as error:
        raise _fault_in_body(error.body or error.message, endpoint) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Fault("unreadable") from None


def _connection_fault(error: BaseException) -> str:
    chain = [error]
    while cause := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(cause)
    for types, kind in (
        (ssl.SSLCertVerificationError, "certificate"),
        (httpx2.ProxyError, "proxy"),
        (httpx2.ConnectError | httpx2.ConnectTimeout, "unreachable"),
        (httpx2.TimeoutException, "timeout"),
    ):
        if any(isinstance(link, types) for link in chain):
            return kind
    return "broken"


def _retry_after(header: str) -> float:
    """The header holds either seconds or a date. Anything else asks for no wait."""
    if re.fullmatch(r"[0-9]+\.?[0-9]*", header):
        return float(header)
    with suppress(ValueError):
        return max(parsedate_to_datetime(header).timestamp() - time.time(), 0)
    return 0
