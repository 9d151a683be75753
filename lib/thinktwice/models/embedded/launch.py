"""Find the running server for a model, or start it. All of a user's notebooks share one.

They meet in a folder that only this user can read:

    door.lock      held while someone looks for the server, starts it or ends it
    alive.lock     held by the server for as long as it lives
    address.json   its URL and random key
    users/*.lock   each held by a process that uses it, and touched at every call

The other files there belong to `slots.py`.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import ModelError
from ...language import t
from ...settings import digest, home, setting
from ..locks import is_held, take, waiting_for
from ..providers import Endpoint, Provider
from ..watch import watcher
from .processes import is_alive, start_detached
from .weights import Weights

PROVIDER = Provider(
    "embedded",
    "Embedded model",
    extra={"chat_template_kwargs": {"enable_thinking": False}},
    start="Run `thinktwice doctor`",
    timeout=1200,  # a slow CPU needs over five minutes to read two long prompts at once
)
_leases: dict[Path, Any] = {}


def server_folder(weights: Weights) -> Path:
    return home() / "servers" / digest(str(weights.path), weights.address)[:12]


def locate(weights: Weights) -> Endpoint:
    try:
        weights.ensure()
        folder = server_folder(weights)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with waiting_for(folder / "door.lock"):
            lease = folder / "users" / f"{os.getpid()}.lock"
            _leases[lease] = _leases.get(lease) or take(lease, 5)
            lease.touch()
            if not (is_held(folder / "alive.lock") and (folder / "address.json").exists()):
                _start(weights, folder)
            return Endpoint(PROVIDER, **json.loads((folder / "address.json").read_bytes()))
    except OSError as error:
        raise ModelError(
            t(
                "Cannot set up the embedded model ({error}). Free some disk space, or set THINKTWICE_HOME to a folder "
                "that you can write to.",
                error=error,
            ),
            "start",
        ) from None


def _start(weights: Weights, folder: Path) -> None:
    import psutil

    (folder / "address.json").unlink(missing_ok=True)
    arguments = str(weights.file), weights.name, str(folder), str(weights.slots), weights.adapter
    command = [sys.executable, "-m", f"{__package__}.server", *arguments]
    environment = os.environ | {name: setting(name) for name in ("THINKTWICE_IDLE", "THINKTWICE_THREADS")}
    with (folder / "server.log").open("wb") as log:
        pid = start_detached(command, log, cwd=folder, env=environment)
    started, size = time.monotonic(), 0
    try:
        while not (folder / "address.json").exists():
            if not is_alive(pid) or time.monotonic() > started + 300:
                remedy = t("Check that it is a whole GGUF file")
                if weights.fetch:
                    remedy = t("Delete it to download it again")
                raise ModelError(
                    t(
                        "The model server could not start with {path}. {remedy}, and see that there is memory for it. "
                        "The details are in {log}.",
                        path=weights.path,
                        remedy=remedy,
                        log=folder / "server.log",
                    ),
                    "start",
                )
            if time.monotonic() > started + 2:
                with suppress(psutil.Error):  # the server has just ended, which the next turn reports
                    size = weights.file.stat().st_size
                    loaded = psutil.Process(pid).memory_info().rss
                    watcher().progress("Loading the model", min(loaded, size - 1), size, "B")
            watcher().pause(0.05)
        if size:
            watcher().progress("Loading the model", size, size, "B")
    except BaseException:
        with suppress(psutil.Error):
            psutil.Process(pid).kill()
        raise
