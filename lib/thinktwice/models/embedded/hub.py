"""GGUF files from Hugging Face, named as hf:OWNER/REPO:QUANT or hf:OWNER/REPO/FILE.gguf.

The huggingface-hub library is not used, because it throws away a download that was stopped.
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...errors import ModelError
from ...language import phrase, t
from ...settings import setting
from ..watch import watcher

HUB = "https://huggingface.co"
HUB_REFERENCE = re.compile(
    r"(?:hf:|hf\.co/|(?:https://)?huggingface\.co/)(?P<repo>[\w.-]+/[\w.-]+)"
    r"(?::(?P<quant>[\w.-]+)|/(?:(?:resolve|blob)/(?P<revision>[\w.-]+)/)?(?P<file>[\w./-]+\.gguf)(?:\?.*)?)?"
)
SHARD = re.compile(r"-\d{5}-of-(?P<count>\d{5})(?=\.gguf$)")  # a large model is split into numbered files
ADVICE = phrase(
    "A private or gated model needs HF_TOKEN in .env, from an account that has accepted its terms. A token also "
    "allows more requests. If huggingface.co is blocked, set HF_ENDPOINT to a mirror. A mirror never gets HF_TOKEN: "
    "if it needs a token, set THINKTWICE_MIRROR_TOKEN. A new try goes on where this one stopped."
)


def hub_url() -> str:
    return (setting("HF_ENDPOINT") or HUB).rstrip("/")


def hub_token() -> str:
    """HF_TOKEN opens a whole account, so only Hugging Face gets it."""
    if hub_url().lower() == HUB:
        variable = "HF_TOKEN"
    else:
        variable = "THINKTWICE_MIRROR_TOKEN"
    token = setting(variable)
    if not re.fullmatch("[!-~]*", token):
        raise ModelError(
            t("{variable} has a space or a character that no token has. Copy it again.", variable=variable), "key"
        )
    return token


def fetch_gguf(reference: re.Match[str], path: Path) -> None:
    """Make `path`: the file itself, or for a split model a folder of all its files."""
    repo = reference["repo"]
    listing = path.with_suffix(".json")
    file = reference["file"] or _choose(repo, reference["quant"], listing)
    revision = reference["revision"] or "main"
    watcher().notice(t("Downloading {file} once, into {parent}.", file=SHARD.sub("", file), parent=path.parent))
    split = SHARD.search(file)
    if not split or int(split["count"]) < 2:
        return _get(f"{repo}/resolve/{revision}/{file}", path)
    commit = _commit(repo, revision, listing)
    parts = path.with_suffix(".parts") / (commit or "unknown")
    if not (commit and parts.exists()):  # files that came earlier may belong to another version
        shutil.rmtree(parts.parent, ignore_errors=True)
    for number in range(1, int(split["count"]) + 1):
        ending = f"-{number:05}-of-{split['count']}"
        _get(f"{repo}/resolve/{commit or revision}/{SHARD.sub(ending, file)}", parts / f"model{ending}.gguf")
    parts.replace(path)
    shutil.rmtree(parts.parent, ignore_errors=True)


def _commit(repo: str, revision: str, listing: Path) -> str:
    """The commit that a revision stands for now, or "" if the mirror does not tell."""
    try:
        match _about(f"{repo}/revision/{revision}", listing):
            case {"sha": str(commit)} if re.fullmatch("[0-9a-f]{40}", commit):
                return commit
    except ModelError:
        if any(listing.with_suffix(".parts").glob("?" * 40)):  # it has told before, so keep what has come
            raise
    return ""


def _choose(repo: str, quant: str | None, listing: Path) -> str:
    """The repository's one model with this quantisation."""
    try:
        files = [entry["rfilename"] for entry in _about(repo, listing)["siblings"]]
    except (KeyError, TypeError):
        files = []
    first_files: dict[str, str] = {}
    for file in sorted(files):
        if file.endswith(".gguf") and "mmproj" not in file:
            first_files.setdefault(SHARD.sub("", file), file)
    ending = ""
    if quant:
        ending = rf"(?i)(^|[-._/]){re.escape(quant)}\.gguf$"
    wanted = [file for model, file in first_files.items() if re.search(ending, model)]
    if len(wanted) != 1:
        offered = ", ".join(first_files.values()) or "none"
        raise ModelError(
            t("Name one GGUF file of {repo}, as hf:{repo}/FILE.gguf. It has: {offered}.", repo=repo, offered=offered),
            "model",
        )
    return wanted[0]


def _about(repo: str, listing: Path) -> Any:
    """What the hub says of a repository, or None if that cannot be read. It passes through the file `listing`."""
    _get(f"api/models/{repo}", listing)
    try:
        return json.loads(listing.read_bytes())
    except ValueError:
        return None
    finally:
        listing.unlink()


def _get(address: str, path: Path) -> None:
    from ..download import download

    download(f"{hub_url()}/{quote(address)}", path, advice=ADVICE, token=hub_token())
