"""From a model's name to the server that has it, and the key that may be sent there."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from ..datafiles import read_toml
from ..errors import ModelError
from ..language import phrase, t
from ..settings import setting


@dataclass(frozen=True)
class Provider:
    """A preset. `providers.toml` explains the fields."""

    name: str
    title: str
    aliases: Sequence[str] = ()
    url: str = ""
    url_variable: str = ""
    path: str = "/v1"
    key_variable: str = ""
    hosts: Sequence[str] = ()
    limit_name: str = "max_tokens"
    extra: dict[str, Any] = field(default_factory=dict)
    top_logprobs: int = 20
    takes_schema: bool = True
    reserves_tokens: bool = False
    quota_is_rate: bool = False
    cuts_prompts: bool = False
    models_url: str = ""
    start: str = phrase("Check that the server is running and that this machine is online")
    timeout: float = 300  # seconds of silence

    @property
    def usual_url(self) -> str:
        if self.url_variable:
            return setting(self.url_variable)
        return self.url

    def runs(self, url: str) -> bool:
        """Whether an address is at one of this provider's own hosts."""
        host = f".{urlsplit(url).hostname}"
        return any(host.endswith(f".{known}") for known in self.hosts)


PROVIDERS = {name: Provider(name, **preset) for name, preset in read_toml(Path(__file__).with_suffix(".toml")).items()}

typed_keys: dict[str, str] = {}  # from password fields, by address; in this process's memory only


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    url: str
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def key_variable(self) -> str:
        """Where to put this server's key."""
        usual = self.url == self.provider.url or self.provider.runs(self.url)
        if usual and self.provider.key_variable:
            return self.provider.key_variable
        return "THINKTWICE_API_KEY"


def split_name(name: str) -> tuple[Provider, str]:
    """ "ollama:llama3:8b" is Ollama's "llama3:8b". A name with no known prefix belongs to a plain URL."""
    prefix, _, rest = name.partition(":")
    for provider in PROVIDERS.values():
        if prefix.lower() in (provider.name, *provider.aliases):
            return provider, rest.strip()
    return PROVIDERS["url"], name


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def find_endpoint(provider: Provider, base_url: str | None = None, api_key: str | None = None) -> Endpoint:
    """Fill in what the caller left out from the settings and the preset."""
    set_provider, set_url = split_name(setting("THINKTWICE_MODEL"))[0], setting("THINKTWICE_BASE_URL")
    if provider is set_provider:
        url = base_url or set_url or provider.usual_url
    else:
        url = base_url or provider.usual_url or set_url
    if not url:
        raise ModelError(
            t(
                "This model has no address. Put its provider before its name, as in ollama:NAME ({providers}), or give "
                "the server's URL with base_url=, --base-url or {variable}.",
                providers=", ".join(PROVIDERS),
                variable=provider.url_variable or "THINKTWICE_BASE_URL",
            ),
            "settings",
        )
    url = _tidy(url, provider)

    key = (api_key or typed_keys.get(url) or _key_in_settings(provider, url, set_provider, set_url)).strip()
    if not re.fullmatch("[!-~]*", key):
        raise ModelError(t("The key has a space or a character that no key has. Copy it again."), "key")
    return Endpoint(provider, url, key)


def _key_in_settings(provider: Provider, url: str, set_provider: Provider, set_url: str) -> str:
    """THINKTWICE_API_KEY belongs to the server that the other settings name, if they name one.

    A hosted provider has a variable of its own, and gets this one only if THINKTWICE_BASE_URL is its address.
    """
    own_key, usual_key = setting("THINKTWICE_API_KEY"), ""
    if provider.key_variable and (provider.runs(url) or (not provider.hosts and is_loopback(url))):
        usual_key = setting(provider.key_variable)
    if not set_url and provider.runs(url):
        return usual_key
    set_url = set_url or set_provider.usual_url
    if not set_url:
        return usual_key or own_key
    if urlsplit(_tidy(set_url, set_provider))[:2] == urlsplit(url)[:2]:
        return own_key or usual_key
    return usual_key


def _tidy(url: str, provider: Provider) -> str:
    """Check an address, without repeating it in a message: a key may have been pasted into it."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise ModelError(t("The server's URL is not valid. Write it like http://localhost:8000/v1."), "settings")
    if "@" in parts.netloc or parts.query:
        raise ModelError(
            t(
                "The server's URL holds a password or a ?query. Remove that part, and give any key as "
                "THINKTWICE_API_KEY."
            ),
            "settings",
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or provider.path
    return urlunsplit((parts.scheme, parts.netloc.lower(), path, "", ""))
