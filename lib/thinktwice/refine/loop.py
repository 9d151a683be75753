"""Self-Refine (Madaan et al., arXiv 2303.17651): draft, get feedback, rewrite, until there is a reason to stop.

Here a function stands in for the model, and code checks the rubric's one point.

>>> import thinktwice as tt
>>> def writer(messages):
...     return "The feed was delayed 3 times."
>>> task = tt.refine.rubric_task("Report on the feed.", ['mentions "3 times"'])
>>> result = tt.refine.self_refine(tt.connect(writer), task, "There were some issues with the feed.")
>>> print(result.rounds[0].feedback)
Change it so that it mentions "3 times".
>>> result.best.draft
'The feed was delayed 3 times.'
>>> result.stop_reason
'nothing left to fix'

A task's prompts are in tasks/*.toml, and the sources of feedback are in feedback.py.
"""

from collections.abc import Sequence
from dataclasses import replace

from ..language import phrase
from ..models import Model, Reply, collecting, doing, few_shot
from .feedback import Feedback, find_feedback
from .rounds import Refinement, Round
from .task import Task, require_task


def self_refine(
    model: Model,
    task: Task,
    draft: str | Reply | None = None,
    *,
    feedback: Feedback | str | None = None,
    max_rounds: int = 3,
    history: bool = False,
    critic: Model | None = None,
) -> Refinement:
    """Improve a draft (or write one first) with at most `max_rounds` rewrites."""
    feedback = find_feedback(task, feedback)
    if draft is None:
        draft = generate(model, task)
    rounds = [review(critic or model, task, draft, feedback)]
    while not stop_reason(rounds, max_rounds):
        rounds.append(next_round(model, task, rounds, feedback, history, critic))
    return Refinement(task, tuple(rounds), stop_reason(rounds, max_rounds))


def stop_reason(rounds: Sequence[Round], max_rounds: int) -> str | None:
    *earlier, last = rounds
    if last.fault:
        return f"the draft was {last.fault}"
    if last.satisfied:
        return "nothing left to fix"
    if not last.feedback:
        return "the draft could not be checked"
    if is_repeat(last.draft, earlier):
        return "the rewrite changed nothing"
    if len(earlier) >= max_rounds:
        return "round cap reached"
    return None


def next_round(
    model: Model,
    task: Task,
    rounds: Sequence[Round],
    feedback: Feedback | str | None = None,
    history: bool = False,
    critic: Model | None = None,
) -> Round:
    """Rewrite the last draft, and review the result. A rewrite that ignores its feedback gets one more try."""
    last = rounds[-1]
    shown = rounds if history else [last]
    with collecting() as replies:
        draft = rewrite(model, task, shown)
        if task.is_echo(draft.text, last.feedback) or is_repeat(draft.text, rounds):
            draft = rewrite(model, task, shown, sample=len(rounds))
        if task.is_echo(draft.text, last.feedback):
            return Round(draft.text, written=draft, echo=True, replies=tuple(replies))
        new = review(critic or model, task, draft, feedback)
    return replace(new, replies=tuple(replies))


@doing(phrase("The model is writing a first draft"))
def generate(model: Model, task: Task, *, temperature: float = 0.0, sample: int = 0) -> Reply:
    """Write a first draft."""
    require_task(task)
    prompt = task.prompt(task.generate)
    model.require_reading(prompt)
    return model.chat(prompt, temperature=temperature, sample=sample)


def review(critic: Model, task: Task, draft: str | Reply, feedback: Feedback | str | None = None) -> Round:
    """Get feedback on a draft: by default from the task's check if it has one, else from the critic."""
    give_feedback = find_feedback(task, feedback)
    critic.require_reading(task.prompt(task.generate))
    text = str(draft)
    written = draft if isinstance(draft, Reply) else None
    if written and written.fault:
        return Round(text, written=written, replies=(written,))
    with collecting() as replies:
        check = give_feedback(critic, task, text)
    if written:
        replies.insert(0, written)
    notes = "\n".join(check.notes)
    return Round(text, notes, check.score, check.passed, check, written, replies=tuple(replies))


@doing(phrase("The model is rewriting the draft"))
def rewrite(model: Model, task: Task, rounds: Sequence[Round], *, sample: int = 0) -> Reply:
    """Show the model the whole of the last draft, with its feedback. Any rounds before it are shown as history."""
    *earlier, last = rounds
    history = ""
    for round in earlier:
        history += task.words("earlier", draft=round.draft, feedback=round.feedback) + "\n\n"
    request = task.prompt(task.refine, draft=last.draft, feedback=last.feedback, history=history)
    examples = []
    if task.example:
        examples.append((task.prompt(task.refine, **task.example, history=""), task.example["reply"]))
    prompt = few_shot(task.example.get("instruction", ""), examples, request)
    if sample:
        return model.chat(prompt, temperature=0.7, sample=sample)
    return model.chat(prompt)


def resample(
    model: Model,
    task: Task,
    draft: str | Reply | None = None,
    *,
    feedback: Feedback | str | None = None,
    max_rounds: int = 3,
) -> Refinement:
    """The fair rival: the same calls and the same stop rule, but each new draft is a fresh try that sees no other."""
    first_draft = self_refine(model, task, draft, feedback=feedback, max_rounds=0)
    rounds = list(first_draft.rounds)
    while not stop_reason(rounds, max_rounds):
        fresh = generate(model, task, temperature=0.7, sample=len(rounds))
        rounds.append(review(model, task, fresh, feedback))
    return Refinement(task, tuple(rounds), stop_reason(rounds, max_rounds))


def is_repeat(draft: str, rounds: Sequence[Round]) -> bool:
    return any(draft.split() == round.draft.split() for round in rounds)
