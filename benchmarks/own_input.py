"""The experiments of docs/measurements.md, on sets that were fixed before the run. No prompt was tuned on them.

usage: python benchmarks/own_input.py [PART ...]      (such as planted:zh; by default, every part)
Finished calls are cached, so a stopped run goes on from there.
"""

import json
import re
import sys
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import thinktwice as tt
from thinktwice import ali, combined, refine
from thinktwice.files import Upload
from thinktwice.measure import Paired, Rate
from thinktwice.refine.drafts import KeyedDraft

MODEL = tt.connect(default="embedded")
SETS = Path(__file__).with_name("sets")


def items(name):
    return tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))[name]


def items_in(name, language):
    return tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))[language]


def planted(language):
    """Each week has a good report, and the same report with one fault."""
    kept, lost = [], defaultdict(list)
    for week in items_in("planted", language):
        good, faulty = (refine.check_report(week[key], week["facts"], MODEL) for key in ("good", "faulty"))
        kept.append(good.total == 9 and good.meaning_checked)
        lost[week["fault"]].append(faulty.total < 9)
        print(week["fault"], good, [p.kind for p in good.problems], faulty, [p.kind for p in faulty.problems])
    print("good reports that keep 9", Rate.of(kept))
    print("faulty reports that lose marks", Rate.of(mark for marks in lost.values() for mark in marks))
    print({fault: f"{sum(marks)} of {len(marks)}" for fault, marks in lost.items()})


def rubrics(language):
    """The loop's own verdict is no proof, so each final draft is printed, for a reader to hold against its rubric."""
    passed = []
    for item in items_in("rubrics", language):
        task = refine.rubric_task(item["request"], item["rubric"])
        result = refine.self_refine(MODEL, task, item["draft"])
        passed.append(result.best.satisfied)
        row = {"request": item["request"], "rubric": item["rubric"], "final": str(result), "passed": passed[-1]}
        print(json.dumps(row, ensure_ascii=False))
    print("drafts that the loop passed", Rate.of(passed))


def feedback(language):
    """One rewrite each. The drafts' keys mark the results, and give no feedback."""
    weeks = list(refine.DRAFTS[language])
    for week in items_in("planted", language):
        weeks.append(KeyedDraft(week["facts"], week["faulty"], week["must"], week["must_not"]))

    def is_mended(source, week):
        task = refine.report_task(week.facts)
        rewritten = refine.rewrite(MODEL, task, [refine.review(MODEL, task, week.draft, source)])
        return week.is_mended(rewritten.text)

    marks = {}
    for source in "model", "none":
        with ThreadPoolExecutor(4) as pool:
            marks[source] = list(pool.map(partial(is_mended, source), weeks))
        print(source, Rate.of(marks[source]), marks[source])
    paired = Paired.of(marks["model"], marks["none"])
    print("own feedback against none", paired, paired.p_value)


def notes(language):
    marks = []
    for item in items_in("messy_notes", language):
        facts = refine.facts_from_notes(MODEL, item["notes"]).facts
        given = all(any(_has_all(fact, patterns) for fact in facts) for patterns in item["must"])
        stale = any(_has_all("\n".join(facts), [pattern]) for pattern in item["must_not"])
        marks.append(given and not stale)
        print(marks[-1], facts)
    print("lists with every fact, and no small talk or outdated detail", Rate.of(marks))


def _has_all(text, patterns):
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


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


def tables(language):
    """A question with no figure is a miss, but one that gives notice."""
    right, silent = [], []
    for item in items_in("tables", language):
        log = tt.load_table(Upload(item["name"], item["text"].encode()))
        for question in item["questions"]:
            figure = combined.compute(MODEL, log, question["ask"])
            right.append(figure.verified and tt.pal.same_answer(figure.value, question["answer"]))
            silent.append(figure.verified and not right[-1])
            print(right[-1], figure, [query.sql for query in figure.queries], flush=True)
    print("right", Rate.of(right), "wrong without notice", Rate.of(silent))


BILINGUAL = {part.__name__: part for part in (planted, rubrics, feedback, notes, tables)}
PARTS = {f"{name}:{language}": partial(part, language) for name, part in BILINGUAL.items() for language in ("en", "zh")}
PARTS |= {part.__name__: part for part in (handbooks, agent)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}")
        PARTS[name]()
