"""Public data. None ships with the kit: a file is downloaded when first needed, and checked each time."""

import csv
from functools import cache
from pathlib import Path

from .. import settings
from ..errors import FileError, ModelError

HOST = "https://raw.githubusercontent.com"


def fetch(file: str) -> Path:
    """A file named in sources.tsv, such as "pal/gsm.jsonl": from THINKTWICE_DATA, else from its repository."""
    source, own = _source(file), settings.setting("THINKTWICE_DATA")
    url = f"{HOST}/{source['repo']}/{source['commit']}/{source['path']}"
    if own and (path := Path(own).expanduser() / file).is_file():
        if not _intact(path, source["sha256"]):
            raise FileError(f"{path} is not the published file (its sha256 differs). Replace it with {url}")
        return path
    path = settings.home() / "data" / file
    if not _intact(path, source["sha256"]):
        by_hand = f"save {url} as {file} in a folder, and set THINKTWICE_DATA to that folder."
        if settings.mode() == "replay":
            raise FileError(f"{file} is not here, and replay mode downloads nothing. Use auto mode, or {by_hand}")
        _download(url, path, source["sha256"], f"Check the network and try again, or {by_hand}")
    return path


def credit(file: str) -> str:
    """Who made a file, where it comes from, and its licence."""
    return "{credit} (github.com/{repo}). Licence: {licence}.".format_map(_source(file))


def _download(url: str, path: Path, sha256: str, advice: str) -> None:
    from ..models.download import download
    from ..models.locks import waiting_for

    try:
        with waiting_for(path.with_name(f"{path.name}.lock")):
            if not _intact(path, sha256):  # another notebook may have just fetched it
                path.unlink(missing_ok=True)
                download(url, path, sha256, advice)
    except ModelError as error:
        raise FileError(str(error)) from None
    except OSError as error:
        raise FileError(f"Cannot save {path} ({error.strerror}). Set THINKTWICE_HOME to another folder.") from None


def _intact(path: Path, sha256: str) -> bool:
    return path.is_file() and settings.sha256_of(path) == sha256


def _source(file: str) -> dict[str, str]:
    if file not in sources():
        raise FileError(f"There is no public file {file!r}. Use one of {', '.join(sources())}.")
    return sources()[file]


@cache
def sources() -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()
    return {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}
