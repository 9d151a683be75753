"""The model as its own critic. A small model cannot review in free prose, but it can answer one question at a time."""

import re

from ..judge import ask
from ..models import Model, fill
from .checks import UNCHECKED, WORDING, Check
from .points import check_exactly
from .report import Asked
from .task import Task

PLACEHOLDER = re.compile(r"(?<![A-Za-z\d_\])])\[[^\W\d][^\[\]\n]{1,40}\](?!\()")  # such as [Your Name]
SCORE = re.compile(r"(?i)(?:\bscore|得分|总分)[*: ：]+(\d+(?:\.\d+)?)(?: ?/ ?(\d+))?[*.。分\s]*\Z")


def by_points(model: Model, task: Task, draft: str) -> Check:
    """Ask about each point of the rubric. Code decides what is exact, and only a yes earns the point's marks."""
    words, asked = WORDING[task.language], []
    for point in task.points:
        verdict = check_exactly(point, draft)
        if verdict is None:
            verdict = ask(model, "meets", draft=task.prompt(task.judged, draft=draft), point=point)
        asked.append(Asked("meets", point, verdict))

    met = [_clause(line.claim, words) for line in asked if line.verdict.yes]
    unmet = [line for line in asked if not line.verdict.yes and not line.verdict.unread]
    notes = [fill(words["improve"], point=_clause(line.claim, words)) for line in unmet]
    gaps = [] if task.check else PLACEHOLDER.findall(draft)  # in a program, brackets are code
    notes += [fill(words["placeholder"], words=gap) for gap in gaps]
    if notes and met:
        notes.append(fill(words["keep"], points=words["and"].join(met)))
    if met and len(unmet) == 1 and unmet[0].verdict.readings and not gaps:
        # Or the rewriter copies a draft that is so close.
        notes = [fill(words["one_sentence"], point=_clause(unmet[0].claim, words))]
    if any(line.verdict.unread for line in asked):
        return Check(None, tuple(notes), asked=tuple(asked), unscored=UNCHECKED)
    score = round(task.top_score * len(met) / len(asked), 1)
    return Check(max(score - len(gaps), 0), tuple(notes), asked=tuple(asked))


def _clause(point: str, words: dict[str, str]) -> str:
    """The point as words that can follow "it". One such as "No jargon" cannot, and is quoted."""
    point = point.strip().rstrip(".。")
    if re.fullmatch(words["clause"], point):
        return point[:1].lower() + point[1:]
    return fill(words["quoted"], point=point)


def in_prose(model: Model, task: Task, draft: str) -> Check:
    """The paper's critic, for a task with a feedback prompt of its own that asks it to end with "Score: N"."""
    reply = model.chat(task.prompt(task.feedback, draft=draft))
    closing = SCORE.search(reply.text)
    if reply.fault or not closing:
        return Check(None, (reply.text,), critique=reply, unscored=reply.fault or "no score")
    score, scale = float(closing[1]), float(closing[2] or task.top_score)
    if scale != task.top_score or score > scale:
        return Check(None, (reply.text,), critique=reply, unscored="no score")
    if score == task.top_score:
        return Check(score, critique=reply)
    return Check(score, (reply.text,), critique=reply)
