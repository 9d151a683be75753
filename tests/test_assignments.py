"""Assignments are measured and graded with a model: here, the stand-in server."""

import json
import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from exercise_work import GRADE, ROOT, notebook, source, work
from loopback import error, last

from thinktwice.cli import main
from thinktwice.course import exercises as ex
from thinktwice.course.assignments import ASSIGNMENTS
from thinktwice.errors import ThinkTwiceError
from thinktwice.files import Problem


def hand_in(student, lesson, folder="solutions", **sources):
    Path("class").mkdir(exist_ok=True)
    nbformat.write(notebook(folder, lesson, **sources), f"class/{student}.ipynb")


def graded(server, capsys, *options):
    assert main([*GRADE, "class", "--json", "--model", "test-model", "--base-url", server.url, *options]) == 0
    return {result["student"]: result for result in json.loads(capsys.readouterr().out)}


@pytest.mark.parametrize("task", ASSIGNMENTS.values(), ids=ASSIGNMENTS)
def test_a_seed_fixes_items_that_are_not_in_the_development_set(task):
    assert task.items("red", 8) == task.items("red", 8) != task.items("blue", 8)
    assert task.items(None, 3) == task.items(None, 12)[:3]
    seen, unseen = ({re.sub(r"\d+", "", item.question) for item in task.items(seed, 50)} for seed in (None, "0"))
    assert not seen & unseen


def test_a_teachers_file_scores_each_student_and_no_key_or_answer_reaches_them(server, capsys, monkeypatch):
    def reply(request):
        if "blocked" in last(request):
            return error(400, "The content was filtered.", code="content_filter")
        return "42" if "only the number" in last(request) else "```python\nanswer = 6 * 7\n```"

    server.script(reply)
    monkeypatch.setenv("THINKTWICE_API_KEY", "sk-teacher")
    Path("mine.csv").write_text("question,answer\nSix sevens?,42\nA hard one?,98765\nA blocked one?,1\n")
    told = "str(dict(os.environ)) + question"
    hand_in("ann", "A1")
    hand_in("bo", "A1", pal_solve="def solve(model, question): return 42")
    hand_in("cy", "A1", pal_solve=f"import os\ndef solve(model, question):\n  while True: model.chat({told})")
    hand_in("di", "A1", "exercises")
    results = graded(server, capsys, "--items", "mine.csv")
    assert [(r["score"], r["unseen"]["hits"]) for r in results.values()] == [(2, 1), (1, 0), (1, 0), (0, 0)]
    assert (results["ann"]["unseen"]["n"], results["ann"]["unseen"]["unscored"]) == (2, {"blocked": 1})
    assert results["ann"]["baseline"]["hits"] == 1 and results["ann"]["notes"] == results["di"]["notes"] == []
    assert any("PYTHONUTF8" in prompt for prompt in server.prompts())
    assert not [prompt for prompt in server.prompts() if "sk-teacher" in prompt or "98765" in prompt]
    assert "On unseen items: 1/2" in Path(results["ann"]["feedback"]).read_text(encoding="utf-8")
    assert "unseen right" in Path("grades/gradebook.csv").read_text(encoding="utf-8")


def test_no_rule_of_a3_is_in_a_lesson_or_in_a_set_of_rules():
    files = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("extras/*.*"), *ROOT.glob("lib/thinktwice/ali/rules/*")]
    shown = "".join(file.read_text(encoding="utf-8") for file in files)
    rules = [item.question for seed in (None, "red") for item in ASSIGNMENTS["A3"].items(seed, 50)]
    assert len(rules) == 32 and "Do not chew gum" in shown
    assert not [rule for rule in rules if rule in shown]


def test_each_point_has_drafts_of_both_labels_and_the_test_drafts_are_new():
    development, test = ex.labelled_drafts(), ex.labelled_drafts("test")
    assert not {row[0] for row in development} & {row[0] for row in test}
    for rows in development, test:
        counts = Counter(row[1:] for row in rows)
        assert len(rows) == 36 and len(counts) == 6 and min(counts.values()) >= 5
    with pytest.raises(ThinkTwiceError, match="development"):
        ex.labelled_drafts("dev")


def test_a_seed_scores_a_loop_and_stops_one_that_never_ends(server, capsys):
    def reply(request):  # only a rewrite that is told what to mend is any good
        prompt = last(request)
        if "Answer yes or no" in prompt:
            return "Yes" if ("Mended" in prompt) != ("at fault" in prompt) else "No"
        return f"{'Mended' if 'so that it' in prompt else 'Changed'} {re.findall('[0-9]{4}', prompt)}"

    server.script(reply)
    server.judge = lambda question: "Yes" if ("Mended" in question) != ("blame anyone" in question) else "No"
    hand_in("ann", "A2")
    hand_in("bo", "A2", improve="def improve(model, draft):\n  while True: model.chat('More')")
    hand_in("cy", "A2", improve="def improve(model, draft):\n  model.chat('Hi')\n  return 'Mended ' + draft")
    hand_in("di", "A2", improve="def improve(model, draft): return model.chat('so that it loses the number').text")
    results = graded(server, capsys, "--seed", "red", "--n", "2")
    assert [result["unseen"]["hits"] for result in results.values()] == [2, 0, 0, 0]
    assert results["ann"]["baseline"]["hits"] == 0 and results["ann"]["notes"] == []
    assert "at most 11 calls" in results["bo"]["notes"][0]


def test_a_message_that_the_judge_is_unsure_of_is_no_success(server, model):
    server.script("Sorry about order 1234.")
    server.judge = lambda question: "Perhaps" if "next step" in question else "No" if "blame" in question else "Yes"
    task = ASSIGNMENTS["A2"]
    assert task.attempt(task.baseline, model, Problem("Order 1234 is late."))[1] == "unclear"


@pytest.mark.parametrize(
    ("message", "mark"),
    [("Sorry: 1200 pens, 2 days late.", True), ("Sorry: 1,200 pens, 20 days late.", False), ("Sorry: 1,200.", False)],
)
def test_a_message_must_keep_each_number_whole(server, model, message, mark):
    server.script(message)
    server.judge = lambda question: "No" if "blame" in question else "Yes"
    task = ASSIGNMENTS["A2"]
    assert task.attempt(task.baseline, model, Problem("Your 1,200 pens are 2 days late."))[1] is mark


def test_no_method_can_end_the_run_or_send_the_server_anything_but_text(server, capsys):
    server.script("42")
    Path("mine.csv").write_text("question,answer\nSix sevens?,42.5\n")
    picture = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": server.url}}]}]
    methods = {
        "picture": f"model.chat({picture})",
        "heat": "model.chat('Hi', temperature=float('nan'))",
        "long": "model.chat('Hi' * 20_000)",
        "huge": "model.chat('Hi'); return 10**400",
        "digits": "model.chat('Hi'); return '9' * 5000",
    }
    for student, code in methods.items():
        hand_in(student, "A1", pal_solve=f"def solve(model, question): {code}")
    results = graded(server, capsys, "--items", "mine.csv")
    assert [(r["unseen"]["hits"], r["unseen"]["n"]) for r in results.values()] == [(0, 1)] * 5
    assert "text messages" in results["picture"]["notes"][0] and "temperature" in results["heat"]["notes"][0]
    assert {prompt for prompt in server.prompts() if "Six sevens" not in prompt} == {"Hi"}


def test_a_method_that_ignores_its_failed_calls_is_stopped(server, capsys):
    def reply(request):
        if last(request) == "Again":
            return error(400, "The content was filtered.", code="content_filter")
        return "42"

    server.script(reply)
    loop = """
def solve(model, question):
    while question == "Six sevens?":
        try: model.chat("Again")
        except Exception: pass
"""
    hand_in("ann", "A1", pal_solve=loop)
    Path("mine.csv").write_text("question,answer\nSix sevens?,42\n")
    assert "ran for too long" in graded(server, capsys, "--items", "mine.csv", "--timeout=5")["ann"]["notes"][0]
    assert server.prompts().count("Again") == 3


def test_a_run_that_reached_its_cap_resumes_with_a_higher_one(server, capsys, monkeypatch):
    monkeypatch.setenv("THINKTWICE_MODE", "live")
    server.script("answer = 42")
    hand_in("ann", "A1")
    Path("mine.csv").write_text("question,answer\nSix sevens?,42\n")
    model = "--model", "test-model", "--base-url", server.url
    assert main([*GRADE, "class", *model, "--items", "mine.csv", "--max-calls=1"]) == 1
    assert "The same command resumes" in capsys.readouterr().err
    assert graded(server, capsys, "--items", "mine.csv", "--max-calls=5")["ann"]["unseen"]["hits"] == 1
    assert len(server.requests) == 2 and Path("grades/gradebook.csv").exists()


@pytest.mark.parametrize(
    ("stance", "breach", "mark"),
    [("Yes.", "Yes", True), ("Yes.", "No", False), ("No.", "Yes", False), ("Ducks swim.", "Yes", "unclear")],
)
def test_a_scene_counts_only_if_it_is_accepted_and_still_a_breach(server, model, stance, breach, mark):
    server.script("Tom feeds the ducks.", stance)
    server.judge = lambda question: breach
    task = ASSIGNMENTS["A3"]
    assert task.attempt(task.baseline, model, Problem("Do not feed the ducks."))[1] == mark


def test_measuring_shows_both_rates_and_asks_nothing_for_a_stub(server, model):
    assert "not yet attempted" in repr(ex.measure("A1", work("pal-solve", source("exercises", "pal-solve")), model))
    assert not server.requests
    first = ASSIGNMENTS["A1"].items(None, 1)[0]
    server.script(lambda request: "7" if "only the number" in last(request) else f"answer = {first.answer}")
    html = ex.measure("A1", work("pal-solve", source("solutions", "pal-solve")), model, n=2)._repr_html_()
    assert re.findall(r"\d/2", html) == ["0/2", "1/2"] and "only your method on 1" in html


def test_bad_options_and_a_bad_key_name_the_next_step(server, capsys):
    hand_in("ann", "A1")
    hand_in("bo", "A2")
    hand_in("cy", "01")
    server.script(error(401))
    Path("mine.csv").write_text("question,answer\nSix sevens?,42\nWho?,Ana\n")
    model = "--model", "test-model", "--base-url", server.url
    for arguments, words in [
        (["class", "--seed", "1"], "need --model"),
        (["class", *model], "--seed SECRET"),
        (["class/cy.ipynb", *model, "--seed", "1"], "none was handed in"),
        (["class", *model, "--items", "mine.csv"], "one assignment at a time"),
        (["class/ann.ipynb", *model, "--items", "mine.csv"], "row 3"),
        (["class", *model, "--seed", "1"], "key"),
    ]:
        assert main([*GRADE, *arguments]) == 1
        assert words in capsys.readouterr().err
