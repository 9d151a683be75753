"""Choosing a model: by name, by settings, or as saved from the model panel."""

import getpass
import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import ModelError
from ..language import t
from ..settings import MODES, home, number_setting, setting, write_whole
from . import recordings
from .budget import Budget
from .client import Client
from .embedded import EmbeddedClient, find_weights
from .embedded.weights import CATALOGUE, EMBEDDED_REPLY_TOKENS
from .functions import Function, as_model
from .model import Model
from .providers import Endpoint, find_endpoint, is_loopback, split_name, typed_keys
from .watch import watcher

VERSION = 3
RENAMED = {  # a choice keeps its model, though the name in a file of that version now means another or none
    (2, "embedded"): "SmolLM2-1.7B-Instruct",
    (2, "embedded:qwen"): "hf:Qwen/Qwen2.5-1.5B-Instruct-GGUF/qwen2.5-1.5b-instruct-q4_k_m.gguf",
}


def connect(
    name: str | Function | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    budget: Budget | None = None,
    mode: str | None = None,
    default: str = "",
) -> Model:
    """The named model; else THINKTWICE_MODEL; else the one chosen in the panel; else the `default` embedded one.

    A name is "provider:NAME", a plain name with a `base_url`, a GGUF file, "hf:OWNER/REPO/FILE.gguf" or "tuned:DIR".
    In place of a name, give a function from a list of messages to text. It is called every time, in every mode.
    """
    if mode not in (None, *MODES):
        raise ModelError(f"The mode {mode!r} is not known. Use auto, replay or live.", "settings")
    calls, limit = number_setting("THINKTWICE_MAX_CALLS"), int(number_setting("THINKTWICE_REPLY_TOKENS") or 0)
    if budget is None and calls is not None:
        budget = Budget(calls=int(calls))
    budget = budget or Budget()
    if callable(name):
        return as_model(name, budget)

    name, ask_key = (name or setting("THINKTWICE_MODEL")).strip(), False
    if not (name or base_url or setting("THINKTWICE_BASE_URL")):
        name, base_url, ask_key = saved_choice()
    provider, served_name = split_name(name)
    local = name.startswith(("embedded", "hf:", "tuned:"))
    elsewhere = base_url or provider.name != "url" or (setting("THINKTWICE_BASE_URL") and not local)
    if not elsewhere and (weights := find_weights(name or default or default_name())):
        client: Client = EmbeddedClient(weights)
        return Model(weights.name, client, weights.address, False, limit or weights.max_tokens, budget, mode, weights)

    endpoint = find_endpoint(provider, base_url, api_key)
    if ask_key and not endpoint.key:
        _ask_for_key(endpoint)

    def locate() -> Endpoint:
        return replace(endpoint, key=(api_key and endpoint.key) or typed_keys.get(endpoint.url) or endpoint.key)

    label = f"{provider.name}:{served_name}".removeprefix("url:")
    client = Client(locate, served_name, label, ours=False)
    # The embedded model keeps its limit when a teacher serves it, so that its recordings still match.
    if label in CATALOGUE:
        limit = limit or EMBEDDED_REPLY_TOKENS
    hosted = bool(provider.hosts) or not is_loopback(endpoint.url)
    return Model(label, client, endpoint.url, hosted, limit or 4096, budget, mode)


def default_name() -> str:
    """SmolLM3, except in a course folder whose lessons were all recorded with another embedded model."""
    recorded = recordings.made_with()
    if len(recorded) == 1 and recorded <= CATALOGUE.keys():
        return recorded.pop()
    return next(iter(CATALOGUE))


def save_choice(name: str, base_url: str | None = None, typed_key: bool = False) -> None:
    """Make this the model of every lesson. The key is not saved, only that one was typed."""
    if not base_url and (weights := find_weights(name)):
        # A relative path would mean another file in another folder.
        if name.startswith("tuned:"):
            name = f"tuned:{Path(weights.adapter).parent}"
        elif not weights.fetch:
            name = str(weights.path)
    choice = {"version": VERSION, "name": name, "base_url": base_url, "typed_key": typed_key}
    write_whole(home() / "model.json", json.dumps(choice))


def saved_choice() -> tuple[str, str | None, bool]:
    """The name and URL that `save_choice` kept, and whether a key was typed. The name is "" if there is none."""
    path = home() / "model.json"
    try:
        choice = json.loads(path.read_text(encoding="utf-8"))
        name = RENAMED.get((choice.get("version"), choice["name"]), choice["name"])
        return str(name), choice["base_url"], choice["typed_key"]
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError, KeyError, TypeError):
        watcher().notice(t("Cannot read the model choice in {path}. Choose again in lesson 00.", path=path))
    return "", None, False


def _ask_for_key(endpoint: Endpoint) -> None:
    """A typed key lives in one kernel's memory, so each other lesson asks for it in a password field."""
    if "ipykernel" in sys.modules or (sys.stdin and sys.stdin.isatty()):
        with suppress(NotImplementedError, EOFError):  # nobody is there to type
            key = getpass.getpass(t("Key for {host} (kept in memory only): ", host=endpoint.host))
            typed_keys[endpoint.url] = find_endpoint(endpoint.provider, endpoint.url, key).key
