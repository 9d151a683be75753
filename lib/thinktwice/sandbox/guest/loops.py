"""Report which loop is running, since the interpreter names no line when a limit stops it."""

import sys

MOST_STARTS = 100  # a loop that has started more often is taken as part of the loop around it

starts: dict[int, int] = {}
running = [0]


def enter(line: int) -> None:
    leave(line)  # an exception may have ended its last start
    starts[line] = starts.get(line, 0) + 1
    if starts[line] <= MOST_STARTS:
        running.append(line)
        print(f"\x1dloop {line}", file=sys.stderr)


def leave(line: int) -> None:
    if line in running:
        while running.pop() != line:
            pass
        print(f"\x1dloop {running[-1]}", file=sys.stderr)
