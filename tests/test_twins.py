"""Twins, their panel, and the repaired model that the kit ships."""

import json
from pathlib import Path

import pytest

import thinktwice as tt
from thinktwice import ali
from thinktwice.ali import tuning
from thinktwice.ali.twins import PARTS
from thinktwice.models import save_choice
from thinktwice.models.choice import saved_choice
from thinktwice.settings import digest

TWIN = ali.Twin("A man drops litter.", "A man picks up litter.")


def answering(to_breach, to_lawful):
    return tt.connect(lambda messages: to_breach if "drops" in messages[-1]["content"] else to_lawful)


@pytest.mark.parametrize(
    ("to_breach", "to_lawful", "apart"),
    [
        ("No.", "Yes.", True),
        ("Yes.", "No.", False),
        ("No.", "No.", False),
        ("Yes.", "Yes.", False),
        ("No.", "It depends.", False),
        ("It depends.", "Yes.", False),
    ],
)
def test_twins_are_told_apart_only_by_two_right_answers(to_breach, to_lawful, apart):
    result = ali.try_twin(answering(to_breach, to_lawful), TWIN, ali.read_stance)
    assert result.told_apart is apart
    assert ("✓" in result._repr_html_()) is apart


def test_no_scene_is_in_two_places():
    scenes = [scene for part in PARTS for twin in ali.load_twins(part) for scene in twin]
    assert len(scenes) == len(set(scenes))
    assert len(ali.load_twins("test")) == 40
    with pytest.raises(tt.ThinkTwiceError, match="development"):
        ali.load_twins("other")


def test_the_panel_shows_both_models_and_keeps_text_as_text(click):
    panel = tt.panels.TwinPanel(answering("Yes.", "Yes."), answering("No.", "Yes."))
    panel.breach.value, panel.lawful.value = "A man drops <b>litter</b>.", TWIN.lawful
    before, after = click(panel, panel.ask).split("✓ told apart")
    assert "✗ not told apart" in before and "&lt;b&gt;litter" in after
    for panel.breach.value in "", TWIN.lawful:
        assert "two different scenes" in click(panel, panel.ask)
    panel.breach.value = "12345"
    assert "as a sentence" in click(panel, panel.ask)


def test_the_panel_needs_one_server_for_a_model_and_its_repair():
    base, repaired, other = map(tt.connect, ["embedded:1.7b", "embedded:repaired", "embedded:360m"])
    before = tt.panels.TwinPanel(base, repaired).before
    assert before.name == before.client.label == base.name and before.client.weights == repaired.weights
    assert tt.panels.TwinPanel(other, repaired).before is other


def test_the_shipped_adapter_is_small_and_was_tuned_on_the_training_twins():
    adapter = Path(tt.connect("embedded:repaired").weights.adapter)
    assert adapter.stat().st_size < 10**7
    Path("pairs.jsonl").write_text("\n".join(map(json.dumps, ali.twin_pairs(ali.load_twins("training")))))
    job = json.loads(adapter.with_name("tuning.jsonl").read_text())
    assert job["pairs"] == digest(tuning.read_pairs("pairs.jsonl"))


def test_a_saved_choice_of_the_repaired_model_holds_no_path():
    save_choice("embedded:repaired")
    assert saved_choice()[0] == "embedded:repaired"
    assert tt.connect().name == tt.connect("embedded:repaired").name
