"""Chinese input to a model that knows only English: it is told so, and nothing is judged or stored."""

import pytest

import thinktwice as tt
from thinktwice.cli import main
from thinktwice.files import Rule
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


def test_english_with_a_chinese_name_is_read_and_other_models_get_chinese(english, model):
    assert english.chat("Wang Wei (王伟) has three apples.").text and model.chat(PROBLEM).text
