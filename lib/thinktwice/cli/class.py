"""thinktwice class"""

import argparse
import socket
import sys

import psutil
import segno

from ..course.classroom.board import Board
from ..course.classroom.folder import class_folder
from ..course.classroom.relay import Relay
from ..course.classroom.resuming import SavedClass
from ..course.classroom.server import Room, serve
from ..errors import ThinkTwiceError
from ..language import LANGUAGES, set_language
from ..models import Budget, connect
from ..settings import mode
from .common import count
from .serve import add_listening_options, free_port, reach

FILES_EACH, FILES_BESIDES = 24, 128  # a learner's kernel takes 13 open files, and their browser a few connections


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME", help="such as ollama:NAME or x.gguf; default: your chosen model")
    parser.add_argument("--base-url", metavar="URL", help="any OpenAI-compatible server")
    parser.add_argument("--max-calls", type=count, metavar="N", help="the most live calls for the whole class")
    add_listening_options(parser, 8866)
    parser.add_argument("--learners", type=count, default=40, metavar="N", help="the most at once (default 40)")
    parser.add_argument("--idle", type=float, default=15, metavar="MINUTES", help="until a page ends (default 15)")
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="of the projector; learners pick their own")
    parser.add_argument("--new", action="store_true", help="new codes and an empty board; default: carry on today's")


def run(options: argparse.Namespace) -> None:
    if not (options.learners and 0 < options.idle <= 1440):
        raise ThinkTwiceError("--learners must be 1 or more, and --idle from above 0 to 1440. Try 40 and 15.")
    port = free_port(options)
    allow_open_files(options.learners)
    budget = None if options.max_calls is None else Budget(options.max_calls)
    model = connect(options.model, base_url=options.base_url, budget=budget)
    model.client.require_name()
    if model.weights and mode() != "replay":  # now, so that the class needs no internet
        model.weights.ensure()
    set_language(options.lang)
    slots = min(options.slots, model.weights.slots) if model.weights else options.slots
    host, *others = _own_addresses() if options.host == "0.0.0.0" else [options.host]
    saved = SavedClass(port, options.new)
    relay = Relay(model, Board(saved.results, saved.save), slots)
    with class_folder() as folder, socket.create_server(("127.0.0.1", 0)) as desk:
        room = Room(relay, folder, f"http://{host}:{port}", options.learners, desk, saved.keys)
        segno.make(room.join_address).terminal(compact=True)
        print(f"Learners join at    {room.join_address}")
        print(f"For the projector   {room.projector_address}")
        print(f"For you alone       {room.teacher_address} (on this computer only)\n")
        if saved.resumed:
            print("This carries on the last class, with its codes and its counts. For another class, add --new.")
        if others:
            print(f"If phones cannot reach that address, give --host one of these: {', '.join(others)}.")
        print(f"{reach(options.host)}\nPress Ctrl+C to stop. Learners' texts are then deleted.", flush=True)
        serve(room, options.host, port, options.idle)


def allow_open_files(learners: int) -> None:
    """Raise this process's limit, which is 256 on a Mac. Past it, the class would hang."""
    if sys.platform == "win32":
        return
    import resource

    needed = FILES_BESIDES + FILES_EACH * learners
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY or allowed >= needed:
        return
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, ceiling))
    except (ValueError, OSError, OverflowError):
        raise ThinkTwiceError(
            f"{learners} learners need {needed} open files, and this system allows fewer. "
            f"Try fewer --learners, or have the hard limit (`ulimit -Hn`) raised to {needed}."
        ) from None


def _own_addresses() -> list[str]:
    """A phone rarely knows this machine by name. Home and school networks' usual addresses come first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [a.address for name in up for a in psutil.net_if_addrs().get(name, ()) if a.family == socket.AF_INET]
    usable = [address for address in found if not address.startswith(("127.", "169.254."))]
    return sorted(usable, key=lambda a: (not a.startswith(("192.168.", "10.")), a)) or [socket.gethostname()]
