"""The server process: llama.cpp on loopback, behind a random key, until nobody uses it."""

import json
import os
import secrets
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from ...settings import number_setting, write_whole
from ..locks import is_held, take, waiting_for

LINGER = 20  # seconds to outlive the last user, so that the next command finds it running
IDLE = 900  # seconds to keep the memory for notebooks that are open but ask nothing


def listen(
    weights: str,
    name: str,
    key: str,
    host: str = "127.0.0.1",
    port: int = 0,
    slots: int = 4,
    adapter: str = "",
    prefixes: Path | None = None,
) -> Any:
    """Start llama.cpp's server. It runs on threads of its own for as long as the result is kept.

    Whoever has the key can write files into `prefixes`, so a server that is shared with others gets no such folder.
    """
    # Those threads spin while they wait for each other. Long spins are ruinous when another program has a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    import xllamacpp  # which reads that setting as it loads

    p = xllamacpp.CommonParams()
    p.model.path, p.model_alias = weights, {name}
    if adapter:
        p.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(adapter, 1.0)]
    p.hostnames, p.port, p.api_keys = [host], port, [key]
    p.ui = p.endpoint_slots = p.cors_credentials = False
    p.cors_origins, p.cors_origins_explicit = "http://localhost", True
    p.n_parallel, p.n_ctx, p.kv_unified = slots, 2048 * slots, False
    p.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # a mapped file would be a second copy in memory
    p.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED  # it is slower on a CPU
    p.slot_prompt_similarity = 0.3  # each kind of prompt keeps a slot, so that its examples are read only once
    p.cache_ram_mib = 128  # for the prefixes that have lost their slot
    if prefixes:
        p.cache_ram_mib, p.slot_save_path = 0, f"{prefixes}{os.sep}"
    p.n_batch = p.n_ubatch = 128  # larger batches take more memory, and are no faster on a CPU
    cores = min(psutil.cpu_count(logical=False) or 2, 8)
    p.cpuparams.n_threads = p.cpuparams_batch.n_threads = int(number_setting("THINKTWICE_THREADS") or max(cores, 2))
    p.verbosity = 1
    return xllamacpp.Server(p)


def in_use(folder: Path, idle: float) -> bool:
    """Whether a living process has asked for a reply lately."""
    for lease in folder.glob("users/*.lock"):
        quiet = time.time() - lease.stat().st_mtime
        if is_held(lease):
            if quiet < idle:
                return True
        else:
            lease.unlink(missing_ok=True)
    return False


def main(weights: str, name: str, folder: Path, slots: int, adapter: str) -> None:
    alive = take(folder / "alive.lock", 10)
    if not alive:
        sys.exit("Another server has this folder.")
    key, idle = secrets.token_urlsafe(32), number_setting("THINKTWICE_IDLE") or IDLE
    for note in folder.glob("slot*.txt"):
        note.unlink()
    (folder / "prefixes").mkdir(exist_ok=True)
    server = listen(weights, name, key, slots=slots, adapter=adapter, prefixes=folder / "prefixes")
    write_whole(folder / "address.json", json.dumps({"url": f"{server.listening_address}/v1", "key": key}))
    last_used = time.monotonic()
    while (folder / "address.json").exists():
        worked = time.process_time()
        time.sleep(1)
        replying = time.process_time() - worked > 0.1  # a long reply must not count as idle time
        with waiting_for(folder / "door.lock"):
            if in_use(folder, idle) or replying:
                last_used = time.monotonic()
            elif time.monotonic() - last_used > min(LINGER, idle):
                (folder / "address.json").unlink(missing_ok=True)
    os._exit(0)  # llama.cpp's threads would keep an ordinary exit waiting


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]), sys.argv[5])
