"""Learners join `thinktwice class` at once, and then all solve a problem of their own at once.

    python benchmarks/phones.py [LEARNERS]

The server and the kernels are real. The phones speak the browser's protocol but draw nothing, and the model is
the tests' stand-in, which takes one second for each reply.
"""

import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from class_room import Phone, kernels_of, running_class, solver, visitor
from loopback import Server


def slow_solver(request):
    time.sleep(1)
    return solver(request)


def solve(phone, boxes):
    phone.type("Boxes", boxes)
    phone.press("Solve both ways")
    phone.sees("Answer: ", 400)


def at_once(name, action, *arguments):
    def timed(*given):
        action(*given)
        return time.monotonic() - start

    with ThreadPoolExecutor(len(arguments[0])) as pool:
        start = time.monotonic()
        waits = list(pool.map(timed, *arguments))
    print(f"{name}: {min(waits):.0f} to {max(waits):.0f} s, median {median(waits):.0f} s", flush=True)


def megabytes(*processes):
    """Memory that processes share is counted once, where the system can tell."""
    return sum(getattr(used := p.memory_full_info(), "pss", used.rss) for p in processes) / 1e6


def main(learners):
    with Server() as model, running_class(model, f"--learners={learners}") as room:
        model.script(slow_solver)
        phones, boxes = [Phone(room) for _ in range(learners)], range(101, 101 + learners)
        at_once("Wait for the page", lambda phone: phone.open("01"), phones)
        at_once("Wait for both answers", solve, phones, boxes)
        answers = [str(n * 37 - 158) for n in boxes]
        seen = [set(re.findall(r"Answer: (\d+)", phone.seen)) for phone in phones]
        own = sum(got == {answer} for got, answer in zip(seen, answers, strict=True))
        print(f"Got their own answer and no other: {own} of {learners}")
        print("Were shown a place in the queue:", sum("place in the queue" in phone.seen for phone in phones))
        print("On the projector:", re.findall(r"\d+/\d+ =", visitor(room, room.projector).get("/projector").text))
        server = psutil.Process(room.pid)
        learners_processes = [part for kernel in kernels_of(room) for part in (kernel, *kernel.children(True))]
        print(f"Memory: server {megabytes(server):.0f} MB, learners {megabytes(*learners_processes):.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
