"""Self-Refine and its ablations as jobs for `thinktwice eval`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

from ..errors import ThinkTwiceError
from ..measure import Mean, Paired, Rate
from ..measure.marking import MARKING
from ..measure.runs import Experiment, Job, Scored, Section
from ..models import Model, total_cost
from .checks import WORDING
from .feedback import sources_for
from .loop import resample, self_refine
from .rounds import Refinement
from .scores import Preference, marked, most_calls, prefer, true_score, unfaithful
from .task import TASKS as TASKS
from .task import Task, load_tasks

LOOPS: dict[str, tuple[Callable[..., Refinement], str]] = {  # each method's loop, and its source of feedback
    "specific": (self_refine, "model"),  # the paper's method: the model's own critique
    "generic": (self_refine, "generic"),
    "rubric": (self_refine, "rubric"),  # the rubric, with no word on what the draft lacks
    "none": (self_refine, "none"),
    "resample": (resample, "model"),  # the calls of "specific", spent on fresh drafts
    "history": (partial(self_refine, history=True), "model"),
    "checks": (self_refine, "checks"),
    "resample-checks": (resample, "checks"),  # the calls of "checks", spent on fresh drafts
    "oracle": (self_refine, "oracle"),  # told by the gold answer when to stop, which no real user can be
}
METHODS = tuple(LOOPS)


def methods_for(task: str | Path) -> tuple[str, ...]:
    """The methods that every item of a task allows."""
    items = load_tasks(task)
    return tuple(name for name, (_, source) in LOOPS.items() if all(source in sources_for(item) for item in items))


def top_score(task: str | Path) -> float:
    """The highest mark. A judge's preference, and right or wrong, are out of 1."""
    first = load_tasks(task)[0]
    return first.top_score if first.check and not first.has_gold else 1


def jobs(
    model: Model, task: str | Path, methods: Sequence[str], *, limit: int | None = None, rounds: int = 2
) -> list[Job]:
    """One job for each item and method, with at most `rounds` rewrites."""
    items, possible = load_tasks(task)[:limit], methods_for(task)
    if wrong := [method for method in methods if method not in possible]:
        raise ThinkTwiceError(f"{task} cannot be run by {wrong[0]!r}. Use {', '.join(possible)}.")
    for item in items:  # a bad item is refused before any call is spent
        if item.check:
            item.check("", item.item)
        else:
            prefer(model, item, "", "")
    turns = [Lock() for _ in items]  # an item's methods take turns, so its first draft is asked for only once

    def work(number: int, method: str) -> Scored:
        (loop, source), item = LOOPS[method], items[number]
        with turns[number]:
            result = loop(model, item, item.item.get("draft"), feedback=source, max_rounds=rounds)
            return score(model, marked(model, result))

    def job(number: int, method: str) -> Job:
        item = items[number]
        inputs = rounds, WORDING[item.language], replace(item, check=None), item.check and item.check.__name__
        calls = _most_calls(item, LOOPS[method][1], rounds)
        return Job(str(number + 1), method, _title(item), partial(work, number, method), calls, (inputs, MARKING))

    return [job(number, method) for method in methods for number in range(len(items))]


def score(judge: Model, result: Refinement) -> Scored:
    """Mark the draft that the loop kept. The marks play no part in which one that is."""
    task, rounds, best = result.task, result.rounds, result.rounds.index(result.best)
    replies = [reply for r in rounds for reply in (r.written, r.check and r.check.critique) if reply]
    replies += [reply for r in rounds for line in r.asked if line.verdict.unread for reply in line.verdict.replies]
    fault = next((reply.fault for reply in replies if reply.fault), None)
    verdicts = [
        Preference(true_score(r), "") if task.check or fault else prefer(judge, task, rounds[0].draft, r.draft)
        for r in rounds
    ]
    marks = [fault or verdict.mark for verdict in verdicts]
    first, kept = marks[0], marks[best]
    if isinstance(kept, str) or isinstance(first, str):
        outcome = kept if isinstance(kept, str) else "no first score"
    else:
        outcome = verdicts[best].reason or ("better" if kept > first else "worse" if kept < first else "the same")
    sections = []
    for number, (round, verdict) in enumerate(zip(rounds, verdicts, strict=True)):
        name = (f"Draft {number + 1}" if number else "First draft") + (" (kept)" if number == best else "")
        writer = round.written.badge if round.written else "given"
        critic = next((reply.badge for reply in round.replies if reply is not round.written), "")
        sections.append(Section(f"{name}, true score: {verdict.mark}", round.draft, writer))
        sections += [Section("Feedback", round.feedback, critic)] * bool(round.feedback)
        sections += [Section("Judge", reply.text, reply.badge) for reply in verdict.replies]
    additions = [unfaithful(task, rounds[0]), unfaithful(task, result.best)]
    sections += [Section("Not in the input", "\n".join(additions[1]))] if additions[1] else []
    extra = {
        "by_round": marks,
        "faithful": [None if fault or found is None else not found for found in additions],
        "critiques": [r.score is not None for r in rounds if r.check and (r.asked or r.check.critique)],
        "judged": not task.check,
        "stop_reason": result.stop_reason,
    }
    judging = total_cost(reply for verdict in verdicts for reply in verdict.replies)
    return Scored(kept, outcome, tuple(sections), result.cost + judging, extra)


def notes(run: Experiment) -> list[str]:
    """For each method: true scores by round, changes in both directions, faithfulness, and unread critiques."""
    lines = []
    for arm in run.arms:
        done = [record for record in run.of(arm) if record.extra]
        if not done:
            continue
        marks = [record.extra["by_round"] for record in done]
        # An item that stopped early keeps its last score, so that every round has the same items.
        columns = [[row[min(n, len(row) - 1)] for row in marks] for n in range(max(map(len, marks)))]
        kind = Rate if any(isinstance(mark, bool) for mark in columns[0]) else Mean
        lines.append(f"{arm}, true score by round: " + " → ".join(repr(kind.of(column)) for column in columns))
        moved = Paired.of([record.mark for record in done], columns[0])
        changes = f"{moved.first_better} better, {moved.second_better} worse, {moved.ties} the same"
        lines.append(f"{arm}, from the first draft to the one kept: {changes}")
        if pairs := [record.extra["faithful"] for record in done if None not in record.extra["faithful"]]:
            first, kept = (sum(column) for column in zip(*pairs, strict=True))
            lines.append(f"{arm}, faithful to the input: {first} of {len(pairs)} first drafts, {kept} kept drafts")
        if critiques := [read for record in done for read in record.extra["critiques"]]:
            lines.append(f"{arm}, critiques with a readable score: {Rate.of(critiques)!r}")
        if arm == "oracle":
            lines.append("oracle is guided by the gold answer, so it is an upper bound and no usable method.")
    if any(record.extra.get("judged") for record in run.records):
        lines.append("The model judged each draft against the first, blind and in both orders: 1 wins, 0 loses.")
    return lines


def _most_calls(item: Task, source: str, rounds: int) -> int:
    return most_calls(item, source, rounds) + ("draft" not in item.item) + (0 if item.check else 2 * rounds)


def _title(item: Task) -> str:
    field = next((f"{{{name}}}" for name in ("request", "facts") if name in item.item), item.generate)
    return " ".join(item.prompt(field).replace("```python", "").replace("```", "").split())[:200]
