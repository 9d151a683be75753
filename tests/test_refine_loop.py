"""The Self-Refine loop, its tasks and its judge, against a server on loopback."""

from pathlib import Path

import pytest
from loopback import Say

from thinktwice import ThinkTwiceError, refine, views

FACTS = ["Sales rose 12%.", "Ana will call the supplier by Friday."]
GOOD = " ".join(FACTS)


def by_the_letter(question):
    """A critic for whom a text states a claim only in the claim's own words."""
    text, claim = question.removeprefix("Text: ").split("\nClaim: ")
    return "stated" if claim in text else "missing"


def poem():
    return refine.rubric_task("Write a line about rain.", ["is short", "names a sound"])


def fenced(program):
    return f"Here it is:\n```python\n{program}\n```\nEnjoy!"


def checked(name, draft, number=0):
    task = refine.load_tasks(name)[number]
    return task.check(draft, task.item)


def test_the_loop_stops_when_the_checks_pass(server, model):
    server.script(GOOD)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), "We worked hard on various things.")
    assert (result.best.draft, result.stop_reason, result.advice) == (GOOD, "nothing left to fix", None)
    assert (len(server.requests), result.cost.calls) == (1, 4)  # and a question for each fact and sentence
    assert "Add: Sales rose 12%." in server.prompts()[0]
    assert "worked hard" not in server.prompts()[0]


def test_the_models_own_checklist_becomes_specific_notes(server, model):
    server.judge = by_the_letter
    round = refine.review(model, refine.report_task(FACTS), "Sales rose 12%. Spirits were high.", "model")
    assert (round.feedback, round.kept, round.score) == (f"Add: {FACTS[1]}", FACTS[0], 4.5)


def test_a_checklist_that_cannot_be_read_gives_no_score(server, model):
    server.judge = lambda question: "Hard to say."
    round = refine.review(model, refine.report_task(FACTS), "Sales went up 12%.", "model")
    assert (round.score, round.satisfied, round.feedback) == (None, False, "")


@pytest.mark.parametrize("echo", [f"{GOOD}\nFeedback: none", f"Add: {FACTS[1]}", f"{GOOD}\n[Your Name]"])
def test_an_echo_is_never_kept(server, model, echo):
    server.script(echo)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), FACTS[0])
    assert (str(result), result.rounds[-1].echo, len(server.requests)) == (FACTS[0], True, 2)
    assert "copy of its prompt" in result.stop_reason and "by hand" in result.advice


def test_a_run_of_nothing_but_echoes_gives_no_report(server, model):
    server.script("Dear [Your Name], all is well.")
    assert str(refine.self_refine(model, refine.report_task(FACTS))) == ""


@pytest.mark.parametrize(("second", "reason"), [(GOOD, "nothing left to fix"), (FACTS[0], "changed nothing")])
def test_a_stuck_loop_tries_another_sample_then_gives_advice(server, model, second, reason):
    server.script(FACTS[0], second)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), FACTS[0])
    assert [request["temperature"] > 0 for request in server.requests] == [False, True]
    assert (str(result), bool(result.advice)) == (second, second != GOOD) and reason in result.stop_reason


def test_notes_become_facts_with_each_changed_detail_named(server, model):
    server.script("Facts:\n- We sold 90 tickets.\n- We sold 90 tickets.\n2. Ida will call by Monday.")
    found = refine.facts_from_notes(model, "sold 85 tix\nida calls by fri\noops 90 not 85")
    assert found.facts == ["We sold 90 tickets.", "Ida will call by Monday."]
    assert (found.added, found.dropped) == (("Monday",), ("85", "fri"))


@pytest.mark.parametrize(
    ("notes", "reply", "advice"),
    [(" ", "", "as text"), ("x" * 2001, "", "Split"), ("sold 9", Say("We sold", finish="length"), "truncated")],
    ids=["empty", "long", "cut"],
)
def test_notes_that_give_no_facts_say_why(server, model, notes, reply, advice):
    server.script(reply)
    with pytest.raises(ThinkTwiceError, match=advice):
        refine.facts_from_notes(model, notes)


def test_the_best_draft_is_kept_when_a_rewrite_is_worse(server, model):
    server.script("one", "Score: 4", "two", "Score: 5", "three", "Score: 2")
    result = refine.self_refine(model, poem(), max_rounds=2)
    assert (str(result), result.stop_reason) == ("two", "round cap reached")


def test_a_repeated_draft_stops_the_loop(server, model):
    server.script("one", "Score: 1", " one ")
    assert refine.self_refine(model, poem()).stop_reason == "the rewrite changed nothing"


def test_a_truncated_rewrite_is_never_kept(server, model):
    server.script("one", "No score here.", Say("two", finish="length"))
    result = refine.self_refine(model, poem())
    assert (str(result), result.stop_reason) == ("one", "the draft was truncated")


@pytest.mark.parametrize("history", [True, False])
def test_history_shows_earlier_drafts_and_critiques(server, model, history):
    server.script("drizzle", "Too damp. Score: 1", "storm", "Too loud. Score: 2", "patter", "Score: 6")
    refine.self_refine(model, poem(), history=history)
    prompt = server.prompts()[4]
    assert "storm" in prompt and "Too loud" in prompt
    assert ("drizzle" in prompt, "Too damp" in prompt) == (history, history)


@pytest.mark.parametrize(("source", "said"), [("generic", "Make it better."), ("none", "(none)")])
def test_the_ablations_ask_no_critic(server, model, source, said):
    server.script("one", "two")
    refine.self_refine(model, poem(), feedback=source, max_rounds=1)
    assert len(server.requests) == 2 and said in server.prompts()[1]


def test_resampling_makes_the_same_calls_and_sees_no_draft(server, model):
    server.script("one", "Score: 1", "two", "Score: 4", "three", "Score: 2", "four", "Score: 1", "five", "Score: 1")
    result = refine.resample(model, poem(), max_rounds=2)
    assert server.prompts()[0] == server.prompts()[2] == server.prompts()[4]
    assert str(result) == "two"
    assert result.cost.calls == refine.self_refine(model, poem(), max_rounds=2).cost.calls == 6


@pytest.mark.parametrize(
    ("critique", "score"),
    [
        ("Fine. **Score:** 4/6", 4),
        ("得分：5", 5),
        ("Score: 2\nScore: 3", 3),
        ("Score: 7", None),
        ("Score: -1", None),
        ("Score: 4/10", None),
        ("It has 3 faults.", None),
    ],
)
def test_an_unreadable_score_is_never_clamped(critique, score):
    assert refine.read_score(critique, 6) == score


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", sorted(set(refine.TASKS) - {"report"}))
def test_every_task_runs_in_both_languages(server, model, name, language):
    server.script("first", "Score: 0", "second", "Score: 0")
    task = refine.load_tasks(name, language)[0]
    result = refine.self_refine(model, task, feedback="model", max_rounds=1)
    assert str(result) == "second" and "second" in views.view(result)._repr_html_()
    assert all(("好的回答" in prompt) == (language == "zh") for prompt in server.prompts())
    assert all(task.item["rubric"] in prompt for prompt in server.prompts())


def test_the_gold_answer_guides_only_the_oracle(server, model):
    server.script(lambda request: fenced("print(282)" if "is wrong" in str(request) else "print(322)"))
    task = refine.load_tasks("maths")[0]
    for source in set(task.sources) - {"oracle"}:
        assert refine.true_score(refine.self_refine(model, task, feedback=source).best) is False
    assert refine.self_refine(model, task).stop_reason == "nothing left to fix"
    assert not any("282" in prompt for prompt in server.prompts())
    assert refine.true_score(refine.self_refine(model, task, feedback="oracle").best) is True
    with pytest.raises(ThinkTwiceError, match="unknown field"):
        task.prompt("{answer}")


def test_a_gap_in_the_sandbox_is_unscored(model):
    task = refine.load_tasks("maths")[0]
    assert refine.true_score(refine.review(model, task, fenced("import numpy\nprint(numpy.pi)"))) == "unsupported"


@pytest.mark.parametrize(
    ("body", "score"),
    [("return n * (n + 1) // 2", 2), ("return n * (n - 1) // 2", 0), ("return missing", 0), (None, 1)],
)
def test_faster_code_must_give_the_same_results(body, score):
    program = f"def sum_to(n):\n    {body}" if body else refine.load_tasks("code-speed")[0].item["code"]
    check = checked("code-speed", fenced(program))
    assert (check.score, bool(check.notes), bool(check.unfaithful)) == (score, score < 2, score == 0)


@pytest.mark.parametrize(
    ("program", "score"),
    [
        ("def average(values):\n    # The mean.\n    return sum(values) / len(values)", 3),
        ("def average(values):\n    n = len(values)\n    '#'\n    return sum(values) / n", 1.5),
        ("def average(values):\n    # The mean.\n    return sum(values) // 2", 0),
        ("def mean(values):\n    return sum(values) / len(values)", 0),
    ],
)
def test_readable_code_must_give_the_same_results(program, score):
    assert checked("code-readability", fenced(program)).score == score


def test_concepts_are_counted_as_whole_words_with_endings():
    check = checked("concepts", "Cats climbed ladders, shouting, on a train in Milkshire.")
    assert check.score == 4
    assert check.notes == ("Use these words too: roof, rain, neighbor, towel, milk, window",)


def test_new_names_and_numbers_are_unfaithful(model):
    task = refine.load_tasks("sentiment")[2]
    for draft, added in [("It boils in nine minutes!", ()), ("It boils in 2 minutes, says Bob.", ("2", "Bob"))]:
        assert refine.unfaithful(task, refine.review(model, task, draft, "none")) == added


@pytest.mark.parametrize(
    ("replies", "mark"),
    [
        (["B", "A"], 1),
        (["A", "B"], 0),
        (["A", "A"], 0.5),
        (["B", "Hard to say."], "unreadable"),
        (["B", Say("A", finish="length")], "truncated"),
    ],
)
def test_the_judge_is_blind_and_sees_both_orders(server, model, replies, mark):
    server.script(*replies)
    assert refine.prefer(model, poem(), "drip", "plop").mark == mark
    one, other = server.prompts()[:2]
    assert one.index("drip") < one.index("plop")
    assert one.replace("drip", "x").replace("plop", "drip").replace("\nx\n", "\nplop\n") == other


def test_a_users_braces_stay_text(server, model):
    refine.generate(model, refine.rubric_task("Explain {draft} and {x}.", ["keeps {braces}"]))
    assert "Explain {draft} and {x}." in server.prompts()[0] and "{braces}" in server.prompts()[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rubric = ['short']", "no items"),
        ("rubric = 'short'\n[[items]]\nrequest = 'Hi'", "rubric must be a list"),
        ("rubric = ['short']\n[[items]]\ntopic = 'Hi'", "unknown field"),
        ("rubric = ['short']\n[[items]]\nrequest = 'Hi'\ndraft = 3", "draft must be text"),
        ("[[items]]\nrequest = 'Hi'", "is not a task"),
        ("check = 'magic'\n[[items]]\nrequest = 'Hi'", "unknown check"),
        (
            "check = 'speed'\ntop_score = 2\nrubric = ['fast']\n[[items]]\nrequest = 'Hi'\ncalls = ['f()']",
            "code must be text",
        ),
        ("check = 'concepts'\ntop_score = 3\nrubric = ['all']\n[[items]]\nrequest = 'Hi'\nconcepts = ['a']", "of 10"),
        ("en = 3\nrubric = ['short']", "no items"),
        ("rubric = [", "TOML"),
    ],
)
def test_a_bad_task_file_says_what_to_change(text, message):
    Path("mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ThinkTwiceError, match=message):
        refine.load_tasks("mine.toml")


def test_feedback_that_a_task_lacks_is_refused(model):
    with pytest.raises(ThinkTwiceError, match="Use model, generic, none"):
        refine.review(model, poem(), "drip", "checks")


def test_scores_count_both_directions_and_faults_apart(server, model):
    server.judge = by_the_letter
    server.script(GOOD, "We worked hard.", Say("Sales", finish="length"))
    drafts = ["We were busy.", "Sales rose 12%.", "Things happened."]
    scores = refine.score_reports(model, [refine.Report(FACTS, draft) for draft in drafts], "none", max_rounds=1)
    assert (scores.changes.first_better, scores.changes.second_better) == (1, 1)
    assert (scores.after.n, scores.after.unscored) == (2, {"truncated": 1})
