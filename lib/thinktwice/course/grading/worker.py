"""The process in which one submission runs. It logs each step, so that the grader knows which one hung or crashed."""

import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import IO, Any

import psutil
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import thinktwice as tt
from thinktwice.checks.answers import from_value
from thinktwice.course import exercises
from thinktwice.course.assignments import ASSIGNMENTS
from thinktwice.course.exercises.checking import Verdict, judge, punctuation_hint
from thinktwice.course.exercises.lessons import LESSONS, exercises_of, find_exercise
from thinktwice.errors import ModelError
from thinktwice.language import t
from thinktwice.models import Message, Reply


def main(folder: Path) -> None:
    plan = json.loads((folder / "plan.json").read_text(encoding="utf-8"))
    Thread(target=end_with, args=[psutil.Process(plan["grader"])], daemon=True).start()
    for name in "check", "require", "quiz", "measure", "progress":  # the notebook's own calls count for nothing
        setattr(exercises, name, lambda *_, **__: None)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.set_custom_exc((BaseException,), lambda *_, **__: [])  # tracebacks are slow to draw, and go unread
    shell.user_ns.update(tt=tt, ex=exercises)  # in case the setup cell was deleted
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    passed, pid = set(), os.getpid()
    with (folder / "log.jsonl").open("a", encoding="utf-8", buffering=1) as log:
        for number, kind, text in plan["steps"]:
            if os.getpid() != pid:  # a cell forked, and this is the copy
                os._exit(0)
            print(json.dumps({"step": number}), file=log)
            if kind == "cell":
                result = shell.run_cell(text)
                if error := result.error_before_exec or result.error_in_exec:
                    tt.set_language(plan["language"])
                    print(json.dumps({"step": number, "error": explain(error)}), file=log)
            elif kind == "item":
                outcome = try_item(shell.user_ns, text, Remote(number, log, folder / "reply.json"))
                print(json.dumps({"step": number, **outcome}), file=log)
            elif text not in passed:
                tt.set_language(plan["language"])
                exercise = find_exercise(text)
                verdict = Verdict("untried", t("Your notebook does not define {name}.", name=exercise.variable))
                if exercise.variable in shell.user_ns:
                    verdict = judge(exercise, shell.user_ns[exercise.variable])
                if verdict.state == "passed":
                    passed.add(text)
                print(json.dumps({"step": number, "state": verdict.state, "message": verdict.message}), file=log)
        print(json.dumps({"step": None}), file=log)
    time.sleep(60)  # the grader ends this process, once it has listed its children


def explain(error: BaseException) -> str | None:
    """What to tell the student of an error. Nothing, if it is no fault or an exercise's verdict already says it."""
    answers = {exercise.variable for lesson in LESSONS for exercise in exercises_of(lesson)}
    undefined = isinstance(error, NameError) and error.name in answers
    needs_model = isinstance(error, ModelError) and error.kind == "not_recorded"
    if undefined or needs_model or isinstance(error, NotImplementedError):
        return None
    if isinstance(error, SystemExit):
        return t("It calls exit(). Grading went on with the next step.")
    hint = punctuation_hint(error.text or "") if isinstance(error, SyntaxError) else ""
    return f"{f'{type(error).__name__}: {error}'[:300]} {hint}".strip()


@dataclass
class Remote:
    """Stands for the model. The grader, which has the keys, makes each call."""

    step: int
    log: IO[str]
    mailbox: Path
    unscored: str | None = None  # why a call failed

    def chat(
        self,
        prompt: str | Sequence[Message],
        *,
        temperature: float = 0.0,
        sample: int = 0,
        max_tokens: int | None = None,
    ) -> Reply:
        draw = {"temperature": float(temperature), "sample": int(sample)}
        request = {"step": self.step, "prompt": prompt, "max_tokens": int(max_tokens or 0), "draw": draw}
        print(json.dumps(request), file=self.log)
        while not self.mailbox.exists():
            time.sleep(0.01)
        answer = json.loads(self.mailbox.read_bytes())
        self.mailbox.unlink()
        if "limit" in answer:
            raise ModelError(t("One item may use at most {limit} calls.", **answer))
        if "mark" in answer:
            self.unscored = answer["mark"]
            raise ModelError(answer["mark"])
        return Reply.restore(answer["reply"], "live")


def try_item(namespace: dict[str, Any], step: str, model: Remote) -> dict[str, object]:
    lesson, _, question = json.loads(step)
    if not (method := namespace.get(ASSIGNMENTS[lesson].variable)):
        return {}
    try:
        result = method(model, question)
    except (Exception, SystemExit) as error:
        return {"mark": model.unscored} if model.unscored else {"error": explain(error)}
    return {"result": result if isinstance(result, str) else from_value(result, "number")}


def end_with(grader: psutil.Process) -> None:
    """If the grader is killed, no endless loop is left behind."""
    grader.wait()
    for process in *psutil.Process().children(recursive=True), psutil.Process():
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    main(Path.cwd().parent)
