"""Solutions, programs and their traces."""

import re
from collections import defaultdict

from markupsafe import Markup

from ..files import Problem
from ..language import t, translated
from ..measure import Failed
from ..measure.marking import Answer
from ..pal import Solution, check_steps, same_answer
from ..pal.scores import Scores
from ..sandbox import Run
from .charts import figure
from .parts import (
    MONO,
    View,
    badge,
    card,
    code,
    draw,
    folded,
    join,
    labelled,
    marked,
    prose,
    remark,
    small,
    table,
    tag,
    tally,
    title,
)
from .replies import origin, words

TITLES = {
    "direct": "Direct answer",
    "cot": "Chain of thought",
    "pal": "PAL",
    "vote": "Vote",
    "repair": "PAL with repair",
}
LEFT_OUT: dict[str | None, str] = {
    "middle": "Steps were left out of this long run. Each line ends with its true last value.",
    "end": "Steps were left out of this long run. Only the first values are shown.",
}


def steps(text: str) -> View:
    """A worded solution, with each of its sums checked."""
    marks = []
    for step in check_steps(text):
        if step.ok:
            marks.append((step.span, "good", " ✓"))
        else:
            slip = badge(t("✗ should be {value}", value=_rounded(step.correct, 10)), "bad")
            marks.append((step.span, "bad", join(" ", slip)))
    return View(marked(text, marks), "checked steps")


def trace(run: Run) -> View:
    """A program, with the values that each line made."""
    rows: list[list[Markup]] = []
    for number, line in enumerate((run.code or "").splitlines(), 1):  # None if a reply had no program
        if not (rows or line.strip()):
            continue
        source = tag("span", line, style=f"{MONO}; white-space: pre-wrap; overflow-wrap: anywhere")
        here = badge(t("✗ stopped here"), "bad") if number == run.error_line else None
        rows.append([source, join(tag("b", _values_of(number, run), style=MONO), " ", here)])
    body = join(
        table([t("Program"), t("Value")], rows),
        *(remark("!", "warn", translated(note)) for note in (LEFT_OUT.get(run.left_out), run.warning) if note),
        folded(t("Printed"), code(run.output)) if run.output else None,
        remark(f"✗ {translated(run.status)}", "bad", translated(run.error)) if run.error else None,
        _wide_sign(run),
    )
    return View(body, f"trace: {run.status}")


def _values_of(line: int, run: Run) -> str:
    """What a line made, as in "1 → 2 → … → 9". If it made several variables, each is named."""
    made = defaultdict(list)
    for step in run.trace:
        if step.line == line:
            made[step.name].append(step.value)
    histories = []
    for name, values in made.items():
        if run.left_out == "end" and len(values) > 1:
            values[2:] = ["…"]
        elif len(values) > 4:
            values[2:-1] = ["…"]
        history = " → ".join(values)
        histories.append(f"{name}: {history}" if len(made) > 1 else history)
    return "; ".join(histories)


draw.register(Run, lambda run: draw(trace(run)))


def solution(found: Solution, expected: Problem | Answer | None = None) -> View:
    """A solution, marked right or wrong if the answer is known. A problem's answer marks only its own question."""
    if isinstance(expected, Problem):
        expected = expected.answer if expected.question.strip() == found.question.strip() else None
    verdict = None
    hue = "plain"
    if expected is not None and found.answer is not None and not found.failure:
        hue = "good" if same_answer(found.answer, expected) else "bad"
        verdict = badge(t("✓ right") if hue == "good" else t("✗ wrong: it is {answer}", answer=expected), hue)
    answer = t("Answer: {answer}", answer=_rounded(found.answer, 15))
    if found.answer is None:
        answer = t("No answer ({cause})", cause=translated(found.failure))
    if found.method == "vote":
        samples = (
            [n, folded(translated(a.failure) if a.failure else a.answer, _working(a))]
            for n, a in enumerate(found.attempts, 1)
        )
        working = table([t("Sample"), t("Answer")], samples, ["6em", ""])
    else:
        working = join(*(folded(t("The first try"), _working(first)) for first in found.attempts), _working(found))
    heading = title(translated(TITLES.get(found.method, found.method)), origin(*found.replies))
    return View(card(heading, working, labelled(answer, verdict), small(translated(found.cost)), hue=hue), str(found))


def _rounded(answer: Answer | None, digits: int) -> object:
    """A float's last digits are noise, as in 800.0000000000002. The trace still shows them."""
    if isinstance(answer, float):
        return f"{answer:.{digits}g}"
    return answer


draw.register(Solution, lambda found: draw(solution(found)))


@draw.register
def _(scores: Scores) -> Markup:
    items = [
        folded(
            join(_outcome(outcome), problem.question),
            prose(found.message) if isinstance(found, Failed) else solution(found, problem.answer),
        )
        for problem, found, outcome in zip(scores.problems, scores.solutions, scores.outcomes, strict=True)
    ]
    return card(
        title(figure(scores.rate)),
        prose(tally(scores.breakdown)),
        folded(t("Open any problem"), *items),
        small(translated(scores.cost)),
    )


def _wide_sign(run: Run) -> Markup | None:
    """A Chinese keyboard types （，＝ and the like, which look like Python's own signs."""
    if sign := re.match(r"SyntaxError: invalid character '([！-～、。【】“”‘’])", run.error or ""):
        return prose(t("{sign} is a full-width sign. Switch to an English keyboard, and type it again.", sign=sign[1]))
    return None


def _outcome(outcome: str) -> Markup:
    if outcome == "right":
        return badge(t("✓ right"), "good")
    return badge(outcome, "bad" if "wrong" in outcome else "warn")


def _working(found: Solution) -> object:
    if found.run:
        return draw(found.run)
    return steps(found.text) if found.text else words(found.replies[-1])
