"""A download that shows progress, resumes where it broke off, and appears only when it is whole."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from ..errors import ModelError
from ..language import phrase, retell, t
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


def download(url: str, path: Path, sha256: str = "", advice: str = ADVICE, token: str = "") -> None:
    """A `token` goes to the URL's own server, and does not follow a redirect to another."""
    if path.exists():
        return
    part = path.with_name(path.name + ".part")
    part.parent.mkdir(parents=True, exist_ok=True)
    try:
        _fetch(url, part, token)
        with part.open("rb") as file:
            intact = not sha256 or hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not intact:
            part.unlink()
            raise ValueError(t("it arrived damaged, and has been removed"))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        cause = error if type(error) is ValueError else t("no connection, or it broke")
        host = urlsplit(url).hostname
        raise ModelError(
            t(
                "Could not download {file} from {host} ({cause}). {advice}",
                file=url.split("/")[-1],
                host=host,
                cause=cause,
                advice=retell(advice),
            ),
            "download",
        ) from None
    part.replace(path)


def _fetch(url: str, part: Path, token: str) -> None:
    done = part.stat().st_size if part.exists() else 0
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={done}-"} if done else {})}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    with (
        http_client(url) as client,
        client.stream("GET", url, headers=headers, follow_redirects=True) as response,
    ):
        if response.status_code == 416 and done:  # nothing lies past the part that we have
            part.unlink()
            return _fetch(url, part, token)
        if response.is_error:
            meaning = MEANINGS.get(response.status_code, t("a fault of its own, so try again later"))
            raise ValueError(
                t(
                    "the server answered {status_code}: {meaning}",
                    status_code=response.status_code,
                    meaning=retell(meaning),
                )
            )
        if "html" in response.headers.get("content-type", ""):
            raise ValueError(t("a web page came instead, perhaps the network's login page"))
        done = done if response.status_code == 206 else 0
        total = done + int(response.headers.get("content-length", 0))
        with part.open("ab" if done else "wb") as file:
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                watcher().pause()
                if total > 5e6:
                    watcher().progress("Downloading", done, total, "B")
