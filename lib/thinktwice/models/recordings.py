"""Replies from real runs, kept beside the notebooks so that Run All needs no model.

A recording is a JSON Lines file with one reply a line. Only `thinktwice record` writes one.
"""

import os
from functools import lru_cache
from pathlib import Path

from ..settings import lessons_folder, setting
from ..store import Store
from .reply import Reply, Request

VERSION = 2  # a reply may hold `odds`; version 1 is read as it is


def folders() -> list[Path]:
    """Where recordings are looked for, the nearest first."""
    if chosen := setting("THINKTWICE_RECORDINGS"):
        return [Path(chosen)]
    return [Path("recordings"), Path("../recordings"), lessons_folder() / "recordings"]


def made_with() -> set[str]:
    """The models that the nearest recordings are named after, as in LESSON.MODEL.recording.jsonl."""
    for folder in folders():
        if paths := list(folder.glob("*.recording.jsonl")):
            return {path.name.partition(".")[2].removesuffix(".recording.jsonl") for path in paths}
    return set()


def find(key: str) -> Reply | None:
    for folder in folders():
        for path in sorted(folder.glob("*.recording.jsonl")):
            if reply := _load(path.absolute(), path.stat().st_mtime_ns).get(key):
                return reply
    return None


@lru_cache(maxsize=64)
def _load(path: Path, changed: int) -> dict[str, Reply]:
    return dict(Store(path, VERSION).read(lambda entry: (entry["key"], Reply.restore(entry["reply"], "recorded"))))


def note(key: str, request: Request, reply: Reply) -> None:
    """While `thinktwice record` runs a notebook, write down each reply that it uses."""
    if target := os.environ.get("THINKTWICE_RECORD_TO"):
        asked = request["messages"][-1].get("content")  # for people to read; the key covers the whole request
        Store(Path(target), VERSION).add({"key": key, "asked": asked, "reply": reply.stored()})
