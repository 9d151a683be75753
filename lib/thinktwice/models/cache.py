"""Live replies, kept in SQLite so that asking again is free. A fault here never costs a reply."""

import json
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from ..language import t
from ..settings import home, setting
from .locks import waiting_for
from .reply import Reply
from .watch import watcher

VERSION = 1
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_one_thread = threading.Lock()
_warned: set[Path] = set()


def get(key: str) -> Reply | None:
    for (stored,) in _execute("SELECT reply FROM replies WHERE key = ?", key):
        try:
            return Reply.restore(json.loads(stored), "cached")
        except (ValueError, TypeError, KeyError):
            watcher().notice(t("A cached reply was damaged, so the model is asked again."))
    return None


def put(key: str, reply: Reply) -> None:
    _execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", key, json.dumps(reply.stored()))


def _execute(statement: str, *values: str) -> list[tuple[str]]:
    path = Path(setting("THINKTWICE_CACHE") or home() / "cache.sqlite")
    try:
        with _one_thread:  # SQLite makes kernels take turns too, but by sleeping, which is slow between threads
            try:
                return _query(path, statement, values)
            except sqlite3.DatabaseError:
                return _mend_and_query(path, statement, values)
    except (OSError, sqlite3.Error) as error:
        if path not in _warned:
            _warned.add(path)
            watcher().notice(
                t(
                    "Replies are not being cached in {path} ({error}). Set THINKTWICE_HOME to another folder.",
                    path=path,
                    error=error,
                )
            )
        return []


def _mend_and_query(path: Path, statement: str, values: tuple[str, ...]) -> list[tuple[str]]:
    """Make the folder, or set a damaged file aside. One kernel at a time, so a new cache is not set aside too."""
    with waiting_for(path.with_suffix(".lock")):
        try:
            return _query(path, statement, values)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in DAMAGED:
                raise
        aside = path.replace(path.with_name(f"cache-damaged-{time.time_ns()}.sqlite"))
        watcher().notice(
            t("The reply cache was damaged. It is set aside as {aside}, and a new one begun.", aside=aside)
        )
        return _query(path, statement, values)


def _query(path: Path, statement: str, values: tuple[str, ...]) -> list[tuple[str]]:
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        database.execute("PRAGMA synchronous = OFF")  # a kill loses nothing, and after a power cut it can be rebuilt
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise OSError(t("a newer Think Twice wrote it"))
        if version == 0:
            database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL)")
            database.execute(f"PRAGMA user_version = {VERSION}")
        return database.execute(statement, values).fetchall()
