"""Where a local model's GGUF file is, and how to get it if it is not there yet."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...datafiles import read_toml
from ...errors import ModelError
from ...language import t
from ...settings import digest, models_folder, sha256_of
from ...store import Store
from ..locks import waiting_for
from ..watch import watcher
from .hub import HUB_REFERENCE, fetch_gguf, hub_url

CATALOGUE = read_toml(Path(__file__).with_name("models.toml"))
SMALL = "SmolLM2-360M-Instruct"
REPAIRED = "embedded:repaired"  # lesson 07's tuned model. benchmarks/repair.py made its adapter
EMBEDDED_REPLY_TOKENS = 400  # these small models can loop, and each token takes time
TUNING, ADAPTER = "tuning.jsonl", "adapter.gguf"  # in a tuned model's folder: what was tuned, and the result


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path
    address: str
    fetch: Callable[[Path], None] | None = None  # makes the file; None for the user's own
    max_tokens: int = 1024
    slots: int = 2  # replies that its server writes at once
    adapter: str = ""  # a LoRA adapter's file, which the server applies to the weights
    base: str = ""  # the name of the model that was tuned

    @property
    def file(self) -> Path:
        """What the server opens. A split model is a folder, and the server finds the rest from its first file."""
        if self.path.is_dir():
            return min(self.path.glob("*.gguf"), default=self.path)
        return self.path

    def ensure(self) -> None:
        """Get the file, once, however many notebooks ask. It appears only when it is whole."""
        if self.path.exists() or not self.fetch:
            return
        with waiting_for(self.path.with_suffix(".lock"), t("Another notebook is downloading the model. Waiting.")):
            if not self.path.exists():
                self.fetch(self.path)


def find_weights(name: str) -> Weights | None:
    """The weights that a name stands for, or None if it names no local model."""
    for title, entry in CATALOGUE.items():
        if name.lower() in (title.lower(), *entry["aliases"]):
            path = models_folder() / f"{title}-{entry['quantisation']}.gguf"
            return Weights(title, path, entry["commit"], partial(_build, title), EMBEDDED_REPLY_TOKENS, entry["slots"])
    if name.lower() == REPAIRED:
        return _tuned(Path(__file__).with_name("repaired"))
    if name.startswith("tuned:"):
        return _tuned(Path(name.removeprefix("tuned:")).expanduser().resolve())
    if reference := HUB_REFERENCE.fullmatch(name):
        title = reference["file"] or name[reference.start("repo") :]
        path = models_folder() / f"{re.sub(r'[^A-Za-z0-9.-]', '_', title)}-{digest(name)[:8]}.gguf"
        return Weights(title, path, name, partial(fetch_gguf, reference))
    if name.startswith(("hf:", "embedded:")):
        aliases = ", ".join([*(entry["aliases"][-1] for entry in CATALOGUE.values()), REPAIRED])
        raise ModelError(
            t(
                "{name!r} is not known. Use {aliases}, hf:OWNER/REPO:QUANT or hf:OWNER/REPO/FILE.gguf.",
                name=name,
                aliases=aliases,
            ),
            "model",
        )
    if name.lower().endswith(".gguf"):
        path = Path(name).expanduser().resolve()
        if not path.is_file():
            raise ModelError(
                t("There is no file {path}. Check the path, or use hf:OWNER/REPO/FILE.gguf.", path=path), "model"
            )
        return Weights(path.name, path, f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}")
    return None


def _tuned(folder: Path) -> Weights:
    """The name comes from the adapter's contents, so it shares no cached or recorded reply with any other model."""
    adapter = folder / ADAPTER
    bases = Store(folder / TUNING).read(lambda entry: str(entry["base"]))
    if not (bases and (base := find_weights(bases[0])) and adapter.is_file()):
        raise ModelError(t("{path} holds no finished tuning. Run `thinktwice tune` to the end.", path=folder), "model")
    key = sha256_of(adapter)
    return replace(base, name=f"{base.name}-tuned-{key[:8]}", address=key, adapter=str(adapter), base=base.name)


def published_folder(title: str) -> Path:
    """Where tuning keeps a model as its makers publish it."""
    return models_folder() / title


def needs(entry: dict[str, Any]) -> str:
    """What a model of the catalogue asks of this computer."""
    return t(
        "a one-time download of {size:.1f} GB, then {disk:.1f} GB of disk and about {memory:.1f} GB of memory",
        size=entry["size"] / 1e9,
        disk=entry["disk"] / 1e3,
        memory=entry["memory"] / 1e3,
    )


def _require_disk(entry: dict[str, Any], parts: Path) -> None:
    """Converting holds the download, a temporary copy of the result and the result on disk at once."""
    parts.mkdir(parents=True, exist_ok=True)
    needed = entry["size"] + 2 * entry["disk"] * 1e6
    free = shutil.disk_usage(parts).free + sum(file.stat().st_size for file in parts.iterdir())
    if free < needed:
        raise ModelError(
            t(
                "Setting up this model takes {needed:.1f} GB of disk for a while, and {folder} has {free:.1f} GB free. "
                "Nothing was downloaded. Free some space, set THINKTWICE_MODELS to a folder on another disk, or "
                "choose a smaller model.",
                needed=needed / 1e9,
                folder=parts.parent,
                free=free / 1e9,
            ),
            "download",
        )


def fetch_published(entry: dict[str, Any], folder: Path) -> None:
    """Download a model as its makers publish it. The weights come last, so they show that the rest is there."""
    from ..download import download

    base = f"{hub_url()}/{entry['repo']}/resolve/{entry['commit']}"
    for name in ("config.json", "tokenizer_config.json", "tokenizer.json"):
        download(f"{base}/{name}", folder / name)
    for name, sha256 in entry["weights"].items():
        download(f"{base}/{name}", folder / name, sha256)


def _build(title: str, path: Path) -> None:
    from .convert import convert

    entry, kept = CATALOGUE[title], published_folder(title)
    if all((kept / name).exists() for name in entry["weights"]):
        convert(kept, kept / "model.gguf", entry["quantisation"])
        (kept / "model.gguf").replace(path)
        return
    watcher().notice(t("The first live answer needs {needs} ({repo}).", needs=needs(entry), repo=entry["repo"]))
    if entry["size"] > CATALOGUE[SMALL]["size"]:
        less = needs(CATALOGUE[SMALL])
        watcher().notice(t("On a small computer, stop now and choose embedded:360m. It needs {needs}.", needs=less))
    parts = path.with_suffix(".parts")
    _require_disk(entry, parts)
    fetch_published(entry, parts)
    try:
        convert(parts, parts / "model.gguf", entry["quantisation"])
    except (ValueError, KeyError):
        for small in parts.glob("*.json"):
            small.unlink()
        raise ModelError(t("A downloaded file was damaged, and has been removed. Try again."), "download") from None
    (parts / "model.gguf").replace(path)
    shutil.rmtree(parts, ignore_errors=True)
