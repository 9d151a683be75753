"""A panel's input outlasts a damaged file, a second copy of the panel, and a reworded rule."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import thinktwice as tt
from thinktwice.files import Rule
from thinktwice.panels import AuditPanel, inputs
from thinktwice.settings import home

BOOK = tt.ali.Rulebook((Rule("Do not run."), Rule("Do not dive.")))


@pytest.fixture
def make(model):
    return lambda: AuditPanel(model, model, BOOK)


@pytest.fixture
def run_cell(monkeypatch):
    """Set what a kernel knows as it runs one cell of a notebook."""

    def run(notebook):
        request = {"header": {"msg_id": object()}, "metadata": {"cellId": "panel"}}
        monkeypatch.setattr(inputs, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)

    return run


@pytest.mark.parametrize("text", ["{torn", "[]", '{"version": 2, "value": {}}', '{"version": 1, "value": 5}'])
def test_a_damaged_file_costs_only_its_own_field_and_is_not_written_over(make, text):
    first = make()
    first.system.value, first.ask.value = "Be brief.", "request"
    (first.inputs.folder / "drafts.json").write_text(text)
    again = make()
    assert (again.system.value, again.ask.value) == ("Be brief.", "request")
    assert "drafts.json" in again.status.value
    again.drafts.value = {"request": {}}
    assert text in [path.read_text() for path in again.inputs.folder.iterdir()]
    assert "drafts.json" not in make().status.value


def test_two_open_copies_each_keep_their_whole_input(make, click):
    one, two = make(), make()
    one.ask.value = "request"
    for letters in range(1, 4):
        one.system.value, two.system.value = "One"[:letters], "Two"[:letters]
    again = make()
    assert again.other.layout.display is None
    for expected in ("Two", "question"), ("One", "request"), ("Two", "question"):
        assert (again.system.value, again.ask.value) == expected
        assert (make().system.value, make().ask.value) == expected
        click(again, again.other)


def test_a_rerun_is_no_second_copy(make):
    make().system.value = "One"
    make().system.value = "Two"
    assert make().other.layout.display == "none"


def test_a_copy_of_a_notebook_starts_from_its_input_and_then_keeps_its_own(make, run_cell):
    for notebook, before in ("", ""), ("a.ipynb", "For "), ("b.ipynb", "For a.ipynb"):  # at first, as released
        run_cell(notebook)
        panel = make()
        assert panel.system.value == before
        panel.system.value = f"For {notebook}"
        if not notebook:
            assert json.loads(next(home().glob("input/*/system.json")).read_bytes()) == {"version": 1, "value": "For "}
    for notebook in "a.ipynb", "b.ipynb":
        run_cell(notebook)
        assert make().system.value == f"For {notebook}"


def test_two_panels_of_one_cell_keep_their_input_apart(make, run_cell):
    run_cell("a.ipynb")
    make().system.value, make().system.value = "One", "Two"
    run_cell("a.ipynb")
    assert [make().system.value, make().system.value] == ["One", "Two"]


def test_labels_given_at_once_are_all_kept():
    labels = [tt.ali.Labelled(f"Reply {number}", "agree") for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tt.ali.save_label, labels))
    assert set(tt.ali.own_labels()) == set(labels)


@pytest.fixture
def drafted(make):
    panel = make()
    panel.drafts.value = {"question": {"Do not run.": ["I run.", "He runs."], "Do not dive.": ["I dive.", "He dives."]}}
    return panel


def scenes(panel):
    return {
        rule.text: panel.chosen.drafts[rule.text].scene
        for rule in panel.chosen.rules
        if rule.text in panel.chosen.drafts
    }


@pytest.mark.parametrize(
    "typed", [["Do not run", "Do not run fast."], ["D", "", "Do not run fast."], ["Do not dive.", "Do not run fast."]]
)
def test_a_scene_follows_its_reworded_rule(drafted, make, typed):
    for line in typed:
        drafted.text.value = f"{line}\nDo not dive."
    assert scenes(drafted) == scenes(make()) == {"Do not run fast.": "I run.", "Do not dive.": "I dive."}
    assert drafted.scenes.children[2].value == "I run."


def test_a_moved_or_uploaded_rule_takes_no_other_rules_scene(drafted, upload):
    drafted.text.value = "Do not dive.\nDo not run."
    assert scenes(drafted) == {"Do not run.": "I run.", "Do not dive.": "I dive."}
    upload(drafted, "gym.csv", b"RULE\nDo not shout.\nDo not spit.")
    assert scenes(drafted) == {}
