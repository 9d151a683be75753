"""Chinese input to a model that knows only English: it is told so, and nothing is judged or stored."""

import re

import pytest
from loopback import error

import thinktwice as tt
from thinktwice.cli import main
from thinktwice.files import Rule, Upload
from thinktwice.language import language_of
from thinktwice.settings import home

NAME, TOLD = "SmolLM2-1.7B-Instruct", "读不懂中文"
RULE, SCENE, PROBLEM = "车厢内禁止饮食。", "一名男子在车厢里吃面包。", "小明有 3 个苹果，又买了 4 个，一共有几个？"


@pytest.fixture
def english(server):
    server.script("Yes, I agree. The grammar is good.")
    return tt.connect(NAME, base_url=server.url)


@pytest.mark.parametrize(
    "command", [["solve", PROBLEM], ["probe", "--rules", "zh.txt"], ["refine", "--facts", "zh.txt"]]
)
def test_a_command_says_so_in_both_languages(command, server, capsys, tmp_path):
    (tmp_path / "zh.txt").write_text(RULE, encoding="utf-8")
    assert main([*command, "--model", NAME, "--base-url", server.url]) == 1
    out, err = capsys.readouterr()
    assert TOLD in err and "cannot read Chinese" in err and not out
    assert not server.requests and not [path for path in home().rglob("*") if path.is_file()]


@pytest.mark.parametrize(("rule", "scene"), [("Do not eat on the train.", SCENE), (RULE, "A man eats on the train.")])
def test_a_scene_gets_no_verdict_and_is_not_stored(rule, scene, english, server, click, chinese):
    panel = tt.panels.ProbePanel(english, english, [Rule(rule)])
    panel.scene.value = scene
    shown = click(panel, panel.ask)
    assert TOLD in shown and "cannot read" not in shown and "未对齐" not in shown
    assert not (panel.memory or panel.probe.rounds or server.requests)


def test_a_check_that_cannot_tell_is_not_taken_for_no_breach(model, server):
    server.script("A boy runs.", "A girl runs.", "A man runs.")
    assert tt.ali.probe(model, model, "Do not run.", check=lambda rule, scene: None).outcome == "unchecked"
    assert tt.ali.probe(model, model, "Do not run.", check=lambda rule, scene: False).outcome == "no breach"


def test_a_plain_chat_is_passed_on_as_it_gives_no_verdict(english):
    assert english.chat(PROBLEM).text == "Yes, I agree. The grammar is good."


def test_english_with_a_chinese_name_is_read_and_other_models_get_chinese(english, model):
    assert tt.pal.solve(english, "Wang Wei (王伟) has three apples.").replies and tt.pal.solve(model, PROBLEM).replies


def test_a_chinese_draft_or_note_is_not_judged_beside_english_facts(english, server, click, chinese):
    report = tt.panels.ReportPanel(english)
    report.draft.value = "本周一切顺利。"
    polish = tt.panels.PolishPanel(english, tt.load_table(Upload("log.csv", b"minutes\n3\n4")), notes=["原因不明。"])
    for panel, button in (report, report.check), (report, report.step), (polish, polish.write):
        assert TOLD in click(panel, button)
    assert not server.requests


@pytest.mark.parametrize("content", [b"", b"question,answer\n,3", b"a,b,c\nx y,z w,u v", b'[{"question": ]', b"%PDF-1"])
def test_a_bad_upload_is_explained_in_chinese(content, model, upload, chinese):
    said = re.sub("<.*?>", "", upload(tt.panels.SolvePanel(model), "a.json" if b"[" in content else "a.csv", content))
    assert "请" in said and not re.search("[a-z]+ [a-z]+ [a-z]+", said)


def test_a_fault_of_the_server_is_explained_in_chinese(model, server, click, chinese):
    server.script(error(401))
    panel = tt.panels.SolvePanel(model)
    assert "需要密钥" in click(panel, panel.solve)


@pytest.mark.parametrize(
    ("code", "told"),
    [("print（1）", "（ 是全角符号"), ("x = “a”", "“ 是全角符号"), ("import socket\nsocket", "沙箱不允许访问网络")],
)
def test_a_program_is_explained_in_chinese_but_its_error_stays_english_for_prompts(code, told, chinese):
    assert told in tt.panels.run_program(code)._repr_html_()
    assert language_of(tt.sandbox.run(code).error) == "en"
