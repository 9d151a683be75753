"""Batches, runs that resume, and their reports."""

import csv
import errno
import json
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from loopback import error, last

import thinktwice as tt
from thinktwice.measure import Failed, Job, Mean, Paired, Rate, Scored, Section, run_batch, run_jobs
from thinktwice.models.embedded import Weights
from thinktwice.views.report import write_reports


@pytest.fixture
def live(server):
    """Never answered from the cache, so only a run's own store can save a call."""
    return tt.connect("test-model", base_url=server.url, api_key="sk-very-secret", mode="live")


@pytest.fixture
def fixed(live):
    """As if its weights were a file on this machine."""
    return replace(live, weights=Weights("mine.gguf", Path("mine.gguf"), "unchanged"))


def asking(model, *questions):
    def work(question):
        reply = model.chat(question)
        return Scored(reply.text == "Hello", "done", (Section("Reply", reply.text),), reply.cost, {"asked": question})

    return [Job(str(n), "a", question, lambda q=question: work(q), 1) for n, question in enumerate(questions)]


def given(arm, *marks, title="t", sections=()):
    return [Job(str(n), arm, title, lambda m=m: Scored(m, "done", sections), 0) for n, m in enumerate(marks)]


def test_a_batch_works_on_several_items_at_once():
    together = threading.Barrier(3, timeout=10)
    assert sorted(result for _, result in run_batch(lambda _: together.wait(), "abc", [], 0, workers=3)) == [0, 1, 2]


def test_a_passing_fault_spoils_one_item_and_a_bad_key_ends_the_batch(server, live):
    server.script(lambda request: {"a": error(500), "b": "Hello", "c": error(401)}[request["messages"][0]["content"]])
    seen = []
    with pytest.raises(tt.ThinkTwiceError, match="key"):
        seen.extend(run_batch(live.chat, "abcd", [live], 1))
    assert [(item, isinstance(result, Failed)) for item, result in seen] == [("a", True), ("b", False)]
    assert "d" not in server.prompts()


def test_a_hosted_model_gets_a_warning_of_the_calls(live, capsys):
    list(run_batch(str, "abc", [replace(live, hosted=True)], 5))
    assert "at most 15 calls" in capsys.readouterr().err


@pytest.mark.parametrize("mode", ["auto", "live"])
@pytest.mark.parametrize("again", ["a", "ab", "abc"])
def test_a_server_that_has_changed_is_measured_again(server, model, mode, again, monkeypatch):
    monkeypatch.setenv("THINKTWICE_RECORD_TO", "recordings/a.recording.jsonl")
    model.chat("a")
    monkeypatch.delenv("THINKTWICE_RECORD_TO")
    model.chat("b")
    model = replace(model, mode=mode)
    first = run_jobs("x", {}, asking(model, "a", "b"), [model])
    lines = (first.folder / "journal.jsonl").read_text()
    server.script("Changed")
    second = run_jobs("x", {}, asking(model, *again), [model])
    assert (first.measure("a"), second.measure("a")) == (Rate(2, 2), Rate(0, len(again)))
    assert (second.folder / "journal.jsonl").read_text().startswith(lines)


def test_one_server_among_fixed_models_is_enough_to_measure_again(server, model, fixed):
    for _ in range(2):
        run_jobs("x", {}, asking(model, "a"), [fixed, model])
    assert server.prompts() == ["a", "a"]


def test_a_resumed_run_keeps_the_replies_of_a_half_done_item_until_it_is_finished(server, model):
    def run(model):
        job = Job("1", "a", "t", lambda: Scored(model.chat("a").text == model.chat("b").text, "done"), 2)
        return run_jobs("x", {}, [job], [model])

    assert run(replace(model, budget=tt.Budget(calls=1))).not_run == 1
    assert run(model).not_run == 0
    assert server.prompts() == ["a", "b"]
    run(model)
    assert server.prompts() == ["a", "b", "a", "b"]


def test_an_item_that_always_fails_does_not_keep_the_others_stale(server, model):
    server.script(lambda request: {"a": "Hello", "b": error(400)}[last(request)])
    for _ in range(3):
        run_jobs("x", {}, asking(model, "a", "b"), [model], workers=1)
    assert server.prompts() == ["a", "b", "b", "a", "b"]


def test_a_larger_sample_of_fixed_weights_asks_only_what_is_new(server, fixed):
    first = run_jobs("x", {"limit": 2}, asking(fixed, "a", "b"), [fixed])
    second = run_jobs("x", {"limit": 3}, asking(fixed, "a", "b", "c"), [fixed])
    assert sorted(server.prompts()) == ["a", "b", "c"]
    assert [record.title for record in second.records] == ["a", "b", "c"]
    assert second.records[0] == replace(first.records[0], cost=replace(first.records[0].cost, live_calls=0))
    assert (second.cost.calls, second.cost.live_calls, second.cost.tokens) == (3, 1, 30)


@pytest.mark.parametrize("change", ["title", "inputs", "settings", "name", "address", "max_tokens"])
def test_a_change_never_reuses_an_old_result_even_in_the_same_folder(server, fixed, change):
    (job,) = asking(fixed, "a")
    run_jobs("x", {}, [job], [fixed], folder=Path("out"))
    job = replace(job, **{change: "new"}) if hasattr(job, change) else job
    model = replace(fixed, **{change: "new"}) if hasattr(fixed, change) else fixed
    run_jobs("x", {"seed": 1} if change == "settings" else {}, [job], [model], folder=Path("out"))
    assert len(server.requests) == 2


def test_a_torn_last_line_costs_only_its_own_item(server, fixed):
    journal = run_jobs("x", {}, asking(fixed, "a", "b"), [fixed], workers=1).folder / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    for _ in range(2):
        assert run_jobs("x", {}, asking(fixed, "a", "b"), [fixed]).measure("a") == Rate(2, 2)
    assert server.prompts() == ["a", "b", "b"]


def test_a_full_disk_names_the_journal_and_a_fix(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(tt.ThinkTwiceError, match=r"out.journal\.jsonl \(No space left on device\)\. Free some"):
        run_jobs("x", {}, given("a", True), [], folder=Path("out"))


def test_a_newer_store_is_left_alone():
    Path("journal.jsonl").write_text('{"version": 99}\n')
    with pytest.raises(tt.ThinkTwiceError, match="newer"):
        run_jobs("x", {}, given("a", True), [], folder=Path())
    assert Path("journal.jsonl").read_text() == '{"version": 99}\n'


def test_a_failed_call_is_unscored_then_tried_again(server, live):
    server.script(error(500))
    assert run_jobs("x", {}, asking(live, "a"), [live]).measure("a") == Rate(0, 0, {"failed call": 1})
    server.script("Hello")
    assert run_jobs("x", {}, asking(live, "a"), [live]).measure("a") == Rate(1, 1)


def test_a_budget_ends_a_run_and_the_next_goes_on(server, live):
    capped = replace(live, budget=tt.Budget(calls=2))
    run = run_jobs("x", {}, asking(capped, *"abcde"), [capped])
    assert (len(run.records), run.not_run) == (2, 3)
    assert "Unfinished: 3" in write_reports(run)["html"].read_text("utf-8")
    assert run_jobs("x", {}, asking(live, *"abcde"), [live]).not_run == 0
    assert sorted(server.prompts()) == list("abcde")


def test_arms_are_measured_and_paired_by_id():
    jobs = given("a", True, True, False) + given("b", False, "blocked")[::-1] + given("c", 1.0, 0.0, "truncated")
    run = run_jobs("x", {}, jobs, [])
    assert (run.measure("a"), run.measure("c")) == (Rate(2, 3), Mean((1.0, 0.0), {"truncated": 1}))
    assert run.compare("a", "b") == Paired(1, 0, 0)


@pytest.mark.parametrize(
    ("copies", "options", "message"),
    [(2, {}, "same id"), (1, {"workers": 0}, "worker"), (1, {"folder": Path(".env")}, "another folder")],
)
def test_bad_runs_are_refused(copies, options, message):
    with pytest.raises(tt.ThinkTwiceError, match=message):
        run_jobs("x", {}, given("a", True) * copies, [], **options)


def test_no_file_holds_the_key(live):
    run = run_jobs("x", {}, asking(live, "a"), [live])
    write_reports(run)
    assert not any(b"very-secret" in path.read_bytes() for path in run.folder.iterdir())


def test_reports_are_safe_to_open():
    hostile = "=1+1 <script>alert(1)</script> 瓶子 \ud83d"
    jobs = given(hostile, True, "blocked", title=hostile, sections=(Section(hostile, hostile * 2000, hostile),))
    paths = write_reports(run_jobs(hostile, {hostile: hostile}, jobs, []), notes=[hostile])

    page = paths["html"].read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "http:" not in page and "https:" not in page
    assert page.count("<details") == 2

    assert paths["csv"].read_bytes().startswith(b"\xef\xbb\xbf")
    with paths["csv"].open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["score"], row["unscored"]) for row in rows] == [("1", ""), ("", "blocked")]
    assert rows[0]["item"].startswith("'=1+1") and "瓶子" in rows[0]["item"]
    assert all(len(cell) < 32_767 and not cell.startswith("=") for row in rows for cell in row.values())

    (result,) = json.loads(paths["json"].read_text("utf-8"))["results"].values()
    assert (result["hits"], result["n"], result["unscored"]) == (1, 1, {"blocked": 1})
