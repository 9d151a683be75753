"""`thinktwice refine`, and Self-Refine's jobs for `thinktwice eval`."""

import json
from pathlib import Path

import pytest
from loopback import Say, by_the_letter

from thinktwice import ThinkTwiceError, refine
from thinktwice.cli import main
from thinktwice.measure.runs import run_jobs
from thinktwice.models.embedded import Weights
from thinktwice.refine import runs as evaluation

OWN = """
rubric = ["is polite"]
[[items]]
request = "Decline the invitation."
draft = "No."
"""


@pytest.fixture
def command(server, capsys):
    def run(*arguments):
        status = main(["refine", "--model", "test-model", "--base-url", server.url, *arguments])
        return status, "".join(capsys.readouterr())

    return run


def evaluate(model, task, methods, **options):
    jobs = evaluation.jobs(model, task, methods, **options)
    run = run_jobs("test", {}, jobs, [model], workers=1)
    assert all(record.cost.calls <= job.most_calls for record, job in zip(run.records, jobs, strict=True))
    return run


def test_the_default_is_the_gateway_report(server, command):
    server.script(" ".join(refine.GATEWAY.facts))
    server.judge = by_the_letter
    data, _ = json.JSONDecoder().raw_decode(command("--json")[1])  # a progress bar follows it
    assert (data["rounds"][0]["draft"], data["best"]["score"]) == (refine.GATEWAY.draft, 9)


def test_own_rubric_with_history(server, command):
    server.script("No, thanks.", "Sorry, Bob, no.")
    server.judge = lambda question: "Hard to say." if "Bob" in question else "No"
    arguments = "--request", "Decline.", "--rubric", "is polite", "--draft", "Never!", "--rounds", "2", "--history"
    status, text = command(*arguments)
    assert status == 0 and "Round 1: 0/3" in text and "Round 2: unscored" in text
    assert "Departs from the input: Bob" in text and text.endswith("Best draft:\nNo, thanks.\n")
    assert "Never!" in server.prompts()[1] and "is polite" in server.prompts()[1]


def test_notes_become_facts_on_standard_output(server, capsys):
    Path("notes.txt").write_text("sold 85 tix\n\noops 90")
    server.script("We sold 85 tickets.", "We sold 90 tickets.")
    server.judge = lambda question: "Yes" if "\n" in question else "No"  # to all but "is it small talk?"
    assert main(["refine", "--notes", "notes.txt", "--model", "m", "--base-url", server.url]) == 0
    assert tuple(capsys.readouterr()) == ("We sold 90 tickets.\n", "Left out: 85\n")


def test_an_item_of_a_task_is_scored_by_its_gold_answer(server, command):
    server.script("print(17)")
    assert "Round 0: 1/1" in command("--task", "maths", "--item", "2")[1]
    assert "Round 0: 0/1" in command("--task", "maths", "--language", "zh")[1]
    assert "礼堂" in server.prompts()[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--task", "poems"], "There is no task"),
        (["--task", "maths", "--item", "0"], "from 1 to 20"),
        (["--task", "maths", "--fact", "Sales rose."], "Choose one"),
        (["--task", "sentiment", "--feedback", "checks"], "cannot take feedback"),
        (["--request", "Decline."], "--rubric"),
        (["--request", " ", "--rubric", "is short"], "empty"),
        (["--item", "2"], "Add --task"),
    ],
)
def test_a_bad_command_spends_no_call(server, command, arguments, message):
    status, text = command(*arguments)
    assert status == 1 and message in text and not server.requests


def test_changes_are_reported_in_both_directions(server, model):
    server.script("print(282)", "print(1)", "print(2)", "print(17)", "print(3)", Say("print(", finish="length"))
    run = evaluate(model, "maths", ["generic"], rounds=1, limit=3)
    assert [record.outcome for record in run.records] == ["worse", "better", "truncated"]
    assert repr(run.measure("generic")).endswith("unscored: 1 truncated") and run.measure("generic").n == 2
    notes = "\n".join(evaluation.notes(run))
    assert "1 better, 1 worse, 0 the same" in notes and "true score by round: 1/2" in notes


def test_the_true_score_does_not_choose_the_draft(server, model):
    server.script("print(282)", "print(1)")
    server.judge = lambda question: "No" if "print(282)" in question else "Yes"
    assert evaluate(model, "maths", ["specific"], limit=1).records[0].mark is False


def test_a_blocked_critique_is_counted_apart(server, model):
    server.script("print(1)")
    server.judge = lambda question: Say(None, more={"refusal": "No."})
    assert evaluate(model, "maths", ["specific"], limit=1, rounds=1).records[0].mark == "blocked"


def test_an_oracle_is_labelled(server, model):
    server.script("print(1)", "print(282)")
    run = evaluate(model, "maths", ["oracle"], limit=1)
    assert run.records[0].mark is True and "gold answer" in evaluation.notes(run)[-1]


def test_a_users_file_is_judged_and_checked_for_faithfulness(server, model):
    Path("mine.toml").write_text(OWN, encoding="utf-8")
    server.script("No", "Sorry, I have 3 cats.", "Yes", "B", "A")
    run = evaluate(model, "mine.toml", ["specific"], rounds=1)
    assert (run.records[0].mark, run.cost.calls, evaluation.top_score("mine.toml")) == (1, 5, 1)
    notes = "\n".join(evaluation.notes(run))
    assert "1 of 1 first drafts, 0 kept drafts" in notes and "readable score: 2/2" in notes


def test_an_edited_rubric_is_not_served_old_results(server, model):
    model.weights = Weights("mine.gguf", Path("mine.gguf"), "unchanged")  # a server's results are never reused
    Path("mine.toml").write_text(OWN, encoding="utf-8")
    server.script("No.")
    evaluate(model, "mine.toml", ["none"])
    assert evaluate(model, "mine.toml", ["none"]).records and len(server.requests) == 2  # and one more try
    Path("mine.toml").write_text(OWN.replace("polite", "brief"), encoding="utf-8")
    assert "is brief" in evaluate(model, "mine.toml", ["rubric"]).records[0].sections[1].text


def test_methods_share_one_first_draft(server, model):
    server.script("print(1)")
    run_jobs("test", {}, evaluation.jobs(model, "maths", ["generic", "none", "checks"], limit=1, rounds=0), [model])
    assert len(server.requests) == 1


def test_a_method_that_the_task_lacks_is_refused(model):
    with pytest.raises(ThinkTwiceError, match="Use specific, generic, rubric, none, resample, history"):
        evaluation.jobs(model, "dialogue", ["checks"])
