"""The pool of interpreter processes. Every run gets a new session in one of them."""

import atexit
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..errors import ThinkTwiceError
from ..language import phrase, t
from . import messages
from .guest_files import GUEST_FILES, guest_source
from .program import Prepared
from .results import Limits, Stopped
from .streams import Streams

if TYPE_CHECKING:
    from pydantic_monty import Monty

MAX_WORKERS = 4
PROGRAM_FILE = "<python-input-0>"

_pools: dict[int, "Monty"] = {}  # by process id: a forked child must not share its parent's workers
_lock = threading.Lock()


def execute(program: Prepared, limits: Limits, streams: Streams) -> Any:
    """Return the result that the program names and the value of its last expression, or raise `Stopped`."""
    import pydantic_monty as monty

    try:
        return _feed_a_live_worker(program, limits, streams)
    except monty.MontyConversionError:
        raise ThinkTwiceError("The inputs must be numbers, text, dates, or lists and dicts of these.") from None
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        frames = error.traceback()
        lines = [frame.line for frame in frames if frame.filename == PROGRAM_FILE]
        line = None
        if lines:
            line = program.original_line(lines[-1])
        raise messages.explain(error.exception(), line, len(frames), program.code, limits) from None
    except monty.MontyError as error:
        if isinstance(error, monty.MontyCrashedError) and error.timed_out:
            raise messages.too_slow(limits) from None
        raise Stopped("error", phrase("The sandbox process stopped unexpectedly. Run the program again.")) from None
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise Stopped("unsupported", phrase("The sandbox cannot hand back this program's value.")) from None
    finally:
        if streams.overflowed:  # however the run ended, this is why
            raise Stopped(
                "error",
                phrase(
                    "The program printed more than the output limit of {output:,} characters.", output=limits.output
                ),
            )


def _feed_a_live_worker(program: Prepared, limits: Limits, streams: Streams) -> object:
    """Start again if the worker was killed from outside, which can happen to all of them at once."""
    from pydantic_monty import MontyCrashedError

    deadline = time.monotonic() + limits.seconds
    for _ in range(MAX_WORKERS):
        try:
            return _feed(program, limits, streams)
        except MontyCrashedError as error:
            if error.timed_out or streams.overflowed or time.monotonic() > deadline:
                raise
            streams.clear()
    return _feed(program, limits, streams)


def _feed(program: Prepared, limits: Limits, streams: Streams) -> object:
    from pydantic_monty import MontyRuntimeError

    with _pool().checkout(
        limits={
            "max_feed_duration_secs": min(limits.seconds, 1e9),
            "max_memory": int(min(limits.memory, 2**50)),
        },
        os_policy={"sleep": "zero", "random_start": {"seed": 0}},
        assert_message_annotations=False,
    ) as session:
        worker = session.worker_pid

        def on_print(stream: str, text: str) -> None:
            nonlocal worker
            streams.write(stream, text)
            if streams.overflowed and worker:  # or an endless printer would run on to the time limit
                with suppress(OSError):
                    os.kill(worker, signal.SIGTERM)
                worker = None

        def finish() -> None:
            """Ask a trace that left steps out which were the last ones."""
            if streams.notes("left out"):
                session.feed_run("_tt_finish()", print_callback=on_print)

        try:
            value = session.feed_run(program.source, inputs=program.inputs, print_callback=on_print, os=_on_os_call)
        except MontyRuntimeError as error:
            if not isinstance(error.exception(), TimeoutError | MemoryError):  # a limit leaves the session unusable
                finish()
            raise
        finish()
        return value


def _on_os_call(*, name: str, args: tuple[Any, ...], **_: Any) -> str:
    """Serve the guest modules and refuse everything else."""
    if name == "Path.read_text":
        path = str(args[0])
        if path in GUEST_FILES:
            return guest_source(GUEST_FILES[path])
        if path.endswith(".py"):  # an import, looking for its module
            raise FileNotFoundError(messages.NO_FILES)
    if "env" in name:
        raise PermissionError(messages.NO_ENVIRONMENT)
    raise PermissionError(messages.NO_FILES)


def _pool() -> "Monty":
    import pydantic_monty as monty

    with _lock:
        if os.getpid() not in _pools:
            try:
                _pools[os.getpid()] = monty.Monty(max_processes=MAX_WORKERS).__enter__()
            except (OSError, RuntimeError, monty.MontyError) as error:
                raise ThinkTwiceError(
                    t("The sandbox could not start ({error}). Reinstall the package pydantic-monty.", error=error)
                ) from error
            if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
                shell.observe(lambda _: _close(), "exit_now")  # or a restart waits for the workers until it times out
        return _pools[os.getpid()]


@atexit.register
def _close() -> None:
    if pool := _pools.pop(os.getpid(), None):
        pool.__exit__(None, None, None)
