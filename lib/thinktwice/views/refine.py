"""Reports with their problems marked, and a refinement round by round."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from markupsafe import Markup

from ..language import phrase, t, translated
from ..refine import Check, Proposed, Refinement, ReportCheck, Round
from ..refine.report import Asked
from ..refine.scores import ReportScores as Scores
from ..refine.scores import shown_score, unfaithful
from . import judge
from .charts import bar, chart
from .parts import (
    View,
    badge,
    bullets,
    card,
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
    tint,
    title,
)
from .replies import origin, prose_or_code, words

WORD = re.compile(r"[\u3000-\u9fff\uff00-\uffef]\s*|[^\s\u3000-\u9fff\uff00-\uffef]+\s*")
QUESTIONS = {  # each with the answer that passes
    "says": (phrase("Does the report say this?"), "yes"),
    "leads": (phrase("Does this open with the main point?"), "yes"),
    "filler": (phrase("Is this filler?"), "no"),
    "backed": (phrase("Do the facts back this?"), "yes"),
    "meets": (phrase("Does the draft meet this point?"), "yes"),
}


def _scores(check: ReportCheck) -> Markup:
    """A full mark is green only if the meaning was checked."""
    hues = ("bad", "bad", "warn", "good" if check.meaning_checked else "plain")
    each = (
        badge(f"{translated(name.replace('_', ' '))} {score}/3", hues[score]) for name, score in check.scores.items()
    )
    if check.meaning_checked:
        return labelled(f"{check.total}/9", *each)
    return labelled(t("at most {total}/9", total=check.total), *each, badge(t("⚠ meaning was not checked"), "warn"))


def checklist(asked: Sequence[Asked]) -> Markup:
    """Each question about a draft, its answer, and how often the judge got that question wrong on test items."""
    rows = []
    for line in asked:
        question, passing = QUESTIONS[line.question]
        verdict = line.verdict
        mark = "✓" if verdict.answer == passing else "?" if verdict.unsure else "✗"
        chance = error = ""
        if verdict.replies:
            chance = judge.odds(verdict)
            error = t("not measured")
        elif not verdict.unsure:
            chance = t("by code")
        if verdict.error:
            error = f"{verdict.error.hits}/{verdict.error.n}"
        rows.append([mark, translated(question), line.claim, judge.answer(verdict), chance, error])
    header = ["", t("Question"), t("Claim"), t("Answer"), t("Chance of yes"), t("Wrong in tests")]
    return table(header, rows, ["2em", "14em", "", "6em", "6em", "6em"])


def author(round: Round) -> Markup:
    return origin(round.written) if round.written else badge(t("✎ given draft"))


def advice(result: Refinement) -> Markup | None:
    return card(translated(result.advice), hue="warn") if result.advice else None


@draw.register
def _(check: ReportCheck) -> Markup:
    """Each problem is numbered, and its number follows the words that it points at."""
    marks = [(p.span, "warn", tag("sup", f"[{n}]")) for n, p in enumerate(check.problems, 1) if p.span]
    problems = tag(
        "ol", *(tag("li", translated(p.message)) for p in check.problems), style="margin: 4px 0; font-size: 90%"
    )
    judged = _origins(check.asked)
    questions = folded(join(t("How the meaning was checked"), " ", judged), checklist(check.asked)) if judged else None
    return join(marked(check.text, marks), _scores(check), problems if check.problems else None, questions)


def _origins(asked: Sequence[Asked]) -> Markup:
    return origin(*(reply for line in asked for reply in line.verdict.replies))


@draw.register
def _(proposed: Proposed) -> Markup:
    nothing = t("Those notes were all judged to be small talk. Add what happened, and who does what.")
    return card(
        title(t("Proposed facts"), origin(*proposed.replies)),
        bullets(proposed.facts) if proposed.facts else prose(nothing),
        remark(t("⚠ not in your notes"), "bad", t(", ").join(proposed.added)) if proposed.added else None,
        remark(t("left out"), "warn", t(", ").join(proposed.dropped)) if proposed.dropped else None,
        remark(t("small talk"), "plain", " / ".join(proposed.small_talk)) if proposed.small_talk else None,
        small(t("Read them against your notes. Every report will be checked against these facts.")),
    )


@draw.register
def _(result: Scores) -> Markup:
    means = {t("First drafts"): result.before, t("Drafts kept"): result.after}
    return join(chart(t("Mean score, out of 9"), means, top=9), small(translated(result)))


def diff(old: str, new: str) -> View:
    """What a rewrite took out and put in, word by word (or character by character, in Chinese)."""
    before = WORD.findall(old + " ")
    after = WORD.findall(new + " ")
    matcher = SequenceMatcher(None, [w.strip() for w in before], [w.strip() for w in after], autojunk=False)
    changes = matcher.get_opcodes()
    if matcher.ratio() < 0.3:  # a few shared words would only chop both texts up
        changes = [("replace", 0, len(before), 0, len(after))]
    parts = []
    for change, a, b, c, d in changes:
        if change == "equal":
            parts += after[c:d]
            continue
        if gone := before[a:b]:
            parts.append(tag("del", *gone, style=f"background-color: {tint('bad')}"))
        if came := after[c:d]:
            parts.append(tag("ins", *came, style=f"background-color: {tint('good')}"))
    return View(prose(*parts), "word diff")


@draw.register
def round_card(round: Round, name: str = "", previous: Round | None = None) -> Markup:
    check = round.check
    echo = badge(t("⚠ a copy of its prompt, so it is never kept"), "bad") if round.echo else None
    return card(
        title(name or t("Draft"), author(round), echo),
        draw(check.report) if check.report else prose_or_code(round.draft),
        folded(t("What changed"), diff(previous.draft, round.draft)) if previous else None,
        None if check.report else _critic(check),
        hue="good" if round.satisfied and check.passed and check.right is not False else "plain",
    )


def _critic(check: Check) -> Markup | None:
    if check.critique:
        return card(title(t("Critic"), origin(check.critique)), words(check.critique))
    notes = bullets(check.notes) if check.notes else None
    if check.asked:
        return card(title(t("Critic"), _origins(check.asked)), checklist(check.asked), notes)
    return notes if check.outside else None


@draw.register
def _(result: Refinement) -> Markup:
    top = result.task.top_score
    rows = []
    cards = []
    calls = 0
    for number, round in enumerate(result.rounds):
        name = t("Rewrite {number}", number=number) if number else t("First draft")
        score = shown_score(round)
        out_of = t("unscored") if score is None else f"{score:g}/{top:g}"
        kept = None
        if round is result.best and not round.echo:
            kept = badge(t("★ kept"), "good" if round.satisfied else "plain")
        calls += len(round.replies)
        rows.append([name, bar(score, top), join(out_of, " ", kept), calls])
        cards.append(round_card(round, name, result.rounds[number - 1] if number else None))
        if not result.task.check and (added := unfaithful(result.task, round)):
            cards.append(remark("⚠ not in the input", "warn", ", ".join(added)))
    return join(
        *cards,
        table([t("Round"), "", t("Score"), t("Calls so far")], rows, ["", "35%", "", ""]),
        labelled(t("Stopped:"), t("{reason}.", reason=translated(result.stop_reason))) if result.stop_reason else None,
        advice(result),
        small(translated(result.cost)),
    )
