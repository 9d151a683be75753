"""The model as its own critic. A small model cannot review in free prose, but it can answer one question at a time."""

import re

from ..judge import ask
from ..models import Model
from .points import check_exactly
from .report import Asked
from .rounds import UNCHECKED, Check
from .task import WORDING, Task

PLACEHOLDER = re.compile(r"(?<![A-Za-z\d_\])])\[[^\W\d][^\[\]\n]{1,40}\](?!\()")  # such as [Your Name]
SCORE = re.compile(r"(?i)(?:\bscore|得分|总分)[*: ：]+(\d+(?:\.\d+)?)(?: ?/ ?(\d+))?[*.。分\s]*\Z")


def by_points(model: Model, task: Task, draft: str) -> Check:
    """Ask about each point of the rubric. Code decides what is exact, and only a yes earns the point's marks."""
    asked = []
    for point in task.points:
        verdict = check_exactly(point, draft)
        if verdict is None:
            verdict = ask(model, "meets", draft=task.prompt(task.judged, draft=draft), point=point)
        asked.append(Asked("meets", point, verdict))

    met = [_clause(task, line.claim) for line in asked if line.verdict.yes]
    unmet = [line for line in asked if not line.verdict.yes and not line.verdict.unread]
    gaps = [] if task.check else PLACEHOLDER.findall(draft)  # in a program, brackets are code
    notes = [task.words("improve", point=_clause(task, line.claim)) for line in unmet]
    notes += [task.words("placeholder", words=gap) for gap in gaps]
    if met and len(unmet) == 1 and unmet[0].verdict.readings and not gaps:
        # Or the rewriter copies a draft that is so close.
        notes = [task.words("one_sentence", point=_clause(task, unmet[0].claim))]
    elif met and notes:
        notes.append(task.words("keep", points=WORDING[task.language]["and"].join(met)))
    if any(line.verdict.unread for line in asked):
        return Check(None, tuple(notes), asked=tuple(asked), unscored=UNCHECKED)
    score = round(task.top_score * len(met) / len(asked), 1)
    return Check(max(score - len(gaps), 0), tuple(notes), asked=tuple(asked))


def _clause(task: Task, point: str) -> str:
    """The point as words that can follow "it". One such as "No jargon" cannot, and is quoted."""
    point = point.strip().rstrip(".。")
    if re.fullmatch(task.words("clause"), point):
        return point[:1].lower() + point[1:]
    return task.words("quoted", point=point)


def in_prose(model: Model, task: Task, draft: str) -> Check:
    """The paper's critic, for a task with a feedback prompt of its own that asks it to end with "Score: N"."""
    reply = model.chat(task.prompt(task.feedback, draft=draft))
    closing = SCORE.search(reply.text)
    if closing and not reply.fault:
        score, scale = float(closing[1]), float(closing[2] or task.top_score)
        if score == scale == task.top_score:
            return Check(score, critique=reply)
        if score < scale == task.top_score:
            return Check(score, (reply.text,), critique=reply)
    return Check(None, (reply.text,), critique=reply, unscored=reply.fault or "no score")
