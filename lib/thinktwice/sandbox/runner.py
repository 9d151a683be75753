"""From a program's text to its result."""

from collections.abc import Mapping
from dataclasses import replace

from ..errors import ThinkTwiceError
from .program import Prepared, prepare
from .results import Limits, Run, Stopped
from .streams import Streams
from .values import plain
from .workers import execute

DEFAULT_LIMITS = Limits()
NO_VALUE = "The program gave no value. Put the result in a variable named answer."


def run(
    code: str, *, inputs: Mapping[str, object] | None = None, trace: bool = True, limits: Limits = DEFAULT_LIMITS
) -> Run:
    """Run `code` in a fresh sandbox, with copies of `inputs` as variables. A bad program gives a status.

    The value is the variable `answer`, else `ans`, else what `solution()` returns,
    else the last expression, else what it printed, if that is a single line.
    """
    if inputs is None:
        inputs = {}
    if not isinstance(inputs, Mapping) or not all(isinstance(name, str) and name.isidentifier() for name in inputs):
        raise ThinkTwiceError('The inputs must be a dict keyed by variable names, such as {"rows": [1, 2]}.')
    if not trace:
        return _attempt(code, inputs, limits, None)[0]
    traced, last_steps = _attempt(code, inputs, limits, [])
    if last_steps:  # too many steps to show, but now we know at which of them each line gets its last value
        traced, _ = _attempt(code, inputs, limits, last_steps)
    if traced.status == "ok" or (traced.status == "timeout" and not traced.left_out):
        return traced
    # Tracing needs time, memory and stack. So that it never decides the result, an untraced run has the last word.
    untraced, _ = _attempt(code, inputs, limits, None)
    return replace(untraced, trace=traced.trace, left_out=traced.left_out)


def _attempt(
    code: str, inputs: Mapping[str, object], limits: Limits, wanted: list[int] | None
) -> tuple[Run, list[int]]:
    """One run, which traces its first steps and the `wanted` ones. Also each line's last step among the rest."""
    streams = Streams(limits.output)
    try:
        program = prepare(code, inputs, wanted)
        result = Run("ok", _value(program, limits, streams), warning=program.warning)
        if result.value is None and not result.warning:
            result = Run("ok", warning=NO_VALUE)
    except Stopped as stop:
        result = Run(stop.status, error=stop.message, error_line=stop.line or streams.running_loop())
    last_steps = streams.notes("last step")
    if streams.notes("left out"):
        result = replace(result, left_out="end")
    if wanted and last_steps:
        result = replace(result, left_out="middle")
    return replace(result, trace=streams.steps(), output=streams.output(), code=code), last_steps


def _value(program: Prepared, limits: Limits, streams: Streams) -> object:
    """Run the program. If it names no result, and shows more than one, its value is None."""
    named, expression = execute(program, limits, streams)
    if named is not None:
        return plain(named, limits.value_size)
    printed = streams.lines()
    if expression is None:
        if len(printed) != 1:
            return None
        return printed.pop()
    value = plain(expression, limits.value_size)
    if program.ends_with_call and printed - {str(value)}:  # as when main() prints its result and returns 0
        return None
    return value
