"""Settings, from the environment or a `.env` file, and the folders that the kit uses."""

import codecs
import hashlib
import io
import json
import os
import re
from functools import lru_cache
from pathlib import Path

from .errors import ThinkTwiceError

MODES = ("auto", "replay", "live")
PACKAGED = "thinktwice_course"


def setting(name: str) -> str:
    """A variable's value from the environment, else from the nearest `.env` file, else ""."""
    value = os.environ[name] if name in os.environ else _dotenv().get(name)
    return (value or "").strip()


def number_setting(name: str) -> float | None:
    if not (text := setting(name)):
        return None
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", text):
        raise ThinkTwiceError(f"{name} is {text!r}. Set it to a number, such as 100.")
    return float(text)


def _dotenv() -> dict[str, str | None]:
    """Read afresh each time, so that a key added to the file works without restarting the kernel."""
    for path in _dotenv_places(os.getcwd()):
        if os.path.isfile(path):
            try:
                return _parse_dotenv(path.read_bytes())
            except OSError as error:
                raise ThinkTwiceError(f"Cannot read {path} ({error.strerror}). Fix or remove it.") from None
    return {}


@lru_cache(maxsize=8)
def _dotenv_places(folder: str) -> list[Path]:
    return [place / ".env" for place in (Path(folder), *Path(folder).parents)]


@lru_cache(maxsize=8)
def _parse_dotenv(data: bytes) -> dict[str, str | None]:
    from dotenv import dotenv_values

    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell writes it
    return dotenv_values(stream=io.StringIO(data.decode("utf-16" if wide else "utf-8-sig", "replace")))


def mode() -> str:
    """Where replies may come from."""
    value = setting("THINKTWICE_MODE").lower() or "auto"
    if value not in MODES:
        raise ThinkTwiceError(f"THINKTWICE_MODE is {value!r}. Set it to auto, replay or live.")
    return value


def home() -> Path:
    """The folder for the cache, memory, runs and the chosen model."""
    from platformdirs import user_data_path

    return Path(setting("THINKTWICE_HOME") or user_data_path("thinktwice", False)).expanduser().absolute()


def models_folder() -> Path:
    """The folder for model weights."""
    return Path(setting("THINKTWICE_MODELS") or home() / "models").expanduser().absolute()


def lessons_folder() -> Path:
    """The course's own notebooks: in the checkout, or else the copy that came in the wheel."""
    library = Path(__file__).parents[1]
    return (library.parent if (library.parent / "start.py").exists() else library / PACKAGED) / "notebooks"


def digest(*parts: object) -> str:
    """A name for some data, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_whole(path: Path, text: str) -> None:
    """Write a file so that a reader, or a crash, never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.part")
    draft.write_bytes(text.encode("utf-8", "replace"))
    draft.replace(path)
