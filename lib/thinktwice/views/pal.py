"""Solutions, programs and their traces."""

import re

from markupsafe import Markup

from ..files import Problem
from ..language import t, translated
from ..measure import Failed
from ..measure.marking import Answer
from ..pal import Solution, check_steps, same_answer
from ..pal.scores import Scores
from ..sandbox import Run
from .charts import figure
from .parts import MONO, View, badge, card, code, draw, folded, join, marked, prose, small, table, tag, tally, title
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
    marks = [
        (step.span, "good", " ✓")
        if step.ok
        else (step.span, "bad", join(" ", badge(t("✗ should be {value}", value=_short(step.correct)), "bad")))
        for step in check_steps(text)
    ]
    return View(marked(text, marks), "checked steps")


def trace(run: Run) -> View:
    """A program, with the values that each line made."""
    rows: list[list[Markup]] = []
    for number, line in enumerate((run.code or "").splitlines(), 1):  # None if a reply had no program
        if not (rows or line.strip()):
            continue
        made = [step for step in run.trace if step.line == number]
        names = dict.fromkeys(step.name for step in made)
        values = [_history([step.value for step in made if step.name == name], run) for name in names]
        shown = values[0] if len(names) == 1 else "; ".join(map("{}: {}".format, names, values))
        here = badge(t("✗ stopped here"), "bad") if number == run.error_line else None
        source = tag("span", line, style=f"{MONO}; white-space: pre-wrap; overflow-wrap: anywhere")
        rows.append([source, join(tag("b", shown, style=MONO), " ", here)])
    error = prose(badge(f"✗ {translated(run.status)}", "bad"), translated(run.error)) if run.error else None
    printed = folded(t("Printed"), code(run.output)) if run.output else None
    notes = [prose(badge("!", "warn"), translated(note)) for note in (LEFT_OUT.get(run.left_out), run.warning) if note]
    return View(
        join(table([t("Program"), t("Value")], rows), *notes, printed, error, _wide_sign(run)), f"trace: {run.status}"
    )


draw.register(Run, lambda run: draw(trace(run)))


def solution(found: Solution, expected: Problem | Answer | None = None) -> View:
    """A solution, marked right or wrong if the answer is known. A problem's answer marks only its own question."""
    if isinstance(expected, Problem):
        expected = expected.answer if expected.question.strip() == found.question.strip() else None
    verdict, hue = None, "plain"
    if expected is not None and found.answer is not None and not found.failure:
        hue = "good" if same_answer(found.answer, expected) else "bad"
        verdict = badge(t("✓ right") if hue == "good" else t("✗ wrong: it is {answer}", answer=expected), hue)
    answer = t("Answer: {answer}", answer=_tidy(found.answer))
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
    heading = join(title(translated(TITLES.get(found.method, found.method))), origin(*found.replies))
    return View(
        card(heading, working, prose(title(answer), verdict), small(translated(found.cost)), hue=hue), str(found)
    )


def _tidy(answer: Answer | None) -> object:
    """A float's last digits are noise, as in 800.0000000000002. The trace still shows them."""
    if isinstance(answer, float):
        return f"{answer:.15g}"
    return answer


draw.register(Solution, lambda found: draw(solution(found)))


@draw.register
def _(scores: Scores) -> Markup:
    items = [
        folded(
            join(badge(*_outcome(outcome)), problem.question),
            prose(found.message) if isinstance(found, Failed) else solution(found, problem.answer),
        )
        for problem, found, outcome in zip(scores.problems, scores.solutions, scores.outcomes, strict=True)
    ]
    counts, cost = prose(tally(scores.breakdown)), small(translated(scores.cost))
    return card(title(figure(scores.rate)), counts, folded(t("Open any problem"), *items), cost)


def _wide_sign(run: Run) -> Markup | None:
    """A Chinese keyboard types （，＝ and the like, which look like Python's own signs."""
    if sign := re.match(r"SyntaxError: invalid character '([！-～、。【】“”‘’])", run.error or ""):
        return prose(t("{sign} is a full-width sign. Switch to an English keyboard, and type it again.", sign=sign[1]))
    return None


def _outcome(outcome: str) -> tuple[str, str]:
    return (t("✓ right"), "good") if outcome == "right" else (outcome, "bad" if "wrong" in outcome else "warn")


def _working(found: Solution) -> Markup:
    if found.run:
        return draw(found.run)
    return draw(steps(found.text)) if found.text else words(found.replies[-1])


def _history(values: list[str], run: Run) -> str:
    if run.left_out == "end" and len(values) > 1:
        return " → ".join([*values[:2], "…"])
    return " → ".join(values if len(values) <= 4 else [*values[:2], "…", values[-1]])


def _short(number: float | None) -> str:
    return f"{number:.10g}" if isinstance(number, float) else str(number)
