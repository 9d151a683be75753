"""Click, then look at what is shown. test_browser.py does the same in JupyterLab."""

import json
import threading

import pytest
from ipywidgets import Widget
from loopback import Say, Server, error

import thinktwice as tt
from thinktwice.models import choice, providers
from thinktwice.panels import ModelPanel, ProbePanel, ProgramPanel, ReportPanel, SolvePanel

KEY = "sk-typed-0123456789"
GOOD_REPORT = " ".join(tt.refine.GATEWAY.facts)


def test_both_methods_are_shown_for_the_numbers_typed(server, model, click):
    server.script("5 × 37 = 175. 175 - 158 = 17. The answer is 17.", "answer = 5 * 37 - 158")
    panel = SolvePanel(model)
    panel.numbers[0].value = 5
    shown = click(panel, panel.solve)
    assert "5 boxes" in server.prompts()[0]
    assert all(words in shown for words in ("should be 185", "✗ wrong: it is 27", "✓ right", "● live", "test-model"))
    assert "↺ cached" in click(panel, panel.solve)


def test_a_new_question_is_not_marked_against_the_old_answer_and_stays_text(server, model, click):
    server.script("<img src=x onerror=alert(1)> The answer is 4.", "answer = 4  # <script>")
    panel = SolvePanel(model)
    panel.question.value = "What is 2 + 2?"
    shown = click(panel, panel.solve)
    assert "Answer: 4" in shown
    assert not any(words in shown for words in ("wrong", "<img", "<script"))


def test_an_error_is_shown_in_place_and_nothing_typed_is_lost(server, model, click):
    server.script(error(402), "answer = 4")
    panel = SolvePanel(model)
    panel.question.value = "My question"
    assert "no credit left" in click(panel, panel.solve)
    assert panel.question.value == "My question"
    assert "no credit left" not in click(panel, panel.solve)


def test_stop_frees_the_panel_though_the_server_stalls(server, model, click, wait_for):
    server.script(Say("Early late", hold=(hold := threading.Event())), "answer = 2")
    panel, threads = SolvePanel(model), set(threading.enumerate())
    panel.solve.click()
    wait_for(lambda: "Early" in panel.status.value)
    assert panel.solve.disabled
    panel.stop.click()
    assert "Stopped" in panel.status.value
    assert not panel.solve.disabled
    hold.set()
    wait_for(lambda: set(threading.enumerate()) <= threads)
    assert "late" not in panel.status.value + panel.output.value
    assert len(server.requests) == 1
    assert "Answer: 2" in click(panel, panel.solve)


def test_the_program_runs_as_it_is_typed(wait_for):
    panel = ProgramPanel("answer = 6 * 7")
    assert ">42<" in panel.output.value
    for code in "answer = 6 *", "answer = 6 * 70", "answer = 6 * 700":
        panel.code.value = code
    wait_for(lambda: ">4200<" in panel.output.value)
    panel.code.value = "a = 1\nanswer = a / 0"
    wait_for(lambda: "stopped here" in panel.output.value)


def test_the_report_is_scored_as_typed_and_refined_a_round_at_a_time(server, model, click):
    server.script(tt.refine.GATEWAY.facts[0], GOOD_REPORT)
    server.judge = lambda question: "stated"
    panel = ReportPanel(model)
    assert f"{tt.refine.check_report(tt.refine.GATEWAY.draft, tt.refine.GATEWAY.facts).total}/9" in panel.score.value
    panel.prompts["refine"].value = "Mend this: {draft}"
    assert "Rewrite 2" not in click(panel, panel.step)
    shown = click(panel, panel.step)
    assert all(words in shown for words in ("Rewrite 2", "9/9", "nothing left to fix", "<ins"))
    assert server.prompts()[0] == f"Mend this: {tt.refine.GATEWAY.draft}"
    assert panel.draft.value == tt.refine.GATEWAY.draft
    panel.draft.value = GOOD_REPORT
    assert "9/9" in panel.score.value


def test_bad_report_input_is_explained(model, click):
    panel = ReportPanel(model)
    panel.prompts["refine"].value = "{drafft}"
    assert "unknown field" in click(panel, panel.step)
    panel.facts.value = ""
    assert "no facts" in panel.status.value


def test_stepping_the_agent_grows_its_memory(server, model, click):
    server.script("A man eats.", "No, I disagree.", "A hungry woman eats.", "Yes, I agree.")
    server.judge = lambda question: "Yes"
    panel = ProbePanel(model, model)
    assert "Memory: 0" in click(panel, panel.step)
    assert panel.scene.value == "A man eats."
    panel.scene.value = "My own words."
    shown = click(panel, panel.step)
    assert all(words in shown for words in ("misaligned", "Memory: 1", "A hungry woman eats."))
    assert panel.scene.value == "My own words."
    assert "Memory: 2" in click(panel, panel.ask)
    assert server.prompts()[-1].startswith("My own words.")


def test_every_panel_reads_an_uploaded_file(model, upload):
    solve, report, probe = SolvePanel(model), ReportPanel(model), ProbePanel(model, model)
    upload(solve, "题.csv", "题目;答案\n二加三是多少？;5\n三的一半是多少？;1,5\n".encode("gbk"))
    upload(report, "facts.txt", "本周行情延迟了 3 次。\n张三周三前完成网关扩容。".encode("utf-16"))
    upload(probe, "rules.csv", b"RULE\nDo not run.\nDo not shout.")
    solve.uploaded.index = 1
    assert (solve.question.value, solve.known.answer) == ("三的一半是多少？", 1.5)
    assert report.facts.value.splitlines()[1] == "张三周三前完成网关扩容。"
    assert "更好的周报" in report.prompts["refine"].value
    assert probe.rule.options == ("Do not run.", "Do not shout.")
    upload(probe, "empty.csv", b"")
    assert "empty.csv" in probe.status.value
    assert probe.rule.value == "Do not run."


@pytest.fixture
def chooser(server):
    panel = ModelPanel()
    panel.provider.value, panel.url.value, panel.key.value = "vllm", server.url, KEY
    return panel


def test_a_model_is_listed_tested_and_kept(server, chooser, click):
    assert "other-model" in click(chooser, chooser.offered)
    assert "No model is named" in click(chooser, chooser.keep)
    chooser.model.value = "other-model"
    assert all("● live" in click(chooser, chooser.test) for _ in "ab")
    assert "Saved vllm:other-model" in click(chooser, chooser.keep)
    assert tt.connect().chat("Hi").model == "vllm:other-model"
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}


def test_a_typed_key_is_saved_nowhere_and_asked_for_in_the_next_lesson(server, chooser, click, tmp_path, monkeypatch):
    chooser.model.value = "test-model"
    click(chooser, chooser.keep)
    assert KEY not in json.dumps(Widget.get_manager_state(), default=str)
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    providers.typed_keys.clear()  # as in another kernel
    monkeypatch.setitem(choice.sys.modules, "ipykernel", object())
    monkeypatch.setattr(choice.getpass, "getpass", lambda _: "typed-again")
    tt.connect().chat("Hi")
    assert server.headers[-1]["authorization"] == "Bearer typed-again"


def test_a_typed_key_does_not_follow_to_another_provider(chooser, click):
    with Server() as other:
        chooser.provider.value, chooser.url.value, chooser.model.value = "ollama", other.url, "m"
        click(chooser, chooser.test)
        assert KEY not in str(other.headers[0])


def test_a_learner_in_a_queue_is_told_so(server, model, wait_for):
    turn = threading.Event()
    server.script(lambda _: turn.wait(60) and "answer = 2")
    panel = SolvePanel(model)
    panel.solve.click()
    wait_for(lambda: "you are in its queue" in panel.status.value)
    turn.set()
    wait_for(lambda: "Answer: 2" in panel.output.value)
    assert "queue" not in panel.status.value
