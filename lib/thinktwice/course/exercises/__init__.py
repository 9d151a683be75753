"""What an exercise notebook calls: checks, quizzes, measurements and progress."""

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from ...errors import ThinkTwiceError
from ...language import t, translated
from ...measure import Paired, Rate
from ...models import Model
from ...views.charts import chart
from ...views.parts import View, card, join, prose, small, table, title
from ..assignments import ASSIGNMENTS, POINTS, Mark, Method, labelled_drafts
from . import saved
from .answers import report_facts
from .cards import state_badge, state_name, verdict_card
from .checking import Marking, punctuation_hint
from .lessons import LESSONS, exercises_of, find_exercise, judge
from .quizzes import mark_quiz

__all__ = ["POINTS", "check", "labelled_drafts", "measure", "progress", "quiz", "report_facts", "require"]


def check(name: str, work: object) -> None:
    """Check a learner's answer, show the verdict, and keep it as progress."""
    exercise = find_exercise(name)
    verdict, warning = judge(exercise, work), None
    try:
        saved.keep(name, verdict.state)
    except ThinkTwiceError as error:
        warning = small(str(error))
    display(_verdicts({t(exercise.title): verdict}, warning))


def require(name: str, work: object) -> None:
    """The same check as an assertion, which is what nbgrader scores."""
    exercise = find_exercise(name)
    verdict = judge(exercise, work)
    if verdict.state != "passed":
        raise AssertionError(_verdicts({t(exercise.title): verdict}).summary)


def quiz(lesson: str, choices: object) -> View:
    """Say of each choice why it is right or wrong."""
    marks = mark_quiz(lesson, choices)
    return _verdicts({t("Question {number}", number=number): marks[number] for number in marks})


def measure(assignment: str, method: Method, model: Model, n: int = 10) -> View:
    """Run a learner's method and the baseline on the first `n` items of an assignment's development set."""
    if assignment not in ASSIGNMENTS or not (isinstance(n, int) and n > 0):
        raise ThinkTwiceError(t('Give "A1", "A2" or "A3", and a whole number above 0 for n.'))
    task = ASSIGNMENTS[assignment]
    items = task.items(None, n)
    try:
        mine = [task.attempt(method, model, item) for item in items]
    except NotImplementedError:
        return View(verdict_card(t("Your method"), Marking("untried")), state_name("untried"))
    plain = [task.attempt(task.baseline, model, item) for item in items]
    marks = {t("Baseline"): [mark for _, mark in plain], t("Your method"): [mark for _, mark in mine]}
    bars = chart(t("Successes of {model}", model=model.name), {name: Rate.of(row) for name, row in marks.items()})
    paired = Paired.of(*marks.values())
    gap = t("Only the baseline succeeded on {first_better}, and only your method on {second_better}.", **vars(paired))
    rows = [[item.question, _result(*a), _result(*b)] for item, a, b in zip(items, plain, mine, strict=True)]
    return View(join(bars, prose(gap, f" p = {paired.p_value:.2f}"), table([t("Item"), *marks], rows)), bars.summary)


def progress(lesson: str | None = None) -> View:
    """The best result so far for each exercise of one lesson, or of them all."""
    if lesson is not None and lesson not in LESSONS:
        known = ", ".join(map(repr, LESSONS))
        raise ThinkTwiceError(
            t("Lesson {lesson} has no exercises. Use one of {known}.", lesson=repr(lesson), known=known)
        )
    best, cards, headings = saved.load(), [], []
    for number in [lesson] if lesson else LESSONS:
        states = {t(exercise.title): best.get(exercise.name, "untried") for exercise in exercises_of(number)}
        passed = list(states.values()).count("passed")
        heading = t("Lesson {lesson}: {passed} of {total} passed", lesson=number, passed=passed, total=len(states))
        rows = [[name, state_badge(state)] for name, state in states.items()]
        results = table([t("Exercise"), t("Best result")], rows, ["60%", ""])
        cards.append(card(title(heading), results, hue="good" if passed == len(states) else "plain"))
        headings.append(heading)
    return View(join(*cards), "; ".join(headings))


def _verdicts(verdicts: dict[str, Marking], warning: object = None) -> View:
    """A card for each verdict, under its heading."""
    cards, lines = [], []
    for heading, verdict in verdicts.items():
        cards.append(verdict_card(heading, verdict))
        lines.append(f"{heading}: {state_name(verdict.state)}. {verdict.message}".strip())
    return View(join(*cards, warning), "; ".join(lines))


def _result(result: object, mark: Mark) -> str:
    if result is None:
        result = "–"
    if isinstance(mark, str):
        return f"{translated(mark)} {result}"
    return f"{'✓' if mark else '✗'} {result}"


def _hint_after_cell(result: ExecutionResult | None) -> None:
    """A cell that Python cannot read reaches no check, so its hint is shown below the error."""
    error = result and result.error_before_exec
    if isinstance(error, SyntaxError) and (hint := punctuation_hint(error.text or "")):
        display(View(card(prose(hint), hue="warn"), hint))


if shell := get_ipython():
    shell.events.register("post_run_cell", _hint_after_cell)
