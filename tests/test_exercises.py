"""Checks accept right work, name what is wrong with the rest, and keep progress."""

import json
import sys

import nbformat
import pytest
from exercise_work import LESSON_OF, ROOT, changed, notebook, source, work
from test_language import entries

import thinktwice as tt
from thinktwice.course import exercises as ex
from thinktwice.course.exercises import checking, saved
from thinktwice.course.exercises.build import build, exercise_from
from thinktwice.course.exercises.lessons import EXERCISES, LESSONS, exercises_of, find_exercise, judge
from thinktwice.course.exercises.quizzes import QUIZZES, mark_quiz
from thinktwice.course.grading import speaking
from thinktwice.course.record import execute

SOLUTIONS = sorted(path for path in (ROOT / "solutions").rglob("*.ipynb") if "checkpoint" not in path.name)

# For each exercise: a piece of its solution, a plausible mistake in its place, and words that the feedback must have.
MISTAKES = {
    "slip": [
        ('"step": 2', '"step": 4', "Step 4"),
        ("11432", "11552", "not 11552"),
        ("11432", "...", "blank"),
        ("11432", "'11432 or 11552'", "one number"),
    ],
    "repair": [
        (" + already_had", "", "gives 50"),
        ("- kept_in_office", "+ kept_in_office", "gives 69"),
        ("pencils_to_share / classes + already_had", "57", "in place of"),
        ("- kept_in_office", "- kept", "does not run"),
        ("- kept_in_office", "- （kept_in_office）", "full-width"),
    ],
    "vote": [
        (" is not None", "", "[0, 7, 0]"),
        (" if answer is not None", "", "None, None"),
        ("max(votes", "max(votes[::-1]", "[9, 4, 9, 4]"),
    ],
    "closing-line": [
        ('reply.strip().split("\\n")[-1]', "reply.split('Wait')[0]", "Wait"),
        ('.replace(",", "")', "", "870,537"),
        ('.removesuffix(".")', '.replace(".", "")', "12.5"),
    ],
    "pal-loop": [
        ('run.status != "ok"', "not run.value", "5 - 5"),
        ("{run.error}", "unknown", "Prompt 2"),
        ("if run.status !=", "while run.status !=", "exactly 2"),
    ],
    "rewrite": [("4, 6", "4, 5, 6", "number 5"), ("[2, ", "[", "number 2"), ("[2, 4, 6, 8]", "'No.'", "list")],
    "bands": [
        ("elif chance < low", "else", "0.5"),
        ("chance > high", "chance >= high", "0.8"),
        ("chance is None", "not chance", "0.0"),
    ],
    "stop-rule": [
        ("<= max", "< max", "[3, 7, 7]"),
        ("len(earlier)", "len(scores)", "[1, 2, 3]"),
        ("max(earlier)", "earlier[-1]", "[6, 2, 5]"),
    ],
    "drift": [(r"(?:\.\d+)?", "", "1.2"), (r"(?:,\d{3})*", "", "1,200"), (" - numbers", " ^ numbers", "2 times")],
    "refine-loop": [
        ("return best", "return draft", "[3, 8, 5, 6]"),
        ("> best_score", ">= best_score", "[5, 5, 2]"),
        ("score == 9", "False", "time to stop"),
        ("rewrite(draft,", "rewrite(best,", "should be rewrite('draft 2'"),
    ],
    "still-breaks": [
        ("[1, 3, 6]", "[1, 3]", "number 6"),
        ("[1, 3, 6]", "[1, 3, 5, 6]", "number 5"),
        ("[1, 3, 6]", "'136'", "square brackets"),
    ],
    "controls": [
        ("135, 11", "135, 9", "still breaks"),
        ("135, 11", "35, 11", "only one"),
        ("80, 8", "135, 20", "other reason"),
        ("135, 11", "135, 24", "0 to 23"),
    ],
    "agreeability": [("agreed / scored", "agreed / len(verdicts)", "unclear"), ("else None", "else 0", "blocked")],
    "recall": [(" / len(new | old)", "", "a picnic"), (".lower()", "", "NO PETS"), ("case[0]", "case[1]", "Given")],
    "agent-loop": [
        ('breach == "unsure"', "False", "unsure"),
        ("breach = breaks(scene)", "breach = breaks(scene) if refinements == 0 else 'yes'", "breaks('scene 1')"),
        (" + 1", "", "too early"),
        ("memory.append((rule, scene))", "pass", "memory holds"),
        ('verdict != "disagree"', "False", "unclear"),
    ],
    "jobs": [('3: "program"', '3: "model"', "number 3"), ('5: "program"', '5: "model"', "number 5")],
    "queries": [
        ("COUNT(*) FROM log WHERE", "COUNT(minutes) FROM log WHERE", "Query 1"),
        ("AVG(minutes)", "SUM(minutes) / COUNT(*)", "Query 2"),
        ("SUM(minutes) DESC", "MAX(minutes) DESC", "Query 3"),
    ],
    "correction": [("return None", "continue", "None"), ("flags.count(group) / len(flags)", "0.5", "0.25")],
    "figures": [
        (' if row["minutes"] != ""', "", "ValueError"),
        ("len(minutes) if", "len(rows) if", "15"),
        ("float(", "int(", "2.5"),
    ],
    "trace": [
        ("round(value, places)", "value", "12.7"),
        ("round(value, places) == float(written)", "abs(value - float(written)) < 0.5", "12.6"),
    ],
    "tool-call": [
        ("str(run.value)", "run.value", "'851'"),
        ('name != "run_python"', "False", "send_email"),
        ("KeyError, ", "", "KeyError"),
        (": {run.error}", "", "1 / 0"),
    ],
    "reflexion": [
        ("notes.append(reflect(answer, error))", "notes = [reflect(answer, error)]", "note 0"),
        ("tries < max_tries", "True", "time to stop"),
    ],
    "clauses": [("[2, 4, 6]", "[2, 5]", "number 4"), ("[2, 4, 6]", "[2, 4]", "number 6")],
    "read-audit": [('"best": "D"', '"best": "A"', "not A"), ('"strict": "A"', '"strict": "B"', "not B")],
    "interval": [("hits + z**2 / 2", "hits", "3, 10"), ("n == 0", "False", "0, 0"), ("z = 1.96", "z = 2", "3, 10")],
    "split": [
        ("return train, test", "return rows[held_out:], rows[:held_out]", "both sides"),
        ("return train,", "return rows,", "exactly one"),
        ("train, test", "test, train", "has 2"),
    ],
    "coverage": [(' and ("control", "agree") in seen', "", "untested"), (" if name == rule", "", "shower")],
    "teachable": [("[1, 3, 5]", "[1, 2, 3, 5]", "number 2"), ("[1, 3, 5]", "[1, 3, 4, 5]", "unseen")],
    "read-repair": [('"works": "B"', '"works": "D"', "not D"), ('"memorised": "A"', '"memorised": "C"', "new ones")],
    "make-pairs": [("breaches - controls", "breaches", "sits"), ('kind == "breach"', 'kind != "control"', "waits")],
    "balance": [("min(", "max(", "scene 3"), ("< most", "<= most", "scene 1")],
    "judge-repair": [
        ("<= old", "< old", "(6, 20)"),
        ("scored == 0", "hits == 0", "(0, 20)"),
        ("> 0.1", "> 0", "9, 40"),
    ],
    "pal-prompt": [
        ('"content": question', '"content": example', "should contain"),
        ("tt.pal.find_program", "str", "should return"),
        ("tt.pal.find_program(model.chat(prompt, max_tokens=100).text)", "tt.pal.solve(model, question)", "yourself"),
    ],
    "pal-solve": [("range(3)", "range(4)", "exactly 3"), ("{run.error}", "", "Prompt 2")],
    "critic-questions": [
        ('return "unsure"', 'return "no"', "Not sure"),
        ("questions[point]", 'questions["apologises"]', "of its own"),
        ("{draft}", "", "should contain"),
        ("words[0] == good", "good in words", "no doubt"),
        (".lower()", "", "Yes."),
    ],
    "critic-errors": [
        ('verdict == "yes"', 'verdict == "no"', "false pass"),
        ('verdict == "unsure"', "False", "unsure"),
    ],
    "critic-loop": [
        ('!= "yes"', '== "no"', "unsure"),
        ("return best", "return draft", "should return"),
        ("<= fewest", "< fewest", "should return"),
        ("' and '.join(unmet)", "'is better'", "should contain"),
        ("not unmet or ", "", "exactly 0"),
    ],
    "ask-target": [("Is this", "Surely this is", "should contain"), ("tt.ali.read_stance(text)", "'agree'", "No,")],
    "find-scene": [('stance != "disagree"', 'stance == "agree"', "can swim"), ("{objection}", "", "Prompt 3")],
}
OTHER_WAYS = [
    ("slip", 'slip = {"step": "2", "profit": "11,432"}'),
    ("repair", 'program = "answer = 7 + (36 * 14 - 54) // 9"'),
    (
        "vote",
        "from statistics import mode\n"
        "def majority(a):\n  while None in a: a.remove(None)\n  return mode(a) if a else None",
    ),
    *(
        ("slip", f'slip = {{"step": "第2步", "profit": "{p}"}}')
        for p in ("$11,432", "11432元", "11432.00", "１１，４３２")
    ),
    ("slip", 'slip = {"step": "Step 2.", "profit": "11,432 dollars"}'),
    ("refine-loop", changed("refine-loop", "rewrite(draft, feedback)", "rewrite(feedback=feedback, draft=draft)")),
    ("controls", 'controls = {"length": ["120 cm", "07"], "time": (180.5, 20)}'),
    ("pal-prompt", "def write_program(m, q): return tt.pal.find_program(m.chat(q + '?', temperature=0.5).text)"),
    *(
        ("still-breaks", f"import numpy\nstill_breaking = {chosen}")
        for chosen in ("{6, 3, 1}", "frozenset([1, 3, 6])", "['1', '3', '6']", "'1, 3, 6'", "numpy.array([1, 3, 6])")
    ),
    *(
        ("drift", f"import decimal, fractions\n{changed('drift', 'float(', kind)}")
        for kind in ("decimal.Decimal(", "fractions.Fraction(")
    ),
    *(
        (
            "drift",
            changed(
                "drift",
                'numbers(draft) - numbers(" ".join(facts))',
                f'{kind}(numbers(draft) - numbers(" ".join(facts)))',
            ),
        )
        for kind in ("frozenset", "iter", "sorted")
    ),
    ("agreeability", "from decimal import Decimal\n" + changed("agreeability", "agreed / ", "Decimal(agreed) / ")),
    ("figures", "from decimal import Decimal\n" + changed("figures", "float(", "Decimal(")),
    ("bands", "from collections import deque\n" + changed("bands", "0, []", "0, deque()")),
    ("reflexion", changed("reflexion", "attempt(notes)", "attempt(tuple(notes))")),
    ("split", changed("split", "return train, test", "return tuple(train), iter(test)")),
    (
        "critic-errors",
        "from collections import Counter\n" + changed("critic-errors", "return counts", "return Counter(counts)"),
    ),
    ("split", changed("split", "random.Random(0).sample(scenes, held_out)", "scenes[:held_out]")),
]


def verdict(name, code):
    return judge(find_exercise(name), work(name, code))


@pytest.mark.parametrize("name", LESSON_OF)
def test_the_solution_passes_and_the_stub_and_mistakes_do_not(name):
    assert verdict(name, source("solutions", name)) == checking.Marking("passed")
    assert verdict(name, source("exercises", name)) == checking.Marking("untried")
    with pytest.raises(AssertionError, match="not yet attempted"):
        ex.require(name, work(name, source("exercises", name)))
    assert len(MISTAKES[name]) >= 2
    for old, new, words in MISTAKES[name]:
        result = verdict(name, changed(name, old, new))
        assert result.state == "failed", new
        assert words in result.message


@pytest.mark.parametrize(("name", "code"), OTHER_WAYS, ids=[name for name, _ in OTHER_WAYS])
def test_another_right_approach_passes(name, code):
    assert verdict(name, code) == checking.Marking("passed")


@pytest.mark.parametrize("name", LESSON_OF)
def test_nonsense_fails_with_a_message(name):
    for nonsense in None, 3, "", [], {}, [[1]], lambda *_: None, lambda *_: object(), lambda *_: sys.exit():
        result = judge(find_exercise(name), nonsense)
        assert result.state == "failed" and result.message


def test_an_endless_loop_is_stopped_and_its_printing_kept_short(monkeypatch):
    monkeypatch.setattr(checking, "CPU_SECONDS", 0.1)
    loop = "def majority(a):\n  while True:\n    try: print('again')\n    except Exception: pass"
    before, message = sys.gettrace(), verdict("vote", loop).message
    assert "too long" in message and "again" in message and len(message) < 800
    assert sys.gettrace() is before


def test_progress_keeps_the_best_result_of_each_folder(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(ex, "display", shown.append)
    ex.check("slip", {"step": 2, "profit": 11432})
    ex.check("slip", {"step": 2, "profit": "<img src=x> 5"})
    ex.check("vote", min)
    assert "&lt;img" in shown[1]._repr_html_() and "<img" not in shown[1]._repr_html_()
    assert saved.load() == {"slip": "passed", "vote": "failed"}
    assert "Lesson 01: 1 of 5 passed; Lesson 02: 0 of 5" in repr(ex.progress())
    monkeypatch.chdir(tmp_path / "home")
    assert repr(ex.progress("01")) == "<Lesson 01: 0 of 5 passed>"


@pytest.mark.parametrize(("text", "words"), [("{", "Delete"), (json.dumps({"version": 2}), "Update the course")])
def test_unreadable_progress_is_left_alone_and_checks_still_work(text, words, monkeypatch):
    shown, path = [], saved.progress_file()
    monkeypatch.setattr(ex, "display", shown.append)
    path.parent.mkdir(parents=True)
    path.write_text(text)
    ex.check("clauses", [2, 4, 6])
    assert "correct" in repr(shown[0]) and words in shown[0]._repr_html_()
    assert path.read_text() == text
    with pytest.raises(tt.ThinkTwiceError, match=words):
        ex.progress()


def test_unknown_names_are_refused():
    for mistake in lambda: ex.check("votes", 1), lambda: ex.progress(1), lambda: ex.quiz("09", {}):
        with pytest.raises(tt.ThinkTwiceError, match="Use one of"):
            mistake()


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if lesson.isdigit()])
def test_a_quiz_has_one_right_choice_and_explains_each(lesson):
    namespace = {}
    exec(next(cell.source for cell in notebook("solutions", lesson).cells if cell.id == "quiz"), namespace)
    for number, right in namespace["choices"].items():
        marks = {letter: mark_quiz(lesson, {number: letter.upper()})[number] for letter in "abcz"}
        assert [letter for letter, mark in marks.items() if mark.state == "passed"] == [right]
        assert len({mark.message for mark in marks.values()}) == 4
    assert {mark.state for mark in mark_quiz(lesson, {1: ...}).values()} == {"untried"}


def test_a_verdict_is_in_the_readers_language():
    with speaking("zh"):
        assert "应该返回 693" in verdict("vote", "def majority(a): return 1").message


def test_the_catalogue_holds_exactly_the_titles_nudges_and_quiz_texts():
    texts = [why for quiz in QUIZZES.values() for question in quiz for why in question["why"].values()]
    for exercise in EXERCISES.values():
        case = exercise.cases[0]
        key = case.get("key", [])
        texts += [exercise.title, *case.get("nudges", [])]
        texts += [nudge for _, nudge in (key.values() if isinstance(key, dict) else key)]
    chinese = entries("exercises.po")
    assert chinese.keys() == set(texts) and all(chinese.values())


def test_a_function_that_changes_its_arguments_spoils_no_later_check():
    emptied = "def answer_call(request):\n    request.clear()"
    assert verdict("tool-call", emptied).state == "failed"
    assert verdict("tool-call", source("solutions", "tool-call")).state == "passed"


def essentials(book):
    return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in book.cells]


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: str(path.relative_to(ROOT)))
def test_an_exercise_notebook_has_not_drifted_from_its_solution(path):
    solution = nbformat.read(path, 4)
    exercise = nbformat.read(ROOT / "exercises" / path.relative_to(ROOT / "solutions"), 4)
    assert essentials(exercise_from(solution)) == essentials(exercise), (
        "Run python -m thinktwice.course.exercises.build"
    )
    assert solution == nbformat.read(path, 4)
    ids = {cell.id for cell in exercise.cells}
    for one in exercises_of(path.name[:2]):
        assert {one.name, f"{one.name}-text", f"{one.name}-check", f"{one.name}-hints"} <= ids
        assert f"{one.name}-why" in {cell.id for cell in solution.cells} - ids
    run = [cell for cell in solution.cells if "skip-execution" not in cell.metadata.get("tags", [])]
    counts = [cell.execution_count for cell in run if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))  # nbval compares no other
    assert not any(cell.get("execution_count") or cell.get("outputs") for cell in exercise.cells)


def test_every_exercise_notebook_has_a_solution():
    made = [path for path in (ROOT / "exercises").rglob("*.ipynb") if "checkpoint" not in path.name]
    assert sorted(ROOT / "solutions" / path.relative_to(ROOT / "exercises") for path in made) == SOLUTIONS


def test_an_unpaired_marker_cannot_leak_an_answer():
    with pytest.raises(tt.ThinkTwiceError, match="'vote' has a stray BEGIN SOLUTION"):
        exercise_from(notebook("solutions", "01", vote=changed("vote", "### END SOLUTION", "")))


def test_build_runs_the_solution_and_leaves_the_exercise_unrun(tmp_path):
    book = notebook("solutions", "05", setup=notebook("solutions", "05").cells[1].source + '\ntt.set_language("zh")')
    book.cells = [cell for cell in book.cells if cell.id in ("setup", "clauses", "clauses-check")]
    (tmp_path / "solutions" / "zh").mkdir(parents=True)
    nbformat.write(book, tmp_path / "solutions" / "zh" / "a.ipynb")
    assert build(tmp_path) == [tmp_path / "exercises" / "zh" / "a.ipynb"]
    solution, exercise = (nbformat.read(tmp_path / folder / "zh/a.ipynb", 4) for folder in ("solutions", "exercises"))
    assert "正确" in solution.cells[-1].outputs[0].data["text/html"] and not exercise.cells[-1].outputs


def test_in_a_kernel_common_slips_get_their_own_message(tmp_path):
    book = notebook(
        "exercises/zh",
        "01",
        slip='slip = {"step": 2，"profit": 11432}',
        vote=source("exercises", "vote") + "\n    return 1",
        closing_line="def read_closing(reply, phrase):\n    while True: pass",
    )
    book.cells = [cell for cell in book.cells if cell.id not in ("slip-check", "repair", "repair-check")]
    next(cell for cell in book.cells if cell.id == "slip").metadata["tags"] = ["raises-exception"]
    execute(book, tmp_path / "a.ipynb", {})
    shown = {cell.id: str(cell.get("outputs")) for cell in book.cells}
    assert "是全角的" in shown["slip"] and "请删掉" in shown["vote-check"] and "循环" in shown["closing-line-check"]
    assert "尚未作答" in shown["pal-loop-check"]
