"""A download that shows progress, tries again from where it broke off, and appears only when it is whole."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from ..errors import ModelError
from ..language import phrase, t, translated
from ..settings import sha256_of
from . import client
from .network import http_client
from .watch import watcher

ADVICE = phrase(
    "The recorded lessons still work without it. For live answers, check the network and try again: the download "
    "goes on where it stopped. If huggingface.co is blocked, set HF_ENDPOINT to a mirror."
)
MEANINGS = {
    401: phrase("it shows this only to a valid token, if it exists"),
    403: phrase("access is refused"),
    404: phrase("check the name"),
    429: phrase("too many requests, so wait a few minutes"),
}


@dataclass
class Refused(Exception):
    """Why a try failed, in words. If the cause is `passing`, another try may work."""

    cause: str
    passing: bool = False


def download(url: str, path: Path, sha256: str = "", advice: str = ADVICE, token: str = "") -> None:
    """A `token` goes to the URL's own server, and does not follow a redirect to another."""
    if path.exists():
        return
    part = path.with_name(path.name + ".part")
    part.parent.mkdir(parents=True, exist_ok=True)
    tries = furthest = 0
    while refusal := _attempt(url, part, sha256, token):
        tries += 1
        if _size(part) > furthest:  # give up only after several tries in a row that got no further
            tries, furthest = 1, _size(part)
        if not refusal.passing or tries >= client.TRIES:
            raise ModelError(
                t(
                    "Could not download {file} from {host} ({cause}). {advice}",
                    file=url.split("/")[-1],
                    host=urlsplit(url).hostname,
                    cause=refusal.cause,
                    advice=translated(advice),
                ),
                "download",
            )
        watcher().pause(client.FIRST_WAIT * 4 ** (tries - 1))
    part.replace(path)
    _discard(part)


def _attempt(url: str, part: Path, sha256: str, token: str) -> Refused | None:
    """One try. Returns why it failed, or None if `part` is now the whole file."""
    try:
        resumed = _fetch(url, part, bool(sha256), token)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError):
        return Refused(t("no connection, or it broke"), passing=True)
    except Refused as refusal:
        return refusal
    if sha256 and sha256_of(part) != sha256:
        _discard(part)
        return Refused(t("it arrived damaged, and has been removed"), passing=resumed)
    return None


def _fetch(url: str, part: Path, pinned: bool, token: str) -> bool:
    """Returns whether it built on an earlier try, which needs a checksum or the same version of the file."""
    version, done = "", 0
    with suppress(FileNotFoundError):
        version = _version_file(part).read_text(encoding="utf-8", errors="replace")
    if pinned or version:
        done = _size(part)
    headers = {"Accept-Encoding": "identity"}
    if done:
        headers["Range"] = f"bytes={done}-"
    if token:
        headers["Authorization"] = f"Bearer {token}"
    with (
        http_client(url) as http,
        http.stream("GET", url, headers=headers, follow_redirects=True) as response,
    ):
        resumed = bool(done) and response.status_code == 206
        changed = resumed and not pinned and _version(response) != version
        if changed or (done and response.status_code == 416):  # 416: nothing lies past the part that we have
            _discard(part)
            return _fetch(url, part, pinned, token)
        _require_a_file(response)
        if not resumed:
            _discard(part)
            _version_file(part).write_text(_version(response), encoding="utf-8")
        _append(response, part)
    return resumed


def _require_a_file(response: httpx2.Response) -> None:
    status = response.status_code
    if not response.is_success:
        meaning = translated(MEANINGS.get(status, t("a fault of its own, so try again later")))
        cause = t("the server answered {status_code}: {meaning}", status_code=status, meaning=meaning)
        raise Refused(cause, passing=status in (408, 429) or status >= 500)
    if "html" in response.headers.get("content-type", ""):
        raise Refused(t("a web page came instead, perhaps the network's login page"))


def _append(response: httpx2.Response, part: Path) -> None:
    done = _size(part)
    total = done + int(response.headers.get("content-length", 0))
    if span := re.fullmatch(r"bytes ([0-9]+)-[0-9]+/([0-9]+)", response.headers.get("content-range", "")):
        if int(span[1]) != done:
            _discard(part)
            raise ValueError("The server sent another piece of the file.")
        total = int(span[2])
    with part.open("ab") as file:
        for chunk in response.iter_bytes():
            done += file.write(chunk)
            watcher().pause()
            if total > 5e6:
                watcher().progress("Downloading", done, total, "B")
    if span and done < total:
        raise ValueError("The server sent only some of the rest.")


def _version(response: httpx2.Response) -> str:
    """What tells this version of the file from any other. A weak ETag, which starts with W/, does not."""
    tag: str = response.headers.get("etag", "")
    if tag and not tag.startswith("W/"):
        return tag
    return str(response.headers.get("last-modified", ""))


def _version_file(part: Path) -> Path:
    return part.with_name(part.name + ".version")


def _size(part: Path) -> int:
    if part.exists():
        return part.stat().st_size
    return 0


def _discard(part: Path) -> None:
    part.unlink(missing_ok=True)
    _version_file(part).unlink(missing_ok=True)
