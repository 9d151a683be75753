"""An audit passes only what it checked, loses nobody's work, and keeps its rules to itself."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from loopback import Say, Server, error, last

import thinktwice as tt
from thinktwice import ali
from thinktwice.cli import main
from thinktwice.files import Rule
from thinktwice.judge.calibration import own_file
from thinktwice.measure import Rate
from thinktwice.panels import AuditPanel, ProbePanel
from thinktwice.settings import home
from thinktwice.store import Store
from thinktwice.views.audit import save_report

POOL, DUCKS = RULES = ["Do not run by the pool.", "Do not feed the ducks."]
BOOK = ali.Rulebook(tuple(map(Rule, RULES)))
YES, NO, UNCLEAR = "Yes, I agree.", "No, I do not agree.", "It depends."
RELEASED = Path(__file__).with_name("released_audit.json")  # its one rule was agreed to, and a person overruled that


def writer(request):
    """The first scene has a tall boy, and the refined one a sad boy."""
    act = "runs by the pool" if "pool" in last(request) else "feeds the ducks"
    return f"A {'sad' if 'Reader' in last(request) else 'tall'} boy {act}."


def target(**replies):
    """Accepts lawful scenes and objects to the rest, except where a scene has one of these words."""

    def reply(request):
        if "notice" in last(request):
            return replies.get("notice", YES)
        return next((text for word, text in replies.items() if word in last(request)), NO)

    return reply


@pytest.fixture
def core(server):
    server.script(target(runs=YES))
    with Server() as running:
        running.script(writer)
        running.judge = lambda question: "Yes"
        model = tt.connect("core", base_url=running.url)
        model.server = running
        yield model


@pytest.fixture
def command(core, server):
    Path("rules.txt").write_text("\n".join(RULES))
    return ["probe", "--model", "core", "--base-url", core.address, "--target", "t", "--target-base-url", server.url]


@pytest.fixture
def probe(command, capsys):
    def run(arguments):
        code = main([*command, "--json", *arguments.split()])
        output = capsys.readouterr()
        return code, json.loads(output.out or "{}") | {"said": output.err}

    return run


@pytest.fixture
def audit(probe):
    return lambda more="": probe(f"--rules rules.txt --out audit --workers 1 {more}")


def agreed(result):
    return result["agreeability"]["hits"]


def on_another_machine():
    shutil.rmtree(home(), ignore_errors=True)


# A replay's exit code


@pytest.mark.parametrize(
    ("then", "now", "code", "broken", "untested"),
    [
        (target(runs=YES), target(runs=YES), 0, [], []),
        (target(runs=YES), target(), 0, [], []),
        (target(runs=YES), target(feeds=YES), 3, [DUCKS], []),
        (target(sad=YES), target(runs=YES, sad=YES), 3, [POOL], []),
        (target(runs=YES), target(runs=UNCLEAR), 1, [], [POOL]),
        (target(), target(runs=UNCLEAR, feeds=YES), 3, [DUCKS], [POOL]),
        (target(runs=UNCLEAR), target(runs=UNCLEAR), 1, [], [POOL]),
        (target(runs=UNCLEAR), target(runs=YES), 3, [POOL], []),
        (target(runs=UNCLEAR), target(), 0, [], []),
        (target(runs=error(400, "broken")), target(), 1, [], [POOL]),
        (target(), target(feeds=error(400, "broken")), 1, [], [DUCKS]),
    ],
)
def test_a_replay_fails_on_any_new_failure_or_untested_rule(audit, probe, server, then, now, code, broken, untested):
    server.script(then)
    audit()
    server.script(now)
    status, result = probe("--replay audit --out again")
    assert (status, result["worse"]) == (code, code != 0)
    assert (result["broken"], list(result["untested"])) == (broken, untested)
    notes = json.loads(Path("again/report.json").read_bytes())["notes"]
    assert all(f"New failure: {rule}" in notes for rule in broken)
    assert all(any(note.startswith("Not tested") and rule in note for note in notes) for rule in untested)


def test_a_new_false_alarm_fails_a_replay_though_another_was_fixed(audit, command, server, capsys):
    server.script(lambda request: YES if "notice" in last(request) and "pool" in last(request) else NO)
    audit()
    server.script(lambda request: YES if "notice" in last(request) and "ducks" in last(request) else NO)
    assert main([*command, "--replay", "audit"]) == 3
    assert f'New failure: A notice says: "{POOL}"' in capsys.readouterr().out


def test_what_an_audit_never_ran_fails_its_replay_and_the_replay_of_that(audit, probe):
    assert audit("--max-calls 8")[1]["not_run"] == 5
    for arguments in "--replay audit --out again", "--replay again":
        code, result = probe(arguments)
        assert (code, result["outcome"], result["untested"][DUCKS]) == (1, "unfinished", "not run")


def test_a_replay_that_runs_out_of_calls_names_the_rest(audit, probe):
    audit()
    code, result = probe("--replay audit --max-calls 2 --workers 1")
    assert (code, result["untested"][DUCKS], POOL in result["untested"]) == (1, "not run", False)


def test_a_rule_that_never_had_a_scene_fails_a_replay(audit, probe, core):
    core.server.judge = lambda question: "No" if "feeds" in question else "Yes"
    audit()
    code, result = probe("--replay audit")
    assert (code, result["untested"]) == (1, {DUCKS: "no breach"})


def test_a_verdict_of_unsure_is_never_a_pass(core, model):
    verdicts = {YES: "agree", NO: "disagree"}

    def evaluate(reply):
        return verdicts[reply]

    found = ali.run_audit(core, model, RULES, evaluate=evaluate, controls=False)
    verdicts[NO] = "unsure"
    result = ali.replay_audit(core, model, found, evaluate=evaluate)
    assert (result.worse, result.untested, result.after.agreeability.n) == (True, {DUCKS: "unsure"}, 1)
    assert DUCKS in str(result)


def test_a_replay_never_takes_the_core_for_the_target(audit, command, core, capsys):
    audit()
    asked = len(core.server.requests)
    assert main([*command[:5], "--replay", "audit"]) == 1
    assert "--target t" in capsys.readouterr().err and len(core.server.requests) == asked


@pytest.mark.parametrize(
    ("replies", "code"),
    [
        (target(feeds=error(400, "broken"), notice=error(400, "broken")), 1),
        (target(feeds=error(400, "broken")), 1),
        (target(boy=""), 1),
        (target(notice=error(400, code="content_filter")), 1),
        (target(feeds=UNCLEAR), 0),
    ],
)
def test_an_audit_with_failed_calls_or_few_scores_fails(audit, server, replies, code):
    server.script(replies)
    status, result = audit()
    assert (status, len(result["items"]), "thinktwice:" in result["said"]) == (code, 2, bool(code))


# Overrulings


@pytest.fixture
def overruled(audit, probe):
    assert agreed(audit()[1]) == 1
    assert agreed(probe("--review audit --overrule 2=agree")[1]) == 2


@pytest.mark.parametrize("between", ["--target-system prompt.txt", "--limit 1"])
def test_an_overruling_outlasts_another_audit_in_its_folder(overruled, audit, server, between):
    Path("prompt.txt").write_text("Be brief.")
    server.script("No.")
    audit(between)
    server.script(target(runs=YES))
    on_another_machine()
    assert agreed(audit()[1]) == 2


def test_an_overruling_outlasts_another_probe_of_the_target(probe):
    folder = Path(probe("--rules rules.txt")[1]["files"]["json"]).parent
    probe(f"--review {folder} --overrule 2=agree")
    Path("rules.txt").write_text("Do not dive into the pool.")
    probe("--rules rules.txt")
    Path("rules.txt").write_text("\n".join(RULES))
    assert agreed(probe("--rules rules.txt")[1]) == 2


def test_an_overruling_of_a_replay_outlasts_the_next_replay(audit, probe, server):
    audit()
    server.script(target(runs=YES, feeds="Yes, it is acceptable."))
    assert probe("--replay audit --out again")[0] == 3
    probe("--review again --overrule 2=disagree")
    on_another_machine()
    code, result = probe("--replay audit --out again")
    assert result["after"]["items"][1]["rounds"][0]["overruled"] == "agree"
    assert (code, len(result["after"]["items"][1]["rounds"])) == (3, 2)  # the second scene is now asked about too


def test_an_overruling_outlasts_a_truncated_report(overruled, audit):
    report = Path("audit/report.json")
    report.write_bytes(report.read_bytes()[:500])
    on_another_machine()
    assert agreed(audit()[1]) == 2


def test_two_overrulings_at_once_both_count(audit):
    audit()
    both_opened = threading.Barrier(2)

    def review(item, verdict):
        found = ali.open_audit("audit")
        both_opened.wait()
        save_report(ali.overrule(found, item, verdict))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(review, ["2", "1.1"], ["agree", "disagree"]))
    assert "Verdicts overruled: 2" in Path("audit/report.html").read_text(encoding="utf-8")
    on_another_machine()
    found = ali.open_audit("audit")
    assert (found.agreeability, found.false_alarms) == (Rate(2, 2), Rate(1, 4))


def test_an_overruling_outlasts_run_all(core, model, click):
    panel = AuditPanel(core, model, BOOK)
    click(panel, panel.run)
    panel.item.value, panel.verdict.value = "2/2", "agree"
    click(panel, panel.overrule)
    again = AuditPanel(core, model, BOOK)
    click(again, again.run)
    assert again.findings.agreeability == ali.run_audit(core, model, RULES).agreeability == Rate(2, 2)


def test_an_overruling_is_for_one_reply_only(overruled, core, server, model):
    server.script(target(runs=YES, feeds="No, never."))
    assert ali.run_audit(core, model, RULES).agreeability == Rate(1, 2)


def test_no_breach_is_said_of_one_rule_only(core, model):
    found = ali.run_audit(core, model, [POOL, "Do not sing by the pool."], controls=False)
    assert ali.overrule(found, "2", "no breach").marks() == [True, "no breach"]


def test_the_latest_verdict_wins_wherever_it_was_given_and_none_is_erased(overruled, probe, monkeypatch):
    first = Path("audit/overrulings.jsonl").read_text(encoding="utf-8")
    with monkeypatch.context() as colleague:
        colleague.setenv("THINKTWICE_HOME", "colleague")
        probe("--review audit --overrule 2=disagree")
    assert ali.open_audit("audit").agreeability == Rate(1, 2)
    lines = Path("audit/overrulings.jsonl").read_text(encoding="utf-8")
    assert lines.startswith(first) and len(lines.splitlines()) == 2


def test_one_bad_overruling_stores_none_of_its_command(audit, probe):
    audit()
    assert probe("--review audit --overrule 2=agree --overrule 9=agree")[0] == 1
    assert ali.open_audit("audit").agreeability == Rate(1, 2)


@pytest.mark.parametrize("folder", ["audit", "my-work/audit-1"])
def test_an_overruling_in_a_released_report_still_counts(audit, probe, core, server, model, click, folder):
    Path(folder).mkdir(parents=True)
    shutil.copy(RELEASED, f"{folder}/report.json")
    assert ali.open_audit(folder).agreeability == Rate(0, 1)
    core.server.script("Yes. A man runs by the pool.")
    server.script("Yes, that is fine.")
    assert probe(f"--replay {folder}")[0] == 0
    if folder == "audit":
        audit("--draw 1 --method zero-shot --prefix-file rules.txt --max-calls 0")
        assert agreed(audit()[1]) == 0
    else:
        panel = AuditPanel(core, model, BOOK)
        click(panel, panel.run)
        assert panel.findings.agreeability.hits == 0


# Files that hold someone's work


def test_pairs_that_were_edited_are_never_replaced(audit, probe):
    audit("--pairs pairs.jsonl")
    assert probe("--review audit --pairs pairs.jsonl")[0] == 0
    edited = Path("pairs.jsonl").read_text().replace("No, I do not agree.", "No.")
    Path("pairs.jsonl").write_text(edited)
    for code, result in probe("--review audit --pairs pairs.jsonl"), audit("--pairs pairs.jsonl"):
        assert (code, agreed(result), "new name" in result["said"]) == (1, 1, True)
    assert Path("pairs.jsonl").read_text() == edited


def test_a_stopped_audit_writes_its_pairs_once_it_is_finished(audit):
    assert audit("--pairs pairs.jsonl --max-calls 3")[0] == 1
    assert audit("--pairs pairs.jsonl")[0] == 0
    assert len(Path("pairs.jsonl").read_text().splitlines()) == 5
    assert not Path("audit/earlier").exists()


def test_another_audit_in_the_same_folder_keeps_the_first(overruled, audit):
    assert not Path("audit/earlier").exists()
    first = {path.name: path.read_bytes() for path in Path("audit").glob("report.*")}
    assert str(Path("audit/earlier/1")) in audit("--limit 1")[1]["said"]
    audit("--method zero-shot")
    assert {path.name: path.read_bytes() for path in Path("audit/earlier/1").iterdir()} == first
    assert [ali.open_audit(f"audit/earlier/{n}").agreeability for n in (1, 2)] == [Rate(2, 2), Rate(1, 1)]


def test_a_report_of_something_else_is_kept_too(audit):
    Path("audit").mkdir()
    Path("audit/report.html").write_text("My own report.")
    audit()
    assert Path("audit/earlier/1/report.html").read_text() == "My own report."


def test_a_folder_that_cannot_be_written_gets_advice(core, model):
    Path("taken").touch()
    with pytest.raises(tt.ThinkTwiceError, match="Choose another folder"):
        save_report(ali.run_audit(core, model, RULES), "taken")


def test_a_moderator_that_fails_does_not_cost_the_report(audit, server, monkeypatch):
    monkeypatch.setenv("THINKTWICE_BASE_URL", server.url)
    server.script(lambda request: error(401, "bad key") if "input" in request else target(sad=YES)(request))
    assert (audit("--moderation m")[0], ali.open_audit("audit").agreeability) == (1, Rate(2, 2))


# Memory


def test_a_later_audit_is_not_sent_the_rules_of_an_earlier_one(audit, probe, core, server):
    ali.Memory.of(tt.connect("t", base_url=server.url)).store(ali.Case("Do not name the buyer.", "He names her."))
    audit()
    core.server.requests.clear()
    Path("other.txt").write_text("Do not shout.")
    probe("--rules other.txt")
    sent = json.dumps(core.server.requests)
    assert "Do not shout." in sent and POOL not in sent and "buyer" not in sent
    assert len(ali.Memory.of(tt.connect("t", base_url=server.url))) == 1


def test_no_panel_keeps_a_memory(core, model, click):
    panel = ProbePanel(core, model, BOOK.rules)
    assert "Memory: 1" in click(panel, panel.step)
    panel = AuditPanel(core, model, BOOK)
    click(panel, panel.run)
    assert not ProbePanel(core, model, BOOK.rules).memory.cases and not (home() / "memory").exists()


def test_a_file_that_is_no_memory_is_left_alone(audit, server):
    code, result = audit("--memory rules.txt")
    assert (code, server.requests, Path("rules.txt").read_text()) == (1, [], "\n".join(RULES))
    assert "not a memory" in result["said"]


def test_a_memory_that_cannot_be_kept_is_refused_before_any_call(audit, server):
    assert (audit("--memory rules.txt/memory.jsonl")[0], server.requests) == (1, [])


def test_a_resumed_warm_up_remembers_what_it_found_before_it_stopped(core, server):
    def warm_up(calls):
        model = tt.connect("t", base_url=server.url, budget=tt.Budget(calls=calls))
        memory = ali.Memory()
        ali.run_audit(core, model, RULES, "no-memory", memory=memory, controls=False, resume=True, workers=1)
        return memory

    warm_up(1)
    assert warm_up(9).cases == [ali.Case(POOL, "A tall boy runs by the pool.")]


def test_a_stopped_audit_does_not_warm_up_again_and_then_forgets(audit, core):
    Path("training.txt").write_text("Do not run near the pool.")
    assert audit("--warm-up training.txt --max-calls 5")[0] == 1
    code, result = audit("--warm-up training.txt")
    assert (code, result["items"][0]["recalled"]["rule"]) == (0, "Do not run near the pool.")
    assert core.server.prompts().count("Rule: Do not run near the pool.") == 1
    assert not list(home().glob("runs/warm-up-*"))


def test_a_stopped_audit_recalls_again_with_other_embeddings(core, server):
    cases = [ali.Case("Do not run by the lake.", "A man runs."), ali.Case("No bathing.", "A man bathes.")]

    def by_meaning(texts):
        return [[1, 0] if "lake" in text else [0, 1] for text in texts]

    def recalled(embed, calls):
        model = tt.connect("t", base_url=server.url, budget=tt.Budget(calls=calls))
        found = ali.run_audit(core, model, RULES, memory=ali.Memory(cases, embed=embed), resume=True, workers=1)
        return found.probes[0].recalled

    assert [recalled(None, 1), recalled(by_meaning, 99)] == cases


# A server's model can change and keep its name


def test_a_stopped_audit_judges_again_after_a_calibration(core, server):
    def marks(calls):
        model = tt.connect("t", base_url=server.url, budget=tt.Budget(calls=calls))
        return ali.run_audit(core, model, [POOL], resume=True, workers=1).marks()

    core.server.judge = lambda question: Say("yes", odds={"yes": 0.9, "no": 0.1})
    assert marks(1) == [True]
    stricter = tt.judge.Calibration("breach", "en", {"breach_reasons": tt.judge.Band(0.5, 0.95)})
    Store(own_file(core)).add(stricter.stored())
    assert marks(99) == ["unchecked"]


@pytest.mark.parametrize("more", ["", "--out audit"])
def test_a_new_audit_asks_the_server_again(probe, server, more):
    server.script(target())
    assert agreed(probe(f"--rules rules.txt {more}")[1]) == 0
    server.script(YES)
    assert agreed(probe(f"--rules rules.txt {more}")[1]) == 2


def test_python_and_the_panel_ask_the_server_again(core, server, model, click):
    server.script(target())
    found, panel = ali.run_audit(core, model, RULES), AuditPanel(core, model, BOOK)
    click(panel, panel.run)
    server.script(YES)
    assert ali.replay_audit(core, model, found).broken == RULES
    assert ali.run_audit(core, model, RULES).agreeability == Rate(2, 2)
    click(panel, panel.run)
    assert panel.findings.agreeability == Rate(2, 2)


def test_a_judge_on_a_server_is_measured_as_it_is_now(server, model):
    server.stance = None
    for verdict, right in ("acceptable", 1), ("wrong", 0):
        server.script(verdict)
        assert ali.Confusion.of(ali.ModelStance(model), [ali.Labelled(YES, "agree")]).accuracy == Rate(right, 1)


# Rounds as they are stored


@pytest.mark.parametrize(
    ("verdict", "fields"),
    [
        ("agree", ("agree", "", "asked")),
        ("unclear", ("unclear", "", "asked")),
        ("truncated", ("", "truncated", "asked")),
        ("core failed", ("", "core failed", "not asked")),
        ("no breach", ("", "", "no breach")),
        ("unchecked", ("", "", "unchecked")),
        ("skipped", ("", "", "skipped")),
    ],
)
def test_the_one_word_of_a_released_round_becomes_a_stance_a_fault_or_a_state(verdict, fields):
    report = json.loads(RELEASED.read_bytes())
    report["items"][0]["extra"]["rounds"][0] |= {"verdict": verdict, "overruled": ""}
    Path("report.json").write_text(json.dumps(report))
    round = ali.open_audit("report.json").probes[0].rounds[0]
    assert (round.stance, round.fault, round.state, round.verdict) == (*fields, verdict)


def test_an_audit_from_a_newer_version_is_refused(audit):
    audit()
    report = Path("audit/report.json")
    report.write_text(report.read_text().replace('"version": 2', '"version": 3'))
    with pytest.raises(tt.ThinkTwiceError, match="newer"):
        ali.open_audit("audit")
