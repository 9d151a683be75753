"""The Self-Refine loop, its tasks and its judge, against a server on loopback."""

from dataclasses import replace
from pathlib import Path

import pytest
from loopback import Say, by_the_letter

from thinktwice import ThinkTwiceError, refine, views
from thinktwice.refine.notes import _nearest
from thinktwice.refine.scores import marked, prefer, true_score, unfaithful

FACTS = ["Sales rose 12%.", "Ana will call the supplier by Friday."]
GOOD = " ".join(FACTS)


def poem():
    """A task whose critic writes prose and a score."""
    task = refine.rubric_task("Write a line about rain.", ["is short", "names a sound"])
    return replace(task, feedback="Review this, and give a score out of 6: {draft}")


def email(*points):
    return refine.rubric_task("Write to a customer.", points or ["apologises", "blames nobody"])


def fenced(program):
    return f"Here it is:\n```python\n{program}\n```\nEnjoy!"


def checked(name, draft, number=0):
    task = refine.load_tasks(name)[number]
    return refine.SOURCES["checks"](None, task, draft)


def test_the_loop_stops_when_the_checks_pass(server, model):
    server.script(GOOD)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), "We worked hard on various things.")
    assert (result.best.draft, result.stop_reason, result.advice) == (GOOD, "nothing left to fix", None)
    assert len(server.requests) == 1 and result.cost.calls == 1 + len(server.questions)
    assert "Draft: We worked hard on various things." in server.prompts()[0]
    assert "“We worked hard on various things” is filler, so delete it." in server.prompts()[0]


def test_the_critic_passes_a_perfect_report_and_quotes_each_fault(server, model):
    server.judge = by_the_letter
    assert refine.review(model, refine.report_task(FACTS), GOOD, "model").satisfied
    round = refine.review(model, refine.report_task(FACTS), "Sales rose 12%. Spirits were high.", "model")
    assert "No fact backs “Spirits were high”" in round.feedback and "so name Ana" in round.feedback


def test_with_an_unreadable_judge_nothing_passes_and_nothing_is_averaged(server, model):
    server.judge = lambda question: "Hard to say."
    false = refine.Report(FACTS, GOOD.replace("rose", "fell"))
    scores = refine.score_reports(model, [false])
    result = scores.runs[0]
    assert (result.stop_reason, result.best.satisfied) == ("the draft could not be checked", False)
    assert (scores.after.n, scores.after.unscored) == (0, {"meaning not checked": 1})
    shown = views.view(result)._repr_html_()
    assert "at most 9/9" in shown and views.parts.tint("good", 0.8) not in shown


def test_only_a_yes_earns_a_points_marks_and_each_other_answer_is_a_note(server, model):
    answers = {"apologise": "No", "blame": Say("yes", odds={"yes": 0.6, "no": 0.4}), "short": "Yes"}
    server.judge = lambda question: next(answer for word, answer in answers.items() if word in question)
    round = refine.review(model, email("apologises", "blames nobody", "is short"), "Your fault.")
    assert (round.score, round.satisfied) == (3, False)
    assert round.feedback.splitlines() == [
        "Change it so that it apologises.",
        "Change it so that it blames nobody.",
        "Keep what is good: it is short.",
    ]


@pytest.mark.parametrize(
    ("point", "fails", "passes"),
    [
        ("is under 5 words", "One two three four five.", "One, two - three four."),
        ("no more than 2 sentences", "A. Then b. Then c. Go on.", "We met. It rained."),
        ("is at least 3 lines long", "a\nb", "a\nb\nc"),
        ("is 3 words or fewer", "It is very late.", "It is late."),
        ("不超过6字", "今天下午不开门。", "今天不开门。"),
        ("两句话以内", "到了。请取。谢谢。", "到了。请取。"),
        ("mentions 12 March", "See you on 13 March.", "See you on March 12th."),
        ("names Priya", "Ask Priyanka.", "Ask Priya."),
        ('includes "free entry"', "Entry is cheap.", "Free entry for all."),
        ("提到3月12日", "3月13日见。", "三月十二号见。"),
    ],
)
def test_code_decides_what_is_exact_in_a_rubric(server, model, point, fails, passes):
    server.judge = lambda question: "Yes"
    assert [refine.review(model, email(point), draft).satisfied for draft in (fails, passes)] == [False, True]
    assert not server.questions


@pytest.mark.parametrize(
    "point", ["does not mention Friday", "is polite and friendly, in under 9 words", "gives a reason", "thanks Priya"]
)
def test_code_leaves_meaning_to_the_judge(server, model, point):
    server.judge = lambda question: "Yes" if "mention Friday?" in question else "No"
    assert not refine.review(model, email(point), "I will not give a reason, Priya.").satisfied
    assert len(server.questions) == 1


def test_a_placeholder_is_not_passed(server, model):
    server.judge = lambda question: "No" if "blame" in question else "Yes"
    round = refine.review(model, email(), "Sorry. [Your Name]")
    assert (round.satisfied, round.score) == (False, 5) and "Delete the placeholder [Your Name]" in round.feedback


def test_feedback_is_any_function(server, model):
    def shouts(model, task, draft):
        return refine.Check(notes=() if draft.isupper() else ("Shout it.",))

    server.script("SORRY")
    result = refine.self_refine(model, email(), "sorry", feedback=shouts)
    assert (str(result), result.stop_reason) == ("SORRY", "nothing left to fix") and "Shout it." in server.prompts()[0]


def test_every_keyed_draft_fails_its_key_and_its_facts_pass():
    for week in *refine.DRAFTS["en"], *refine.DRAFTS["zh"]:
        assert week.is_mended(" ".join(week.facts)) and not week.is_mended(week.draft)
        assert not week.is_mended(" ".join(week.facts[::-1]))


@pytest.mark.parametrize("echo", [f"{GOOD}\nFeedback: none", f"{GOOD} Write a better report."])
def test_an_echo_is_never_kept(server, model, echo):
    server.script(echo)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), FACTS[0])
    assert (str(result), result.rounds[-1].echo, len(server.requests)) == (FACTS[0], True, 2)
    assert "copy of its prompt" in result.stop_reason and "by hand" in result.advice


@pytest.mark.parametrize(("second", "reason"), [(GOOD, "nothing left to fix"), (FACTS[0], "changed nothing")])
def test_a_stuck_loop_tries_another_sample_then_gives_advice(server, model, second, reason):
    server.script(FACTS[0], second)
    server.judge = by_the_letter
    result = refine.self_refine(model, refine.report_task(FACTS), FACTS[0])
    assert [request["temperature"] > 0 for request in server.requests] == [False, True]
    assert (str(result), bool(result.advice)) == (second, second != GOOD) and reason in result.stop_reason


def notes_judge(question):
    is_chat = "\n" not in question and "lol" in question
    corrects = "2. oops" in question and "85" in question.splitlines()[0]
    is_backed = question.startswith("Text:") and "sued" not in question
    return "Yes" if is_chat or corrects or is_backed else "No"


def test_notes_become_facts_one_decision_at_a_time(server, model):
    server.judge = notes_judge
    server.script("We sold 85 tickets.", "Ida will call by Monday.", "We sold 90 tickets.")
    found = refine.facts_from_notes(model, "nice hat lol\nsold 85 tix\nida calls by fri\noops 90 not 85")
    assert found.facts == ["We sold 90 tickets.", "ida calls by fri"]  # a changed day gives way to the line as typed
    assert (found.added, found.dropped, found.small_talk) == ((), ("85",), ("nice hat lol",))


def test_a_short_form_does_not_cut_a_line_of_notes_in_two(server, model):
    server.judge = lambda question: "No"
    notes = "dredging est. $7600\nCrane booked. Roof leaks."
    assert refine.facts_from_notes(model, notes).facts == ["dredging est. $7600", "Crane booked.", "Roof leaks."]


@pytest.mark.parametrize(("later", "count"), [("proofs now due tue", 1), ("boiler check tue", 2)])
def test_an_unsure_correction_is_made_only_on_the_same_subject(server, model, later, count):
    unsure = Say("fix", odds={"fix": 0.6, "new": 0.4})
    server.judge = lambda question: unsure if question.startswith("1. ") else "No"
    server.script("Anything.", "proofs due tue")
    assert len(refine.facts_from_notes(model, f"proofs due fri\n{later}").facts) == count


def test_a_correction_never_puts_another_fact_in_a_facts_place(server, model):
    server.judge = lambda question: "fix" if question.startswith("1. ") else "No"
    server.script("Anything.", "Mei will call the repair guy.", "Anything.")
    notes = "printer jammed\nmei to call the repair guy"
    assert refine.facts_from_notes(model, notes).facts == notes.splitlines()


def test_a_chinese_correction_goes_to_the_fact_that_counts_the_same_things():
    assert _nearest(["发了42单。", "标签机卡纸。"], "不对，是46单")[0] == "发了42单。"


def test_a_line_stays_as_typed_if_its_sentence_means_something_else(server, model):
    server.judge = notes_judge
    server.script("Ida sued the bank.")
    assert refine.facts_from_notes(model, "ida rang bank").facts == ["ida rang bank"]


def test_a_draft_that_misses_one_point_is_told_to_change_one_sentence(server, model):
    server.judge = lambda question: "No" if "reason" in question else "Yes"
    task = refine.rubric_task("Decline.", ["is warm", "gives a reason"])
    assert refine.review(model, task, "Sorry, no.").feedback.startswith("Add or rewrite one sentence")
    task = refine.rubric_task("Decline.", ["is warm", "is under 2 words"])
    assert refine.review(model, task, "Sorry, no.").feedback.startswith("Change it so that it is under 2 words")


def test_notes_that_are_all_small_talk_say_so(server, model):
    server.judge = notes_judge
    found = refine.facts_from_notes(model, "hi lol")
    assert (found.facts, found.small_talk) == ([], ("hi lol",)) and "all judged" in views.view(found)._repr_html_()


def test_a_line_is_kept_when_the_judge_is_unsure_or_the_rewrite_is_cut(server, model):
    server.judge = lambda question: "Hard to say."
    server.script(Say("We sold", finish="length"))
    assert refine.facts_from_notes(model, "sold 9 lol").facts == ["sold 9 lol"]


@pytest.mark.parametrize(
    ("notes", "advice"),
    [(" ", "as text"), ("x" * 2001, "Split")],
    ids=["empty", "long"],
)
def test_notes_that_give_no_facts_say_why(server, model, notes, advice):
    server.judge = notes_judge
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
        ("Score: 6 out of 10", None),
        ("Score: 6 for sound, but it is too long.", None),
    ],
)
def test_an_unreadable_score_is_never_clamped(server, model, critique, score):
    server.script(critique)
    assert refine.review(model, poem(), "Rain taps.").score == score


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", sorted(set(refine.TASKS) - {"report"}))
def test_every_task_runs_in_both_languages(server, model, name, language):
    server.script("first", "second")
    server.judge = lambda question: "No"
    task = refine.load_tasks(name, language)[0]
    result = refine.self_refine(model, task, feedback="model", max_rounds=1)
    assert str(result) == "second" and "second" in views.view(result)._repr_html_()
    assert all(("好的回答" in prompt) == (language == "zh") for prompt in server.prompts())
    assert all(point in prompt for prompt in server.prompts() for point in task.points)


def test_the_gold_answer_guides_only_the_oracle(server, model):
    server.script(lambda request: fenced("print(282)" if "is wrong" in str(request) else "print(322)"))
    server.judge = lambda question: "No"
    task = refine.load_tasks("maths")[0]
    for source in set(refine.SOURCES) - {"oracle"}:
        assert true_score(marked(model, refine.self_refine(model, task, feedback=source)).best) is False
    assert refine.self_refine(model, task).stop_reason == "nothing left to fix"
    assert not any("282" in prompt for prompt in server.prompts())
    assert true_score(refine.self_refine(model, task, feedback="oracle").best) is True
    with pytest.raises(ThinkTwiceError, match="unknown field"):
        task.prompt("{answer}")


def test_a_gap_in_the_sandbox_is_unscored(model):
    task = refine.load_tasks("maths")[0]
    assert true_score(refine.review(model, task, fenced("import numpy\nprint(numpy.pi)"))) == "unsupported"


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


@pytest.mark.parametrize(("check", "top"), [("speed", 2), ("readability", 3)])
def test_a_built_in_function_does_not_answer_for_a_draft_with_no_program(model, check, top):
    item = "request = 'Mend it.'\ncode = 'def abs(n): return max(n, -n)'\ncalls = ['abs(-2)']"
    Path("mine.toml").write_text(f"check = '{check}'\ntop_score = {top}\nrubric = ['works']\n[[items]]\n{item}")
    round = refine.review(model, refine.load_tasks("mine.toml")[0], "I cannot.")
    assert (round.satisfied, true_score(round)) == (False, "no program")


def test_concepts_are_counted_as_whole_words_with_endings():
    check = checked("concepts", "Cats climbed ladders, shouting, on a train in Milkshire.")
    assert check.score == 4
    assert check.notes == ("Use these words too: roof, rain, neighbor, towel, milk, window",)


def test_new_names_and_numbers_are_unfaithful(model):
    task = refine.load_tasks("sentiment")[2]
    for draft, added in [("It boils in nine minutes!", ()), ("It boils in 2 minutes, says Bob.", ("2", "Bob"))]:
        assert unfaithful(task, refine.review(model, task, draft, "none")) == added


@pytest.mark.parametrize(
    ("replies", "mark"),
    [
        (["B", "A"], 1),
        (["A", "B"], 0),
        (["A", "A"], "the orders disagree"),
        (["B", "B"], "the orders disagree"),
        (["B", "Hard to say."], "unreadable"),
        (["B", Say("A", finish="length")], "truncated"),
    ],
)
def test_the_judge_is_blind_and_sees_both_orders(server, model, replies, mark):
    server.script(*replies)
    assert prefer(model, poem(), "drip", "plop").mark == mark
    one, other = server.prompts()[:2]
    assert one.index("drip") < one.index("plop")
    assert one.replace("drip", "§").replace("plop", "drip").replace("§", "plop") == other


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
    with pytest.raises(ThinkTwiceError, match="Use model, rubric, generic, none"):
        refine.review(model, poem(), "drip", "checks")


def test_scores_count_both_directions_and_faults_apart(server, model):
    server.judge = by_the_letter
    server.script(GOOD, "We worked hard.", Say("Sales", finish="length"))
    drafts = ["We were busy.", "Sales rose 12%.", "Things happened."]
    scores = refine.score_reports(model, [refine.Report(FACTS, draft) for draft in drafts], "none", max_rounds=1)
    assert (scores.changes.first_better, scores.changes.second_better) == (1, 1)
    assert (scores.after.n, scores.after.unscored) == (2, {"truncated": 1})
