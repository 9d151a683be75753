"""The process that marks one submission, a step at a time. The checks run here, and the student's code in a `worker`.

Nothing that comes from the worker is trusted. At worst, it is a wrong answer.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from threading import Thread
from typing import Any

import psutil

from ...errors import ModelError
from ...language import set_language, t
from ..assignments import ASSIGNMENTS
from ..exercises.checking import Marking, Wrong
from ..exercises.lessons import EXERCISES, judge
from ..exercises.scripted import ScriptedModel
from .channel import Broken, Channel, RealModel, line_to_parent, pack, pack_error, unpack, unpack_error
from .isolation import WORK, environment, isolate

MAX_TEXT = 20_000  # characters in a prompt, or in a method's result
ROLES = ("system", "developer", "user", "assistant")


def main() -> None:
    grader = line_to_parent()
    pid, language, isolated = grader.receive()
    Thread(target=end_with, args=[psutil.Process(pid)], daemon=True).start()
    set_language(language)
    worker = start_worker(language, isolated)
    entry: dict[str, object] = {}  # what happened in the last step
    while True:
        kind, text = grader.ask(entry)
        if kind == "cell":
            entry = {"error": one_line(worker.ask(["cell", text]) or "")}
        elif kind == "check":
            verdict = check(worker, text)
            entry = {"state": verdict.state, "message": verdict.message[:5000]}
        else:
            entry = try_item(worker, grader, text)


def start_worker(language: str, isolated: bool) -> Channel:
    command, home = [sys.executable, "-c", f"from {__package__}.worker import main; main()"], str(Path.cwd())
    if isolated:
        command, home = isolate(command), WORK
    process = subprocess.Popen(command, env=environment(home), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout and process.stdin
    worker = Channel(process.stdout, process.stdin)
    worker.ask([language, isolated])
    return worker


def check(worker: Channel, name: str) -> Marking:
    exercise = EXERCISES[name]
    match worker.ask(["get", exercise.variable]):
        case "missing":
            return Marking("untried", t("Your notebook does not define {name}.", name=exercise.variable))
        case "function":
            return judge(exercise, partial(call, worker, exercise.variable))
        case "value", packed:
            return judge(exercise, unpack(packed))
    raise Broken


def call(worker: Channel, variable: str, *arguments: object, timed: bool = True) -> object:
    """Call a student's function. It can call the functions and models among its arguments, which run here."""
    message = worker.ask(["call", variable, list(map(_lend, arguments)), timed])
    while True:
        match message:
            case "asked", int(place), given, named:
                message = worker.ask(_answer(arguments[place], unpack(given), unpack(named)))
            case "returned", value, list(after), str(printed):
                print(printed, end="")
                for mine, theirs in zip(arguments, map(unpack, after), strict=False):
                    if isinstance(mine, list) and isinstance(theirs, list):  # such as a memory that was added to
                        mine[:] = theirs
                return unpack(value)
            case "raised", str(name), str(text), str(printed):
                print(printed, end="")
                raise unpack_error(name, text)
            case _:
                raise Broken


def _lend(argument: object) -> Any:
    """A function or a model stays here, and the worker makes a stand-in for it."""
    if isinstance(argument, ScriptedModel):
        return "scripted"
    if isinstance(argument, RealModel):
        return "model"
    if callable(argument):
        return "function"
    return ["value", pack(argument)]


def _answer(lent: Any, given: Any, named: Any) -> list[Any]:
    if isinstance(lent, ScriptedModel | RealModel):
        lent = lent.reply_to
    try:
        return ["returned", pack(lent(*given, **named))]
    except (Exception, Wrong) as error:
        return pack_error(error)


def try_item(worker: Channel, grader: Channel, step: str) -> dict[str, object]:
    """Run an assignment's method on one item, and pass its calls of the model on to the grader."""
    lesson, _, question = json.loads(step)
    task, calls = ASSIGNMENTS[lesson], count(1)

    def reply_to(prompt: object, temperature: float, sample: int, max_tokens: int) -> Any:
        draw = {"temperature": float(temperature), "sample": int(sample)}
        if not (0 <= temperature <= 2 and 0 <= sample < 2**31 and 0 <= max_tokens < 2**31):
            raise ModelError(t("Use a temperature from 0 to 2, and a sample and max_tokens of 0 or more."))
        request = {"prompt": plain_prompt(prompt), "max_tokens": int(max_tokens), "draw": draw}
        if next(calls) > task.max_calls:  # those that failed count too
            raise ModelError(t("One item may use at most {limit} calls.", limit=task.max_calls))
        answer = grader.ask(request)
        if isinstance(answer, str):  # why there is no reply
            raise ModelError(answer)
        return answer

    if worker.ask(["get", task.variable]) != "function":
        return {}
    try:
        result = call(worker, task.variable, RealModel(reply_to), question, timed=False)
    except NotImplementedError:
        return {}
    except SystemExit:
        return {"error": t("It calls exit(). Grading went on with the next step.")}
    except Wrong as wrong:
        return {"error": one_line(wrong)}
    except Exception as error:
        return {"error": one_line(f"{type(error).__name__}: {error}")}
    if isinstance(result, int | float) or (isinstance(result, str) and len(result) <= MAX_TEXT):
        return {"result": result}
    return {"result": None}


def plain_prompt(prompt: Any) -> list[dict[str, str]]:
    """Only text goes to the teacher's server. It would fetch a picture's address, for one."""
    if isinstance(prompt, str):
        prompt = [{"role": "user", "content": prompt}]
    if isinstance(prompt, list | tuple) and prompt and all(map(_is_text_message, prompt)):
        messages = [{"role": message["role"], "content": message["content"]} for message in prompt]
        if len(str(messages)) <= MAX_TEXT:
            return messages
    raise ModelError(
        t("A prompt must be text, or a list of text messages, of under {most:,} characters.", most=MAX_TEXT)
    )


def _is_text_message(message: object) -> bool:
    return isinstance(message, dict) and message.get("role") in ROLES and isinstance(message.get("content"), str)


def one_line(text: object) -> str:
    """A student's words, short, and unable to pass for another line of the results."""
    return " ".join(str(text)[:500].split())


def end_with(grader: psutil.Process) -> None:
    """If the grader is killed, no endless loop is left behind."""
    with suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    for process in *psutil.Process().children(recursive=True), psutil.Process():
        with suppress(psutil.Error):
            process.kill()
