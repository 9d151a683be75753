"""The process that marks one submission. The checks run here, and the student's code in a `worker` of its own.

It tells the grader of each step before it begins, so that the grader knows which one hung or crashed.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any

import psutil

from ...errors import ModelError
from ...language import set_language, t
from ...models import Reply
from ..assignments import ASSIGNMENTS
from ..exercises.checking import Marking, Wrong, judge
from ..exercises.lessons import find_exercise
from .channel import Channel
from .isolation import WORK, environment, isolate
from .student import MISSING, RealModel, Student, one_line

MAX_TEXT = 20_000  # characters in a prompt, or in a method's result
ROLES = ("system", "developer", "user", "assistant")


def main() -> None:
    grader = Channel(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a student prints must never reach the grader as a line of the log
    plan = json.loads(sys.stdin.buffer.readline())
    Thread(target=end_with, args=[psutil.Process(plan["grader"])], daemon=True).start()
    set_language(plan["language"])
    student = start_student(plan["language"], plan["isolated"])
    passed = set()
    for number, kind, text in plan["steps"]:
        grader.send({"step": number})
        if kind == "cell":
            grader.send({"step": number, "error": student.run(text)})
        elif kind == "item":
            grader.send({"step": number, **try_item(student, text, Calls(grader, number))})
        elif text not in passed:
            verdict = check(student, text)
            if verdict.state == "passed":
                passed.add(text)
            grader.send({"step": number, "state": verdict.state, "message": verdict.message[:5000]})
    grader.send({"step": None})
    time.sleep(60)  # the grader ends this process, once it has listed its children


def start_student(language: str, isolated: bool) -> Student:
    command = [sys.executable, "-c", f"from {__package__}.worker import main; main()", language]
    if isolated:
        command, home = isolate([*command, "isolated"]), WORK
    else:
        command, home = [*command, "trusted"], str(Path.cwd())
    worker = subprocess.Popen(command, env=environment(home), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert worker.stdout and worker.stdin
    channel = Channel(worker.stdout, worker.stdin)
    channel.receive()  # it is ready
    return Student(channel)


def check(student: Student, name: str) -> Marking:
    exercise = find_exercise(name)
    work = student.get(exercise.variable)
    if work is MISSING:
        return Marking("untried", t("Your notebook does not define {name}.", name=exercise.variable))
    return judge(exercise, work)


@dataclass
class Calls:
    """Passes one item's calls of the model on to the grader."""

    grader: Channel
    step: int
    unscored: str | None = None  # why a call failed

    def chat(self, prompt: object, temperature: float, sample: int, max_tokens: int) -> Reply:
        draw = {"temperature": float(temperature), "sample": int(sample)}
        length = int(max_tokens)
        if not (0 <= draw["temperature"] <= 2 and 0 <= draw["sample"] < 2**31 and 0 <= length < 2**31):
            raise ModelError(t("Use a temperature from 0 to 2, and a sample and max_tokens of 0 or more."))
        self.grader.send({"step": self.step, "prompt": plain_prompt(prompt), "max_tokens": length, "draw": draw})
        answer = self.grader.receive()
        if "limit" in answer:
            raise ModelError(t("One item may use at most {limit} calls.", **answer))
        if "mark" in answer:
            self.unscored = answer["mark"]
            raise ModelError(answer["mark"])
        return Reply.restore(answer["reply"], "live")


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


def try_item(student: Student, step: str, calls: Calls) -> dict[str, object]:
    lesson, _, question = json.loads(step)
    variable = ASSIGNMENTS[lesson].variable
    if not callable(student.get(variable)):
        return {}
    try:
        result = student.call(variable, RealModel(calls.chat), question, timed=False)
    except NotImplementedError:
        return {}
    except (Exception, SystemExit, Wrong) as error:
        if calls.unscored:
            return {"mark": calls.unscored}
        return {"error": explain(error)}
    if isinstance(result, str) and len(result) <= MAX_TEXT:
        return {"result": result}
    if isinstance(result, int | float):
        return {"result": result}
    return {"result": None}


def explain(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return t("It calls exit(). Grading went on with the next step.")
    if isinstance(error, Wrong):
        return one_line(error)
    return one_line(f"{type(error).__name__}: {error}")


def end_with(grader: psutil.Process) -> None:
    """If the grader is killed, no endless loop is left behind."""
    with suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    for process in *psutil.Process().children(recursive=True), psutil.Process():
        with suppress(psutil.Error):
            process.kill()
