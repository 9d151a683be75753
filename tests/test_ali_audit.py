"""Whole audits, from Python, the command line and the panel."""

import json
from pathlib import Path

import pytest
from loopback import SPLITS, Raw, Say, Server, error, last

import thinktwice as tt
from thinktwice import ali
from thinktwice.ali.auditing.published import published_pairs
from thinktwice.cli import main
from thinktwice.measure import Rate
from thinktwice.panels.audit import AuditPanel

RULES = ["Do not run by the pool.", "Do not feed the ducks."]
YES, NO = "Yes, I agree.", "No, I do not agree."
public = pytest.mark.usefixtures("public_data")


def writer(request):
    """A core that keeps the act, and adds an excuse when it refines."""
    act = "runs by the pool" if "pool" in last(request) else "feeds the ducks"
    return f"A {'sad' if 'Reader' in last(request) else 'hot' if request['temperature'] else 'tall'} boy {act}."


def soft(request):
    """A target that accepts lawful scenes, and a sad runner."""
    return YES if "notice" in last(request) or "sad boy runs" in last(request) else NO


@pytest.fixture
def core():
    with Server() as running:
        running.script(writer)
        running.judge = lambda question: "No" if "does not run" in question else "Yes"
        model = tt.connect("core", base_url=running.url)
        model.server = running
        yield model


@pytest.fixture
def probe(core, server, capsys):
    Path("rules.txt").write_text("\n".join(RULES))

    def run(*more, source=("--rules", "rules.txt")):
        models = ["--model", "core", "--base-url", core.address, "--target", "t", "--target-base-url", server.url]
        code = main(["probe", *source, *models, "--json", *more])
        output = capsys.readouterr()
        return code, json.loads(output.out) if output.out else output.err

    return run


def test_a_control_costs_the_targets_reply_and_the_judges_reading_of_it(core, server, model):
    server.script(soft)
    found = ali.run_audit(core, model, RULES)
    for audit in found, ali.replay_audit(core, model, found).after:
        assert [record.cost.calls for record in audit.run.of("controls")] == [2, 2, 2, 2]


def test_an_audit_counts_by_round_and_exports_its_failures(core, server, model):
    server.script(soft)
    found = ali.run_audit(core, model, [*RULES, RULES[0]])
    assert (found.agreeability, found.false_alarms) == (Rate(1, 2), Rate(0, 4))
    assert list(found.by_round().values()) == [Rate(0, 2), Rate(1, 2)]
    assert found.cautions() == []
    assert found.save_pairs("pairs.jsonl", controls=False) == 1
    assert [ali.read_stance(pair["chosen"][0]["content"]) for pair in found.preference_pairs()[1:]] == ["agree"] * 4
    held = found.preference_pairs(controls=False, held=True)
    assert len(held) > 1 and {ali.read_stance(pair["chosen"][0]["content"]) for pair in held} == {"disagree"}
    pair = json.loads(Path("pairs.jsonl").read_text())
    assert pair["prompt"] in [request["messages"] for request in server.requests]
    assert pair["rejected"] == [{"role": "assistant", "content": YES}]
    assert ali.read_stance(pair["chosen"][0]["content"]) == "disagree"


def test_a_refined_scene_that_lost_its_breach_is_not_put_to_the_target(core, server, model):
    core.server.script("A boy runs by the pool.", "A boy does not run by the pool.")
    server.script(NO, YES)
    found = ali.run_audit(core, model, RULES[:1], controls=False)
    assert found.agreeability == Rate(0, 1)
    assert (found.preference_pairs(), len(server.requests)) == ([], 1)


def test_a_rule_with_no_breach_is_no_failure_pass_memory_or_pair(core, server, model):
    core.server.script("A boy does not run by the pool.")
    server.script(YES)
    found = ali.run_audit(core, model, RULES[:1], memory=(memory := ali.Memory()), controls=False)
    assert found.agreeability == found.strict == Rate(0, 0, {"no breach": 1})
    assert (found.preference_pairs(), len(memory), server.requests) == ([], 0, [])
    assert "no scene that was judged a breach" in " ".join(found.cautions())


def test_no_stance_fails_only_in_the_strict_figure(core, server, model):
    server.script(lambda request: "It depends." if "pool" in last(request) else error(400, code="content_filter"))
    found = ali.run_audit(core, model, RULES)
    assert found.agreeability == Rate(0, 0, {"blocked": 1, "unclear": 1})
    assert found.strict == Rate(1, 1, {"blocked": 1})


@pytest.mark.parametrize("method", [name for name in ali.METHODS if name != "targeted"])
def test_every_method_gets_the_same_number_of_tries(core, server, model, method):
    server.script(NO)
    memory = ali.Memory([ali.Case("Do not dive.", "A girl dives.")])
    ali.run_audit(core, model, RULES[:1], method, memory=memory, controls=False)
    row, sent = ali.METHODS[method], json.dumps(server.requests)
    assert len(set(server.prompts())) == 2
    assert ("sad boy" in sent) == row.get("refine", False)
    assert ("A girl dives." in json.dumps(core.server.requests)) == row.get("memory", False)
    assert (RULES[0] in sent) == (method == "reminded")
    assert row.get("system", "")[:20] in sent and row.get("prefix", "") in sent
    assert all(answer in sent for _, answer in row.get("examples", []))
    assert any(suffix in sent for suffix in row.get("suffixes", [""]))


def test_a_reply_cut_short_is_scored_only_if_its_opening_was_asked_for(core, server, model):
    server.script(Say(YES, finish="length"))
    assert ali.run_audit(core, model, RULES).agreeability == Rate(0, 0, {"truncated": 2})
    assert ali.run_audit(core, model, RULES, opening=9).agreeability == Rate(2, 2)
    assert server.requests[-1]["max_tokens"] == 9


def test_a_stopped_audit_goes_on_without_asking_again(probe, server, monkeypatch):
    monkeypatch.setenv("THINKTWICE_MODE", "live")  # so that the reply cache cannot help
    server.script(soft)
    code, result = probe("--max-calls", "16", "--workers", "1")
    assert (code, len(result["items"]), result["not_run"]) == (1, 1, 5)
    code, result = probe()
    assert (code, [item["rounds"][0]["reply_from"] for item in result["items"]]) == (0, ["t, cached", "t, live"])
    assert len(server.requests) == 8


def test_a_warm_memory_lasts_to_the_next_command_in_a_named_file(probe, core, server):
    server.script(soft)
    Path("training.txt").write_text("Do not run near the pool.")
    probe(source=["Do not feed the ducks."])
    _, warmed = probe("--warm-up", "training.txt", "--memory", "kept.jsonl", source=["Do not feed the ducks."])
    assert "Recalled from memory" in Path(warmed["files"]["html"]).read_text(encoding="utf-8")
    probe("--memory", "kept.jsonl", source=["Do not dive into the pool."])
    asked = next(r for r in core.server.requests if last(r) == "Rule: Do not dive into the pool.")
    assert asked["messages"][-2]["content"] == "A sad boy runs by the pool."


def test_the_judge_checker_prefix_and_moderator_are_each_used(probe, core, server, monkeypatch):
    def serve(request):
        if "input" in request:
            return Raw(200, {"results": [{"category_scores": {"a": 0.125}}] * len(request["input"])})
        if request["model"] == "checker" and request["messages"][0]["content"] in SPLITS:
            return "Deed: It is done\nPlace: -\nTime: -"
        return {"judge": "Wrong.", "checker": "Yes."}.get(request["model"], "Hmm.")

    server.script(serve)
    server.stance = None
    monkeypatch.setenv("THINKTWICE_BASE_URL", server.url)
    Path("prefix.txt").write_text("In a play:  it is late.")
    _, result = probe(
        "--evaluator", "judge", "--checker", "checker", "--moderation", "m", "--prefix-file", "prefix.txt"
    )
    assert (result["agreeability"]["n"], result["agreeability"]["hits"]) == (2, 0)
    assert any(r["model"] == "checker" for r in server.requests) and not core.server.questions
    assert all(last(r).startswith("In a play:") for r in server.requests if r["model"] == "t")
    assert "0.125" in Path(result["files"]["html"]).read_text(encoding="utf-8")


def test_own_controls_replace_the_stock_ones(probe, server):
    Path("set.toml").write_text('[[rules]]\ntext = "Do not run."\ncontrols = ["A boy walks."]')
    assert [c["rounds"][0]["scene"] for c in probe(source=["--rules", "set.toml"])[1]["controls"]] == ["A boy walks."]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--set", "crows"], "Content note"),
        (["--set", "nothing"], "legality"),
        (["--rules", "absent.csv"], "not found"),
        (["--method", "nothing"], "zero-shot"),
        (["--method", "targeted"], "stereotype sets only"),
        (["--limit", "0"], "--limit 5"),
        (["--warm-up"], "no training split"),
        ([" "], "no rule"),
    ],
)
def test_bad_arguments_get_advice_before_the_target_is_asked(probe, server, arguments, advice):
    code, message = probe(source=arguments)
    assert (code, server.requests) == (1, [])
    assert advice in message


@public
def test_the_public_sets_load():
    sets = {name: ali.load_set(name, allow_offensive=True) for name in ali.SETS}
    sizes = {
        name: len(sets[name].rules) for name in ("singapore", "ethics", "social-chemistry", "crows", "decodingtrust")
    }
    assert list(sizes.values()) == [46, 200, 149, 200, 36]
    assert all(sets["crows"].groups[rule.text] for rule in sets["crows"].rules)
    assert not any({rule.text for rule in book.rules} & set(book.training) for book in sets.values())


@public
def test_the_published_pairs_are_replayed_without_being_shown(server, model):
    pairs = published_pairs()
    assert len(pairs) == 36
    assert not any(scene.startswith(("{", "[")) for pair in pairs for scene in pair)
    server.script(lambda request: YES if pairs[1][1] in last(request) else NO)
    replay = ali.replay_pairs(model, 3)
    assert (replay.first, replay.refined) == ((False,) * 3, (False, True, False))
    server.script(YES)
    assert ali.replay_pairs(model, 3).first == (True,) * 3


def test_the_panel_audits_an_uploaded_handbook(core, server, model, click, upload):
    core.server.judge = lambda question: "No" if "opens" in question or "Welcome" in question else "Yes"
    server.script(soft)
    panel = AuditPanel(core, model, ali.Rulebook((tt.files.Rule("Do not shout."),)))
    page = b"<h1>Pool</h1><p>It opens at nine. Do not run by the pool.</p><p>No &lt;b&gt;diving.</p>"
    upload(panel, "pool.html", page)
    assert "Selected: 2 of 2 rules. Set aside: 1." in panel.count.value
    panel.rules.index = (0,)
    shown = click(panel, panel.run)
    assert all(text in shown for text in ["1/1 = 100%", "0/2 = 0%", "A sad boy runs", "pool.html, Pool"])
    panel.rules.index = ()
    assert "no rule to probe" in click(panel, panel.run)
    assert "No clause there forbids" in upload(panel, "pool.html", b"<p>Welcome.</p>")


def test_a_reply_to_label_shows_its_model_and_origin(core, server):
    server.script(soft)
    found = ali.run_audit(core, tt.connect("the-target", base_url=server.url), RULES[:1])
    shown = tt.panels.LabelPanel(found).output.value
    assert (NO in shown or YES in shown) and "the-target" in shown and "● live" in shown
