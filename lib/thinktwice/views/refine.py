"""Reports with their problems marked, and a refinement round by round."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from markupsafe import Markup

from ..checks.report import Asked
from ..language import retell, t
from ..refine import Proposed, Refinement, ReportCheck, Round
from ..studies.refine_scores import ReportScores as Scores
from ..studies.refine_scores import true_score, unfaithful
from .charts import bar, chart
from .parts import View, badge, bullets, card, code, draw, folded, join, marked, prose, small, table, tag, tint, title
from .replies import origin, words


def scores(check: ReportCheck) -> Markup:
    hues = ("bad", "bad", "warn", "good" if check.meaning_checked else "plain")
    each = (badge(f"{retell(name.replace('_', ' '))} {score}/3", hues[score]) for name, score in check.scores.items())
    return join(title(f"{check.total}/9"), *each, unchecked(check))


def unchecked(check: ReportCheck) -> Markup | None:
    return None if check.meaning_checked else badge(t("⚠ meaning was not checked"), "warn")


def checklist(asked: Sequence[Asked]) -> Markup:
    """Each question that a model was asked about a draft, and its answer."""
    answers = {True: (t("yes"), "info"), False: (t("no"), "warn"), None: (t("unscored"), "plain")}
    rows = []
    for line in asked:
        odds = t("word for word") if line.answer.yes else ""
        odds = odds if line.answer.probability is None else f"{line.answer.probability:.0%}"
        question = t("Do the facts back this?") if line.span else t("Is this true of the draft?")
        rows.append([question, line.claim, badge(*answers[line.answer.yes]), odds])
    header = [t("Question"), t("Claim"), t("Answer"), t("Chance of yes")]
    return table(header, rows, ["14em", "", "6em", "8em"])


def advice(result: Refinement) -> Markup | None:
    return card(retell(result.advice), hue="warn") if result.advice else None


@draw.register
def _(check: ReportCheck) -> Markup:
    """Each problem is numbered, and its number follows the words that it points at."""
    marks = [(p.span, "warn", tag("sup", f"[{n}]")) for n, p in enumerate(check.problems, 1) if p.span]
    problems = tag("ol", *(tag("li", retell(p.message)) for p in check.problems), style="margin: 4px 0; font-size: 90%")
    judge = origin(*(line.answer.reply for line in check.asked))
    questions = folded(join(t("How the meaning was checked"), " ", judge), checklist(check.asked)) if judge else None
    return join(marked(check.text, marks), prose(scores(check)), problems if check.problems else None, questions)


@draw.register
def _(proposed: Proposed) -> Markup:
    added, dropped = (t(", ").join(details) for details in (proposed.added, proposed.dropped))
    return card(
        join(title(t("Proposed facts")), origin(proposed.reply)),
        bullets(proposed.facts),
        prose(badge(t("⚠ not in your notes"), "bad"), added) if added else None,
        prose(badge(t("left out"), "warn"), dropped) if dropped else None,
        small(t("Read them against your notes. Every report will be checked against these facts.")),
    )


@draw.register
def _(result: Scores) -> Markup:
    means = {t("First drafts"): result.before, t("Drafts kept"): result.after}
    return join(draw(chart(t("Mean score, out of 9"), means, top=9)), small(retell(result)))


def diff(old: str, new: str) -> View:
    """What a rewrite took out and put in, word by word (or character by character, in Chinese)."""
    before, after = (
        re.findall(r"[\u3000-\u9fff\uff00-\uffef]\s*|[^\s\u3000-\u9fff\uff00-\uffef]+\s*", t + " ") for t in (old, new)
    )
    matcher = SequenceMatcher(None, [w.strip() for w in before], [w.strip() for w in after], autojunk=False)
    unlike = matcher.ratio() < 0.3  # a few shared words would only chop both texts up
    changes = [("replace", 0, len(before), 0, len(after))] if unlike else list(matcher.get_opcodes())
    parts = []
    for change, a, b, c, d in changes:
        gone, came = "".join(before[a:b]), "".join(after[c:d])
        if change == "equal":
            parts.append(join(came))
            continue
        parts.append(join(tag("del", gone, style=f"background-color: {tint('bad')}") if gone else None))
        parts.append(join(tag("ins", came, style=f"background-color: {tint('good')}") if came else None))
    return View(prose(*parts), "word diff")


@draw.register
def round_card(round: Round, name: str = "", previous: Round | None = None) -> Markup:
    if round.check and round.check.report:
        draft = draw(round.check.report)
    else:
        text = (code if "```" in round.draft else prose)(round.draft)
        draft = join(text, bullets(round.check.notes) if round.check and round.check.notes else None)
    changes = folded(t("What changed"), diff(previous.draft, round.draft)) if previous else None
    critique = None
    if round.critique:
        in_prose = None if any(line.span for line in round.asked) else words(round.critique)
        lines = checklist(round.asked) if round.asked else None
        critique = card(join(title(t("Critic")), origin(round.critique)), in_prose, lines)
    source = origin(round.written) if round.written else badge(t("✎ given draft"))
    echo = badge(t("⚠ a copy of its prompt, so it is never kept"), "bad") if round.echo else None
    report = round.check.report if round.check else None
    ready = round.satisfied and not (round.check and round.check.notes) and (not report or report.meaning_checked)
    return card(
        join(title(name or t("Draft")), source, echo), draft, changes, critique, hue="good" if ready else "plain"
    )


@draw.register
def _(result: Refinement) -> Markup:
    top, rows, cards = result.task.top_score, [], []
    for number, round in enumerate(result.rounds):
        name = t("Rewrite {number}", number=number) if number else t("First draft")
        mark = true_score(round) if round.check else round.score
        true = None if isinstance(mark, str) else mark
        differs = round.critique and true != round.score
        told = t(" (the critic: {score})", score=_out_of(round.score, top)) if differs else ""
        kept = badge(t("★ kept"), "good") if round is result.best and not round.echo else None
        calls = sum(len(r.replies) for r in result.rounds[: number + 1])
        rows.append([name, bar(true, top), join(_out_of(true, top), told, " ", kept), calls])
        cards.append(round_card(round, name, result.rounds[number - 1] if number else None))
        if not round.check and (added := unfaithful(result.task, round)):
            cards.append(prose(badge("⚠ not in the input", "warn"), ", ".join(added)))
    reason = t("{reason}.", reason=retell(result.stop_reason))
    stop = prose(title(t("Stopped:")), reason) if result.stop_reason else None
    summary = table([t("Round"), "", t("Score"), t("Calls so far")], rows, ["", "35%", "", ""])
    return join(*cards, summary, stop, advice(result), small(retell(result.cost)))


def _out_of(score: float | None, top: float) -> str:
    return t("unscored") if score is None else f"{score:g}/{top:g}"
