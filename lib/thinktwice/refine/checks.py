"""Outside checks: feedback that does not come from the model's opinion of itself. Programs run in the sandbox."""

import ast
import re
import time
from dataclasses import replace
from functools import lru_cache

from .. import sandbox
from ..errors import FileError
from ..measure.marking import from_value, same_answer
from ..models import Model
from ..pal.reading import find_program
from ..sandbox.trees import parse
from .report import check_report
from .rounds import UNCHECKED, Check
from .task import Task

UNFAITHFUL = {"unsupported", "invented_number", "invented_name", "contradiction"}
SPEED_UP = 3  # a smaller gain is lost in the timing noise of a busy laptop


def report(model: Model, task: Task, draft: str) -> Check:
    result = check_report(draft, task.item["facts"], model)
    notes = tuple(problem.message for problem in result.problems)
    unfaithful = tuple(problem.words for problem in result.problems if problem.kind in UNFAITHFUL)
    unscored = None if result.meaning_checked else UNCHECKED
    return Check(result.total, notes, result, result.asked, unfaithful=unfaithful, unscored=unscored)


def concepts(model: Model, task: Task, draft: str) -> Check:
    """The share of the item's `concepts` that the draft uses, out of 10. Regular word endings count."""
    wanted = task.item["concepts"]
    missing = [word for word in wanted if not re.search(_forms(word), draft, re.IGNORECASE | re.ASCII)]
    notes = (task.words("use", words=", ".join(missing)),) if missing else ()
    return Check(round(10 - 10 * len(missing) / len(wanted), 2), notes)


def _forms(word: str) -> str:
    if not word.isascii():
        return re.escape(word)
    stem, last = re.escape(word[:-1]), re.escape(word[-1])
    changed = {"e": "|ed|ing", "y": "|ies|ied"}.get(last, "")
    return rf"\b{stem}(?:{last}(?:s|es|{last}?ed|{last}?ing)?{changed})\b"


def runs(model: Model, task: Task, draft: str) -> Check:
    """Maths: the feedback says only whether the program gives a number. The gold answer goes into `right` alone."""
    program = find_program(draft) or ""
    run = sandbox.run(program, trace=False)
    number = from_value(run.value, "number")
    right = same_answer(number, task.item["answer"]) if task.has_gold else None
    if number is not None:
        return Check(1, right=right)
    note = task.words("fails", error=run.error) if run.error else task.words("no_number")
    return Check(0, (note,), right=right, unscored=_gap(program, run))


def speed(model: Model, task: Task, draft: str) -> Check:
    """0 for different results, 1 for the same, and 2 if the last call is also clearly faster."""
    program = find_program(draft) or ""
    if different := _different_results(task, program):
        return different
    if _speed_up(task.item["code"], program, task.item["calls"][-1]) >= SPEED_UP:
        return Check(2, unfaithful=())
    return Check(1, (task.words("slow"),), unfaithful=())


def readability(model: Model, task: Task, draft: str) -> Check:
    """0 for different results. Else 1, plus the share of names with 3 letters or more, plus 1 for a comment."""
    program = find_program(draft) or ""
    if different := _different_results(task, program):
        return different
    tree = parse(program)
    nodes = list(ast.walk(tree))
    names = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    cryptic = sorted(name for name in names if re.fullmatch(r"[A-Za-z]{1,2}\d*", name))
    docstring = any(isinstance(node, ast.FunctionDef) and ast.get_docstring(node) for node in nodes)
    commented = docstring or program.count("#") > ast.unparse(tree).count("#")  # unparsing drops comments
    notes = []
    if cryptic:
        notes.append(task.words("rename", names=", ".join(cryptic)))
    if not commented:
        notes.append(task.words("comment"))
    return Check(round(2 - len(cryptic) / max(len(names), 1) + commented, 2), tuple(notes), unfaithful=())


CHECKS = {"report": report, "concepts": concepts, "runs": runs, "speed": speed, "readability": readability}


def _different_results(task: Task, program: str) -> Check | None:
    """A score of 0 if one of the item's `calls` does not give what it gave with the item's own `code`."""
    for call in task.item["calls"]:
        old = _call(task.item["code"], call)
        if old.status != "ok":
            raise FileError(f"The item's own code fails on {call} ({old.error}). Correct the code or the call.")
        new = _call(program, call)
        if not program or new.status != "ok" or new.value != old.value:
            note = task.words("differs", call=call, old=f"{old.value!r:.80}", new=new.error or f"{new.value!r:.80}")
            return Check(0, (note,), unfaithful=(call,), unscored=_gap(program, new))
    return None


def _call(program: str, call: str) -> sandbox.Run:
    """In a list, so that a call that gives None is not answered by the last printed line."""
    run = sandbox.run(f"{program}\nanswer = [{call}]", trace=False)
    return replace(run, value=run.value[0]) if run.status == "ok" else run


@lru_cache(maxsize=256)
def _speed_up(old: str, new: str, call: str) -> float:
    """The best of three timings each, taken in turns."""

    def seconds(program: str) -> float:
        start = time.perf_counter()
        _call(program, call)
        return time.perf_counter() - start

    timings = [seconds(program) for program in [old, new] * 3]
    return min(timings[::2]) / min(timings[1::2])


def _gap(program: str, run: sandbox.Run) -> str | None:
    """Why a failure says nothing about the draft's program."""
    if not program:
        return "no program"
    if run.status == "unsupported":
        return "unsupported"
    return None
