"""Report the steps of a traced program: the first few, and after those only the `wanted` ones.

This file is pasted above the program, which is faster than importing it. The built-ins come in as
arguments because the program may reuse their names.
"""

from typing import Any as _tt_Any


def _tt_reporters(first: int, most: int, wanted: set[int], print: _tt_Any, repr: _tt_Any, type: _tt_Any) -> _tt_Any:
    import sys

    count = 0
    last_left_out: dict[tuple[int, str], int] = {}

    def step(line: int, name: str, value: _tt_Any) -> _tt_Any:
        nonlocal count
        count += 1
        if count > most:
            return [0] * 2**50  # ends the traced run: no program can catch running out of memory
        if count > first and count not in wanted:
            if not last_left_out:
                print("\x1dleft out 1", file=sys.stderr)
            last_left_out[line, name] = count
            return value
        if type(value) is type(0.0) or (type(value) is type(0) and -1e50 < value < 1e50):
            text = repr(value)
        else:
            from _tt_show import show

            text = show(value, 80)
        print(f"\x1e{line}\x1f{name}\x1f{text}", file=sys.stderr)
        return value

    def last(line: int, value: _tt_Any) -> _tt_Any:
        if value is not None:
            step(line, "last line", value)
        return value

    def finish() -> None:
        for number in last_left_out.values():
            print(f"\x1dlast step {number}", file=sys.stderr)

    return step, last, finish
