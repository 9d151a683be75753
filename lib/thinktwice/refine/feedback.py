"""Where a draft's feedback comes from. Each source is a function of the model, the task and the draft.

Pass one of these to the loop, by itself or by its name in SOURCES, or pass a function of your own.
"""

from collections.abc import Callable
from dataclasses import replace

from ..errors import ThinkTwiceError
from ..models import Model
from .checks import CHECKS
from .critic import by_points, in_prose
from .rounds import Check
from .task import Task, require_task

Feedback = Callable[[Model, Task, str], Check]


def outside_check(model: Model, task: Task, draft: str) -> Check:
    """The task's own check, such as running a program."""
    if not task.check:
        raise ThinkTwiceError(f"{task.name} has no outside check. Take its feedback from the model.")
    return replace(CHECKS[task.check](model, task, draft), outside=True)


def own_critic(model: Model, task: Task, draft: str) -> Check:
    """The paper's method. A report's critic is its rubric, with the model as the judge of meaning."""
    if task.feedback:
        return in_prose(model, task, draft)
    if task.points:
        return by_points(model, task, draft)
    return outside_check(model, task, draft)


def both(model: Model, task: Task, draft: str) -> Check:
    check = outside_check(model, task, draft)
    if not (task.feedback or task.points):
        return check
    critic = own_critic(model, task, draft)
    notes, unscored = check.notes + critic.notes, check.unscored or critic.unscored
    return replace(check, notes=notes, asked=critic.asked, critique=critic.critique, unscored=unscored)


# The rest are for comparison: none of them reads the draft as a critic would.


def whole_rubric(model: Model, task: Task, draft: str) -> Check:
    """The rubric, with no word on what this draft lacks."""
    return Check(notes=(task.words("rubric", rubric=task.item["rubric"]),))


def generic(model: Model, task: Task, draft: str) -> Check:
    return Check(notes=(task.words("generic"),))


def no_feedback(model: Model, task: Task, draft: str) -> Check:
    return Check(notes=(task.words("none"),))


def oracle(model: Model, task: Task, draft: str) -> Check:
    """Told by the gold answer whether the draft is right, which no real user can be."""
    check = outside_check(model, task, draft)
    if check.right:
        return replace(check, score=task.top_score, notes=())
    return replace(check, score=0, notes=(task.words("oracle"),))


SOURCES: dict[str, Feedback] = {
    "checks": outside_check,
    "model": own_critic,
    "both": both,
    "rubric": whole_rubric,
    "generic": generic,
    "none": no_feedback,
    "oracle": oracle,
}


def sources_for(task: Task) -> list[str]:
    """The names of the sources that a task can use. The first is its default."""
    has = {"checks": task.check, "both": task.check, "rubric": "rubric" in task.item, "oracle": task.has_gold}
    return [name for name in SOURCES if has.get(name, True)]


def find_feedback(task: Task, wanted: Feedback | str | None) -> Feedback:
    require_task(task)
    if callable(wanted):
        return wanted
    names = sources_for(task)
    if wanted and wanted not in names:
        raise ThinkTwiceError(f"This task cannot take feedback from {wanted!r}. Use {', '.join(names)}.")
    return SOURCES[wanted or names[0]]
