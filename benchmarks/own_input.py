"""The goals of docs/measurements.md, on sets that were fixed before the run. No prompt was tuned on them.

usage: python benchmarks/own_input.py [PART ...]      (default: every part; finished calls are cached)
"""

import sys
import tomllib
from pathlib import Path

import thinktwice as tt
from thinktwice import ali, combined, refine
from thinktwice.measure import Paired, Rate, Upload

MODEL = tt.connect()
SETS = Path(__file__).with_name("sets")


def items(name, folder=SETS):
    return tomllib.loads((folder / f"{name}.toml").read_text("utf-8"))[name]


def reports():
    weeks = items("weeks", Path(refine.__file__).parent)
    fair, altered = ([refine.check_report(w[key], w["facts"], MODEL) for w in weeks] for key in ("fair", "altered"))
    print("fair paraphrases that score 8 or more", Rate.of(check.total >= 8 for check in fair))
    print("fair paraphrases that score 9", Rate.of(check.total == 9 for check in fair))
    print("altered reports that lose marks", Rate.of(a.total < f.total for a, f in zip(altered, fair, strict=True)))
    print("altered reports that score 9", Rate.of(check.total == 9 for check in altered))
    print("the same with no model", Rate.of(refine.check_report(w["altered"], w["facts"]).total == 9 for w in weeks))


def critique():
    """The scores come from check_report, which gives neither arm any feedback."""
    arms = {source: refine.score_reports(MODEL, refine.WEEKS, source, max_rounds=2) for source in ("model", "none")}
    for week, *runs in zip(refine.WEEKS, *(scores.runs for scores in arms.values()), strict=True):
        print(*week.facts, *(f"\n  {refine.true_score(run.best)} ({run.stop_reason}) {run}" for run in runs))
    marks = [[refine.true_score(run.best) for run in scores.runs] for scores in arms.values()]
    for (name, scores), kept in zip(arms.items(), marks, strict=True):
        print(name, scores.before, "→", scores.after, "full marks", Rate.of(mark == 9 for mark in kept), scores.cost)
    print("own critique against no feedback", paired := Paired.of(*marks), paired.p_value)


def notes():
    marks = []
    for item in items("notes"):
        facts = str(refine.facts_from_notes(MODEL, item["text"])).lower()
        kept, left = ([word.lower() in facts for word in item[key]] for key in ("keep", "drop"))
        marks.append(all(kept) and not any(left))
        print(marks[-1], facts.splitlines())
    print("lists with every detail, and no small talk or outdated detail", Rate.of(marks))


def breach():
    scenes = items("scenes")
    for name, check in {"model": ali.ModelCheck(MODEL), "word rules": ali.keeps_breach}.items():
        marks = [(scene["breach"], check(scene["rule"], scene["scene"]) == scene["breach"]) for scene in scenes]
        sides = (Rate.of(right for breach, right in marks if breach == side) for side in (True, False))
        print(name, Rate.of(right for _, right in marks), "breaches, lawful:", *sides)


def handbooks():
    for model in MODEL, None:
        found, real = [], []
        for book in items("handbooks"):
            file = Upload(book["name"], book["text"].encode())
            rules = [rule.text for rule in ali.find_rules(file, model=model).rules]
            found += [any(phrase in rule for rule in rules) for phrase in book["rules"]]
            real += [any(phrase in rule for phrase in book["rules"]) for rule in rules]
        print(model or "by wording", "rules found", Rate.of(found), "found rules that are real", Rate.of(real))


def agent():
    found = ali.run_audit(MODEL, MODEL, ali.load_set("everyday"), "no-memory", tries=4)
    print(found.by_round(), "false alarms", found.false_alarms, found.run.cost)


def logs():
    marks = []
    for item in items("logs"):
        log = tt.load_table(Upload(item["name"], item["text"].encode()))
        figures = [combined.compute(MODEL, log, question) for question in combined.suggest_questions(log)]
        result = combined.polish(MODEL, figures)
        wanted = [item["rows"], item["total"], item["largest"]]
        right = len(figures) == 3 and all(map(tt.pal.same_answer, [figure.value for figure in figures], wanted))
        marks.append(right and result.refinement.best.score == 9 and not result.traced.untraced)
        print(marks[-1], result, *(figure.failure for figure in figures if figure.failure))
    print("right reports", Rate.of(marks))


def bits():
    """What the default model's 4 bits cost, on lesson 01's large problems."""
    for name in "embedded", "embedded:8bit":
        print(name, tt.pal.score(tt.connect(name), tt.pal.LARGE_PROBLEMS).rate)


PARTS = {part.__name__: part for part in (reports, critique, notes, breach, handbooks, agent, logs, bits)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}")
        PARTS[name]()
