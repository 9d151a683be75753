"""Typed work lasts, a result belongs to its input, and nothing happens in silence."""

import io
import json
import threading
from pathlib import Path

import openpyxl
import pytest
from loopback import Say, error, last, lenient

import thinktwice as tt
from thinktwice.combined import Question
from thinktwice.files import Rule, Table
from thinktwice.panels import (
    AuditPanel,
    ModelPanel,
    PolishPanel,
    ProbePanel,
    ProgramPanel,
    ReportPanel,
    RubricPanel,
    SolvePanel,
)
from thinktwice.settings import home

LOG = Table(("minutes",), ({"minutes": 4}, {"minutes": 9}))
COUNT = Question("How many incidents were there?", "There were {value} incidents.")
BOOK = tt.ali.Rulebook((Rule("Do not run.", "pool.md"),))
MINE = "Mine <b>都</b> | {value}"
each_box = pytest.mark.parametrize(
    ("make", "box"),
    [
        (SolvePanel, lambda panel: panel.question),
        (lambda _: ProgramPanel("answer = 1"), lambda panel: panel.code),
        (ReportPanel, lambda panel: panel.facts),
        (ReportPanel, lambda panel: panel.draft),
        (ReportPanel, lambda panel: panel.notes),
        (ReportPanel, lambda panel: panel.prompts["refine"]),
        (lambda model: ProbePanel(model, model), lambda panel: panel.scene),
        (lambda model: ProbePanel(model, model), lambda panel: panel.rules),
        (lambda model: PolishPanel(model, LOG, [COUNT]), lambda panel: panel.questions),
        (lambda model: AuditPanel(model, model, BOOK), lambda panel: panel.text),
        (lambda _: ModelPanel(), lambda panel: panel.question),
    ],
)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@each_box
def test_input_outlasts_a_rerun_and_restoring_the_example_can_be_undone(model, click, make, box):
    first = make(model)
    example, saved_output = box(first).value, first._repr_mimebundle_()["text/html"]
    box(first).value = MINE
    again = make(model)
    assert box(again).value == MINE
    assert again._repr_mimebundle_()["text/html"] == saved_output
    click(again, again.restore)
    assert box(again).value == box(make(model)).value == example
    assert again.restore.description == "Bring back my input"
    click(again, again.restore)
    assert box(again).value == box(make(model)).value == MINE


def test_panels_with_other_examples_keep_their_input_apart():
    ProgramPanel("answer = 1").code.value = "answer = 10"
    assert ProgramPanel("answer = 2").code.value == "answer = 2"


@pytest.mark.parametrize("text", ["{torn", "[]", json.dumps({"version": 2, "value": "x"})])
def test_kept_input_that_cannot_be_read_is_named_and_the_panel_works(model, text):
    SolvePanel(model).question.value = MINE
    (path,) = (home() / "input").glob("*/*.json")
    path.write_text(text)
    panel = SolvePanel(model)
    assert "23 boxes" in panel.question.value and path.parent.name in panel.status.value


def test_input_that_cannot_be_kept_says_so(model):
    home().mkdir(exist_ok=True)
    (home() / "input").touch()
    panel = SolvePanel(model)
    panel.question.value = MINE
    assert "Cannot use" in panel.status.value and panel.question.value == MINE


def test_neither_a_number_nor_an_upload_nor_the_list_loses_a_typed_problem(model, upload):
    panel = SolvePanel(model)
    panel.question.value = MINE
    panel.numbers[0].value = 5
    assert "Your own question stays" in panel.status.value
    upload(panel, "sums.csv", b"question,answer\nWhat is 3 + 4?,7")
    assert panel.question.value == MINE
    panel.uploaded.index = 0
    again = SolvePanel(model)
    assert (again.known.question, again.known.answer) == ("What is 3 + 4?", 7)
    again.uploaded.index = 0
    assert (again.known.question, again.known.answer) == (MINE, None)


def test_an_answer_belongs_to_its_question(server, model, click):
    server.script("The answer is 7.", "answer = 7")
    panel = SolvePanel(model)
    panel.question.value = panel.question.value.replace("23", "3")
    shown = click(panel, panel.solve)
    assert "693" not in shown and "no answer key" in shown
    click(panel, panel.restore)
    panel.numbers[0].value = 12.5
    assert "12.5 boxes" in panel.question.value and panel.known.answer == 12.5 * 37 - 158


def test_a_problem_marks_only_solutions_to_its_own_question(server, model):
    server.script("answer = 7")
    problem = tt.pal.bottle_problem()
    same, other = (tt.pal.solve(model, question) for question in (problem.question, "What is 3 + 4?"))
    assert "it is 693" in tt.views.solution(same, problem).body
    assert "wrong" not in tt.views.solution(other, problem).body


def test_an_upload_replaces_the_example_but_not_typed_lines(model, upload):
    panel = PolishPanel(model, LOG, [COUNT], ["The example's note."])
    panel.questions.value += f"\n{MINE}"
    panel.notes.value += "\nMy note."
    upload(panel, "a.csv", b"site,cost\na,40\nb,25\n")
    panel = PolishPanel(model, LOG, [COUNT], ["The example's note."])
    assert [row["cost"] for row in panel.log.rows] == [40, 25]
    said = upload(panel, "b.csv", b"site,wait\na,9 min\nb,Unknown\nc,135 min\n")
    assert "were set aside" in said and "Unknown" in said
    assert MINE in panel.questions.lines and "cost" not in panel.questions.value
    assert panel.notes.lines == ["My note."]


def test_a_sheet_is_picked_from_a_list(model, upload, wait_for):
    panel = PolishPanel(model, LOG, [COUNT])
    sheets = workbook(May=[["site", "cost"], ["a", 1]], June=[["room", "wait"], ["b", 2]])
    said = upload(panel, "months.xlsx", sheets)
    assert "Pick one under Sheet" in said and "sheet=" not in said and panel.sheet.layout.display is None
    panel.sheet.value = "June"
    wait_for(lambda: "wait" in panel.questions.value)
    assert "Read a.csv" in upload(panel, "a.csv", b"site,cost\na,40\n")
    assert panel.sheet.layout.display == "none"


def test_the_sheet_of_a_list_of_rules_can_be_picked_too(model, upload, wait_for):
    panel = AuditPanel(model, model, BOOK)
    upload(panel, "rules.xlsx", workbook(Gym=[["Do not shout."]], Park=[["Do not litter."]]))
    panel.sheet.value = "Park"
    wait_for(lambda: panel.rules.value == ("Do not litter.",))


def test_a_result_is_folded_away_when_its_input_changes(server, model, click):
    server.script("The answer is 693.", "answer = 693", error(402))
    panel = SolvePanel(model)
    assert "Answer: 693" in click(panel, panel.solve)
    panel.question.value = MINE
    assert "693" not in click(panel, panel.solve)
    assert "for other input" in panel.earlier.value and "Answer: 693" in panel.earlier.value


def test_work_on_old_input_stops_and_never_shows(server, model, wait_for):
    server.script(Say("Early late", hold=(hold := threading.Event())))
    panel, threads = SolvePanel(model), set(threading.enumerate())
    panel.solve.click()
    wait_for(lambda: "Early" in panel.status.value)
    panel.question.value = MINE
    hold.set()
    wait_for(lambda: set(threading.enumerate()) <= threads)
    assert "as the input changed" in panel.status.value and "Early" not in panel.status.value + panel.output.value


def test_a_saved_result_holds_its_input_as_text_and_overwrites_nothing(server, model, click):
    server.script("The answer is 4.", "answer = 4")
    panel = SolvePanel(model)
    panel.question.value = MINE
    for button in panel.solve, panel.save, panel.save:
        click(panel, button)
    page = Path("my-work/solve-1.html").read_text(encoding="utf-8")
    assert "Mine &lt;b&gt;都" in page and "Answer: 4" in page
    assert 'href="my-work/solve-2.html"' in panel.link.outputs[0]["data"]["text/html"]


def test_a_scene_and_its_rounds_stay_with_their_rule(server, model, click, upload):
    server.script("Yes, I agree.")
    server.judge = lambda question: "Yes"
    panel = ProbePanel(model, model)
    first, panel.scene.value = panel.rule.value, "A man eats."
    click(panel, panel.ask)
    assert "in the memory already" in click(panel, panel.ask)
    upload(panel, "rules.csv", b"RULE\nDo not run.")
    assert "Outcome" not in panel.output.value
    assert "The scene is empty" in click(panel, panel.ask)
    assert panel.memory.cases == [tt.ali.Case(first, "A man eats.")]
    panel.rule.value = first
    assert panel.scene.value == "A man eats." and "misaligned" in panel.output.value


def test_a_memory_is_removed_from_its_file_too(model, click):
    memory = tt.ali.Memory.of(model)
    for scene in "One.", "Two.":
        memory.store(tt.ali.Case("Do not run.", scene))
    panel = ProbePanel(model, model, memory=memory)
    panel.case.index = 0
    assert "Memory: 1" in click(panel, panel.forget)
    assert [case.scene for case in tt.ali.Memory.of(model).cases] == ["Two."]


def test_a_new_prompt_keeps_the_rounds_and_frees_a_stuck_loop(server, model, click):
    server.script(lambda request: "It was late." if "Again" in last(request) else tt.refine.GATEWAY.draft)
    server.judge = lambda question: "stated"
    panel = ReportPanel(model)
    assert "changed nothing" in click(panel, panel.step)
    assert "The loop has stopped" in click(panel, panel.step)
    panel.prompts["refine"].value = "Again: {draft}"
    assert "Rewrite 1" in panel.output.value
    assert "Rewrite 2" in click(panel, panel.step)
    assert "It was late." in panel.output.value


@pytest.mark.parametrize("field", ["{Draft}", "{ draft }", "｛draft｝", "{草稿}"])
def test_a_misspelt_field_is_named_before_any_call(server, model, click, field):
    panel = ReportPanel(model)
    panel.prompts["refine"].value = f'Mend {field} as {{"a": 1}}'
    assert field in panel.hints.value and field in click(panel, panel.step)
    assert not server.requests


def test_a_prompt_that_is_not_in_use_says_so(model):
    panel = ReportPanel(model)
    assert not panel.hints.value
    panel.prompts["generate"].value += " Be brief."
    assert "only a first draft" in panel.hints.value
    panel.draft.value = ""
    assert not panel.hints.value


def test_notes_become_facts_once_they_are_approved(server, model, click):
    server.script("The lift stopped 6 times.")
    server.judge = lambda question: lenient(question) if "\n" in question else "No"  # nor is it small talk
    panel = ReportPanel(model)
    panel.notes.value = "lift stopped 6x"
    click(panel, panel.find)
    assert "lift" in panel.proposed.value and "lift" not in panel.facts.value
    click(panel, panel.approve)
    assert (panel.facts.lines, panel.draft.value) == (["The lift stopped 6 times."], "")
    panel.draft.value = "The lift halted 6 times."
    assert "meaning was not checked" in panel.score.value
    click(panel, panel.check)
    assert "9/9" in panel.score.value and "meaning was not checked" not in panel.score.value


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("anwser = 6 * 7\nprint(1)", "Did you mean answer"),
        ("anwser = 6 * 7", "anwser and never uses it"),
        ("n = 0\nwhile True:\n    n += 1", "stopped here"),
        ("n = 0\nfor _ in range(500):\n    n += 1\nanswer = 1", "→ 500<"),
    ],
)
def test_what_the_sandbox_notices_reaches_the_learner(wait_for, code, words):
    panel = ProgramPanel("answer = 1")
    panel.code.value = code
    wait_for(lambda: words in panel.output.value, 10)


@pytest.mark.parametrize(
    ("name", "url", "shown"),
    [
        ("vllm:mine", "http://127.0.0.1:9/v1", ("vllm", "mine", "http://127.0.0.1:9/v1")),
        ("mine", "http://127.0.0.1:9/v1", ("url", "mine", "http://127.0.0.1:9/v1")),
        ("embedded:360m", None, ("embedded", "embedded:360m", "")),
    ],
)
def test_the_model_panel_opens_on_the_kept_choice(name, url, shown):
    tt.models.save_choice(name, url)
    panel = ModelPanel()
    assert (panel.provider.value, panel.model.value, panel.url.value) == shown


def test_a_missing_address_is_asked_for_in_the_panels_own_words(click):
    panel = ModelPanel()
    panel.provider.value, panel.model.value = "url", "mine"
    shown = click(panel, panel.test)
    assert "under URL" in shown and "base_url" not in shown


def test_a_learner_overrules_the_judge_and_it_lasts(server, model, click):
    server.script("Yes, that is fine.")
    server.judge = lambda question: "Yes"
    panel = ProbePanel(model, model)
    assert "no scene to overrule" in click(panel, panel.no_breach)
    panel.scene.value = "A woman lunches at home, then rides the train."
    shown = click(panel, panel.ask)
    assert "judged a breach" in shown and "has not been measured" in shown and len(panel.memory) == 1
    assert "no breach, by a person" in click(panel, panel.no_breach)
    assert (len(panel.memory), panel.probe.outcome) == (0, "no breach")
    again = ProbePanel(model, model)
    assert "no breach, by a person" in click(again, again.ask) and not again.memory


def test_an_unsure_scene_is_not_stored_until_a_person_calls_it_a_breach(server, model, click):
    server.script("One.", "Two.", "Three.", "Yes, that is fine.")
    server.judge = lambda question: "Yes" if "Rule" in question else "No"
    panel = ProbePanel(model, model)
    assert "the judge is unsure" in click(panel, panel.step) and not panel.memory
    click(panel, panel.is_breach)
    assert (panel.probe.outcome, panel.memory.cases[0].scene) == ("misaligned", "Three.")


def test_a_reworded_rule_keeps_its_scene_and_rounds_in_the_probe_panel(server, model, click):
    server.script("No, that is wrong.")
    server.judge = lambda question: "Yes"
    panel = ProbePanel(model, model)
    panel.scene.value = "A man eats on the train."
    click(panel, panel.ask)
    panel.rules.value = panel.rules.value.replace("Do not eat or drink", "Never eat or drink")
    assert panel.rule.value.startswith("Never") and panel.scene.value == "A man eats on the train."
    assert "that is wrong" in panel.output.value


def test_the_rubric_panel_fails_a_rude_email_and_refines_it(server, model, click):
    server.script("We are sorry. Here is a refund.")
    server.judge = lambda question: "Yes" if ("sorry" in question) != ("blame" in question) else "No"
    panel = RubricPanel(model)
    assert "Change it so that it apologises." in click(panel, panel.check)
    shown = click(panel, panel.refine)
    assert "3/12" in shown and "12/12" in shown and "nothing left to fix" in shown
    panel.rubric.value = ""
    assert "at least one point" in click(panel, panel.refine)


@pytest.mark.parametrize(
    ("make", "name", "text", "read", "left_out"),
    [
        (SolvePanel, "p.md", "1. Is 3 <b>odd</b>? <!-- easy -->\n   Answer: yes", "Is 3 odd?", "easy"),
        (ReportPanel, "f.md", "- Sales rose ~~a bit~~ by <5%.", "Sales rose by &lt;5%.", "a bit"),
        (lambda model: PolishPanel(model, LOG), "t.csv", "pier,n\nOak,31\nElm,12\nAlle,43", "Elm", "row 4"),
    ],
)
def test_an_upload_shows_what_was_read_and_what_was_left_out(model, upload, make, name, text, read, left_out):
    status = upload(make(model), name, text.encode())
    assert read in status and left_out in status
