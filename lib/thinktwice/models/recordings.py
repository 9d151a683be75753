"""Replies from real runs, kept beside the notebooks so that Run All needs no model.

A recording is a JSON Lines file with one reply a line. Only `thinktwice record` writes one.
"""

import json
import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import ThinkTwiceError
from ..settings import lessons_folder, setting
from .reply import Reply

VERSION = 2  # a reply may hold `odds`; version 1 is read as it is
_one_writer = threading.Lock()


def folders() -> list[Path]:
    """Where recordings are looked for, the nearest first."""
    chosen = setting("THINKTWICE_RECORDINGS")
    return [Path(chosen)] if chosen else [Path("recordings"), Path("../recordings"), lessons_folder() / "recordings"]


def made_with() -> set[str]:
    """The models that the nearest recordings are named after, as in LESSON.MODEL.recording.jsonl."""
    found = ({path.name for path in folder.glob("*.recording.jsonl")} for folder in folders())
    return {name.partition(".")[2].removesuffix(".recording.jsonl") for name in next(filter(None, found), set())}


def find(key: str) -> Reply | None:
    for folder in folders():
        for path in sorted(folder.glob("*.recording.jsonl")):
            if reply := _load(path.absolute(), path.stat().st_mtime_ns).get(key):
                return reply
    return None


@lru_cache(maxsize=64)
def _load(path: Path, changed: int) -> dict[str, Reply]:
    replies = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = json.loads(line)
            if entry["version"] > VERSION:
                raise ThinkTwiceError(f"A newer Think Twice recorded {path}. Update the course.")
            replies[entry["key"]] = Reply.restore(entry["reply"], "recorded")
        except (ValueError, TypeError, KeyError):
            raise ThinkTwiceError(
                f"Line {number} of {path} is damaged. Restore the file, or delete it and run `thinktwice record`."
            ) from None
    return replies


def note(key: str, request: dict[str, Any], reply: Reply) -> None:
    """While `thinktwice record` runs a notebook, write down each reply that it uses."""
    if target := os.environ.get("THINKTWICE_RECORD_TO"):
        asked = request["messages"][-1].get("content")  # for people to read; the key covers the whole request
        entry = {"version": VERSION, "key": key, "asked": asked, "reply": reply.stored()}
        with _one_writer, open(target, "a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(entry, ensure_ascii=False) + "\n")
