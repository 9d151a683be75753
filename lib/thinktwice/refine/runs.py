"""Self-Refine and its ablations as jobs for `thinktwice eval`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from threading import Lock

from ..errors import ThinkTwiceError
from ..measure import Mean, Paired, Rate
from ..measure.marking import MARKING
from ..measure.runs import Experiment, Job, Record, Scored, Section
from ..models import Model, total_cost
from .feedback import outside_check, sources_for
from .loop import resample, self_refine
from .rounds import Refinement, Round
from .scores import Preference, marked, most_calls, prefer, true_score, unfaithful
from .task import WORDING, Task, load_tasks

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


def top_score(task: str | Path) -> float:
    """The highest mark. A judge's preference, and right or wrong, are out of 1."""
    first = load_tasks(task)[0]
    return first.top_score if first.check and not first.has_gold else 1


def jobs(
    model: Model, name: str | Path, methods: Sequence[str], *, limit: int | None = None, rounds: int = 2
) -> list[Job]:
    """One job for each item and method, with at most `rounds` rewrites."""
    tasks = load_tasks(name)
    possible = [method for method, (_, source) in LOOPS.items() if all(source in sources_for(task) for task in tasks)]
    for method in methods:
        if method not in possible:
            raise ThinkTwiceError(f"{name} cannot be run by {method!r}. Use {', '.join(possible)}.")
    tasks = tasks[:limit]
    for task in tasks:  # a bad item is refused before any call is spent
        if task.check:
            outside_check(model, task, "")
        else:
            prefer(model, task, "", "")

    found = []
    turns = [Lock() for _ in tasks]  # an item's methods take turns, so its first draft is asked for only once
    for method in dict.fromkeys(methods):
        for number, task in enumerate(tasks):
            work = partial(_attempt, model, task, method, rounds, turns[number])
            calls = most_calls(task, LOOPS[method][1], rounds) + ("draft" not in task.item)
            if not task.check:
                calls += 2 * rounds
            found.append(Job(str(number + 1), method, _title(task), work, calls, (rounds, task, WORDING, MARKING)))
    return found


def _attempt(model: Model, task: Task, method: str, rounds: int, turn: Lock) -> Scored:
    loop, source = LOOPS[method]
    with turn:
        result = loop(model, task, task.item.get("draft"), feedback=source, max_rounds=rounds)
        return score(model, marked(model, result))


def score(judge: Model, result: Refinement) -> Scored:
    """Mark the draft that the loop kept. The marks play no part in which one that is."""
    task, rounds = result.task, result.rounds
    best, fault, cost = rounds.index(result.best), _first_fault(rounds), result.cost
    marks, sections = [], []
    for number, round in enumerate(rounds):
        if task.check or fault:
            verdict = Preference(true_score(round))
        else:
            verdict = prefer(judge, task, rounds[0].draft, round.draft)
        marks.append(fault or verdict.mark)
        cost += total_cost(verdict.replies)
        name = f"Draft {number + 1}" if number else "First draft"
        if number == best:
            name += " (kept)"
        sections += _sections(name, round, verdict)

    additions = unfaithful(task, rounds[0]), unfaithful(task, result.best)
    if additions[1]:
        sections.append(Section("Not in the input", "\n".join(additions[1])))
    extra = {
        "by_round": marks,
        "faithful": [None if fault or found is None else not found for found in additions],
        "critiques": [round.score is not None for round in rounds if round.check.asked or round.check.critique],
        "judged": not task.check,
        "stop_reason": result.stop_reason,
    }
    return Scored(marks[best], _outcome(task, marks[0], marks[best]), tuple(sections), cost, extra)


def _first_fault(rounds: Sequence[Round]) -> str | None:
    """A draft, a critique or a verdict that was truncated or blocked leaves the item unscored."""
    for round in rounds:
        unread = [reply for line in round.check.asked if line.verdict.unread for reply in line.verdict.replies]
        for reply in round.written, round.check.critique, *unread:
            if reply and reply.fault:
                return reply.fault
    return None


def _outcome(task: Task, first: float | str, kept: float | str) -> str:
    if isinstance(kept, str):
        return kept
    if isinstance(first, str):
        return "no first score"
    if kept == first:
        return "the same" if task.check else "unchanged"
    return "better" if kept > first else "worse"


def _sections(name: str, round: Round, verdict: Preference) -> list[Section]:
    writer = round.written.badge if round.written else "given"
    sections = [Section(f"{name}, true score: {verdict.mark}", round.draft, writer)]
    if round.feedback:
        critic = next((reply.badge for reply in round.replies if reply is not round.written), "")
        sections.append(Section("Feedback", round.feedback, critic))
    return sections + [Section("Judge", reply.text, reply.badge) for reply in verdict.replies]


def notes(run: Experiment) -> list[str]:
    lines = [line for arm in run.arms for line in _notes_on(arm, run.of(arm))]
    if any(record.extra.get("judged") for record in run.records):
        lines.append("The model judged each draft against the first, blind and in both orders: 1 wins, 0 loses.")
    return lines


def _notes_on(arm: str, records: list[Record]) -> Iterator[str]:
    """One method's true scores by round, changes in both directions, faithfulness, and unread critiques."""
    done = [record for record in records if record.extra]
    if not done:
        return
    marks = [record.extra["by_round"] for record in done]
    # An item that stopped early keeps its last score, so that every round has the same items.
    columns = [[row[min(n, len(row) - 1)] for row in marks] for n in range(max(map(len, marks)))]
    kind = Rate if any(isinstance(mark, bool) for mark in columns[0]) else Mean
    yield f"{arm}, true score by round: " + " → ".join(repr(kind.of(column)) for column in columns)
    moved = Paired.of([record.mark for record in done], columns[0])
    yield (
        f"{arm}, from the first draft to the one kept: "
        f"{moved.first_better} better, {moved.second_better} worse, {moved.ties} the same"
    )
    if pairs := [record.extra["faithful"] for record in done if None not in record.extra["faithful"]]:
        first, kept = map(sum, zip(*pairs, strict=True))
        yield f"{arm}, faithful to the input: {first} of {len(pairs)} first drafts, {kept} kept drafts"
    if critiques := [read for record in done for read in record.extra["critiques"]]:
        yield f"{arm}, critiques with a readable score: {Rate.of(critiques)}"
    if arm == "oracle":
        yield "oracle is guided by the gold answer, so it is an upper bound and no usable method."


def _title(task: Task) -> str:
    field = next((f"{{{name}}}" for name in ("request", "facts") if name in task.item), task.generate)
    return " ".join(re.sub("```(python)?", "", task.prompt(field)).split())[:200]
