"""What a server's refusal means, and what to do about it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..errors import ModelError, printable
from ..language import phrase, t, translated
from .providers import Endpoint, Provider

ADVICE = {
    "key": phrase(
        "{host} did not accept the key. Check {key_variable}, and that the key is for this server's region and plan."
    ),
    "no_key": phrase(
        "{host} needs a key. Put {key_variable}=... in a .env file in the course folder, or type it into "
        "tt.panels.ModelPanel()."
    ),
    "balance": phrase("The account at {host} has no credit left. Add credit there, or go back to the embedded model."),
    "model": phrase("{host} has no model called {model!r}. Run `thinktwice doctor` to list the models it offers."),
    "address": phrase("{host} has no OpenAI-compatible API at this URL. Check the URL: it usually ends in /v1."),
    "blocked": phrase("The content filter at {host} blocked this request. Reword it, or use another model."),
    "too_long": phrase("The prompt is too long for {model}. Shorten it, or use a model with a longer context."),
    "cut_prompt": phrase(
        "{host} dropped part of the prompt, which is too long for its context. Shorten it, or restart Ollama with "
        "OLLAMA_CONTEXT_LENGTH=16384."
    ),
    "no_list": phrase("{host} does not list its deployments. Use a name from the Deployments page of its portal."),
    "login_page": phrase(
        "{host} sent a web page or a redirect, not a model's reply. If the network has a login page, sign in with a "
        "browser. Otherwise check the URL: it usually ends in /v1."
    ),
    "proxy": phrase(
        "The proxy did not let the request through to {host}. Check the address, name and password in HTTPS_PROXY, "
        "HTTP_PROXY or ALL_PROXY."
    ),
    "forbidden": phrase("{host} refused access. Check that your account and region may use {model}."),
    "rate_limit": phrase("{host} is limiting the rate of requests. Wait, then run again: finished replies are kept."),
    "server": phrase("{host} has a fault of its own. Try again in a minute."),
    "broken": phrase("The connection to {host} broke before the reply was complete. Try again."),
    "timeout": phrase("{host} did not answer in time. Try again, or raise THINKTWICE_TIMEOUT (seconds)."),
    "unreachable": phrase("Cannot reach {host}. {start}, and check the URL and any proxy settings."),
    "certificate": phrase(
        "The certificate of {host} is not trusted. If your network inspects traffic, install its certificate, or name "
        "the file in SSL_CERT_FILE."
    ),
    "unreadable": phrase("{host} sent something that is not a chat reply. Check that it is OpenAI-compatible."),
    "no_tools": phrase("{model} does not support function calling. Choose a model that does."),
    "request": phrase("{host} rejected the request. Check the model's name and settings."),
}
SIGNS: dict[str, dict[str, Any]] = read_toml(Path(__file__).with_suffix(".toml"))


@dataclass
class Fault(Exception):
    """One failed try. The client decides whether to try again."""

    kind: str
    detail: str = ""
    parameter: str = ""
    retry_after: float = 0

    def explain(self, endpoint: Endpoint, model: str) -> ModelError:
        advice = translated(ADVICE["no_key" if self.kind == "key" and not endpoint.key else self.kind]).format(
            host=endpoint.host,
            model=model,
            start=translated(endpoint.provider.start),
            key_variable=endpoint.key_variable,
        )
        if self.retry_after:
            advice += t(" It asks for a wait of {retry_after:.0f} s.", retry_after=self.retry_after)
        if self.detail and self.kind != "key":  # a server may quote part of a bad key
            stated = hide_key(printable(self.detail), endpoint.key).split()
            advice += t(" (It said: {words})", words=" ".join(stated)[:300])
        return ModelError(advice, "too_long" if self.kind == "cut_prompt" else self.kind)


def hide_key(text: str, key: str) -> str:
    """Remove a key that a server has echoed. A very short one is a placeholder, such as "ollama"."""
    return text.replace(key, "[key]") if len(key) >= 8 else text


def read_fault(status: int, body: str, provider: Provider) -> Fault:
    """Sort an error response into one of the kinds in ADVICE."""
    if 300 <= status < 400 or status == 511 or body.lstrip("\ufeff \r\n\t").startswith("<"):
        return Fault(SIGNS["pages"].get(str(status), "server" if 500 <= status < 511 else "login_page"))
    error = _error_fields(body)
    detail = str(error.get("message") or error.get("detail") or body)
    codes = {str(error.get(name)).lower() for name in ("code", "type")}
    per_minute = provider.quota_is_rate or detail.startswith("Allocated quota")  # DashScope, also as a plain URL
    if "insufficient_quota" in codes and per_minute and not detail.startswith("Free"):
        return Fault("rate_limit", detail)
    return Fault(_kind(status, codes, detail.lower()), detail, str(error.get("param") or ""))


def _kind(status: int, codes: set[str], detail: str) -> str:
    for kind, known in SIGNS["codes"].items():
        if codes.intersection(known):
            return kind
    if by_status := SIGNS["statuses"].get(str(status)):
        return str(by_status)
    if status >= 500:
        return "server"
    for kind, phrases in SIGNS["phrases"].items():
        if any(words in detail for words in phrases):
            return kind
    if status == 403 and "logprobs" not in detail:  # OpenAI also sends 403 for a model that gives no odds
        return "forbidden"
    if status == 404:
        return "model" if "model" in detail else "address"
    return "request"


def _error_fields(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except ValueError:
        return {}
    error = data.get("error", data) if isinstance(data, dict) else data
    return error if isinstance(error, dict) else {"message": error}
