"""`thinktwice grade`, on real notebooks in real worker processes."""

import csv
import io
import json
import os
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import nbformat
import psutil
import pytest
from exercise_work import GRADE, ISOLATED, ROOT, changed, notebook, source

from thinktwice.cli import main
from thinktwice.course.exercises.lessons import LESSONS, exercises_of
from thinktwice.course.grading import grade, running, submissions
from thinktwice.course.grading.journal import Journal
from thinktwice.course.grading.reading import read_work
from thinktwice.course.grading.submissions import Submission, find_submissions

NAME = "05_audit_your_own_rules.ipynb"


def data(folder="solutions", lesson="05", **sources):
    return nbformat.writes(notebook(folder, lesson, **sources)).encode()


def grades_of(found, timeout=20, isolated=ISOLATED, language=None):
    journal = Journal(Path(f"{uuid.uuid4()}.jsonl"))
    return list(grade(found, running.Terms(timeout, isolated, language, None), journal))


def graded(content, **options):
    [result] = grades_of([Submission("a.ipynb", "a.ipynb", content)], **options)
    return result


def missed(result):
    return {name for name, verdict in result.verdicts.items() if verdict.state != "passed"}


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def rows(path):
    assert Path(path).read_bytes().startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8-sig"))))


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("folder", "share"), [("solutions", 1), ("exercises", 0)])
def test_solutions_get_full_marks_and_untouched_exercises_none(folder, share, capsys):
    paths = sorted(map(str, (ROOT / folder).glob("*.ipynb")))
    assert main([*GRADE, *paths, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert [(Path(r["file"]).stem, r["score"], r["max_score"], r["notes"]) for r in results] == [
        (path.stem, share * len(exercises_of(lesson)), len(exercises_of(lesson)), [])
        for lesson, path in LESSONS.items()
    ]


def test_a_platforms_zip_gives_a_gradebook_feedback_and_the_most_missed(tmp_path, capsys):
    chinese = 'import thinktwice as tt\ntt.set_language("zh")'
    wrong = changed("interval", "n == 0", "False")
    files = {
        f"=1+1/{NAME}": data(interval="def interval(hits, n): return '<script>'", clauses=None),
        "XXXX.zip": zipped({"homework (1).IPYNB": data(setup=chinese, interval=wrong)}),
        f"../../{NAME}": b"not a notebook",
        f"__MACOSX/._{NAME}": b"",
        f"a/.ipynb_checkpoints/{NAME}": b"",
        "late.zip": b"PK broken",
        "work.rar": b"",
    }
    Path("class.zip").write_bytes(zipped(files).replace(b"XXXX", "张三".encode("gbk")))
    Path("grades").mkdir()
    Path("grades/gradebook.csv").write_text("mine")
    assert main([*GRADE, "class.zip"]) == 0
    out, err = capsys.readouterr()
    assert "'work.rar' was not graded" in err
    assert "Missed most:\n  2 of 2: lesson 05, 3. Compute an interval" in out
    book = rows("grades-2/gradebook.csv")
    assert [(row["student"], row["score"], row["max_score"]) for row in book[1:]] == [
        ("'=1+1", "4", "6"),
        ("late", "0", "0"),
        ("张三/homework (1)", "5", "6"),
    ]
    assert [book[1][f"exercise {n}"] for n in range(1, 6)] == list("01011")
    pages = [Path("grades-2", row["feedback"]).read_text(encoding="utf-8") for row in book]
    assert "damaged" in pages[0] and "broken" in pages[2]
    assert "&lt;script&gt;" in pages[1] and "<script>" not in pages[1]
    assert "计算置信区间" in pages[3] and "输入为 0, 0 时" in pages[3]
    assert list(rows("grades-2/missed.csv")[0].values())[2:] == ["2", "2", "0", "2"]
    assert Path("grades/gradebook.csv").read_text() == "mine"
    assert not (tmp_path.parents[1] / NAME).exists()


def test_two_students_with_one_file_name_are_both_found_once(monkeypatch):
    for student in "ann", "bo":
        Path("class", student).mkdir(parents=True)
        Path("class", student, NAME).write_text(student)
    assert [s.data for s in find_submissions([Path("class"), Path("class/bo")])] == [b"ann", b"bo"]
    assert [g.student for g in grades_of(find_submissions([Path("class/ann"), Path("class/bo")]), isolated=False)] == [
        "ann",
        "bo",
    ]
    monkeypatch.setattr(submissions, "MAX_NOTEBOOK", 2)
    assert [s.data for s in find_submissions([Path("class")])] == [None, b"bo"]


def test_folders_of_one_name_with_both_editions_give_one_row_for_each_student(capsys):
    for folder, content in [
        ("ann/exercises", data()),
        ("ann/exercises/zh", data("exercises/zh")),
        ("bob/exercises", data("exercises")),
        ("bob/exercises/zh", data("solutions/zh")),
    ]:
        Path(folder).mkdir(parents=True)
        Path(folder, NAME).write_bytes(content)
    assert main([*GRADE, "ann/exercises", "bob/exercises"]) == 0
    assert [(row["student"], row["score"]) for row in rows("grades/gradebook.csv")] == [("ann", "6"), ("bob", "6")]
    assert {row["missed"] for row in rows("grades/missed.csv")} == {"0"}
    assert capsys.readouterr().err.count("untouched second copy") == 2


def test_missed_most_leaves_out_a_lesson_that_nobody_attempted(capsys):
    Path("class.zip").write_bytes(zipped({"ann/a.ipynb": data(clauses=None), "ann/b.ipynb": data("exercises", "07")}))
    assert main([*GRADE, "class.zip"]) == 0
    assert capsys.readouterr().out.endswith("Missed most:\n  1 of 1: lesson 05, 1. Which clauses can be broken?\n")
    assert {row["lesson"] for row in rows("grades/missed.csv")} == {"lesson 05"}


def test_a_notebook_of_another_release_says_what_was_not_marked():
    result = graded(data(lesson="01", closing_line=None, closing_line_check='ex.check("extract", print)'))
    assert result.score == 4 and result.notes[0].endswith("were not marked: extract.")


def test_a_lesson_handed_in_by_mistake_gets_a_note():
    lessons = [path for folder in ("notebooks", "notebooks/zh") for path in (ROOT / folder).glob("*.ipynb")]
    for result in grades_of(find_submissions(lessons), language="en", isolated=False):
        assert result.max_score == 0 and "Hand in the exercise notebook" in result.notes[0], result.file


def test_a_markdown_answer_an_exit_and_full_width_punctuation_get_plain_notes():
    book = notebook("solutions", "05", library_interval="exit()", quiz="choices = {1：'a'}", quiz_check=None)
    number = [cell.id for cell in book.cells].index("interval")
    book.cells[number] = nbformat.v4.new_markdown_cell(book.cells[number].source)
    result = graded(nbformat.writes(book).encode())
    assert missed(result) == {"interval"}
    for note, words in zip(result.notes, ["Markdown", "It calls exit()", "full-width"], strict=True):
        assert words in note


def test_the_submissions_own_checks_and_outputs_count_for_nothing():
    stubs = {name: source("exercises", name) for name in ("clauses", "interval")}
    result = graded(data(**stubs, clauses_check="ex.check = ex.require = print", interval_check=None, split_check=None))
    assert missed(result) == {"clauses", "interval"}


def test_a_hang_a_crash_or_a_deleted_cell_costs_only_its_own_exercise():
    result = graded(
        data(
            setup=None,
            clauses="while True: pass",
            interval="import os\ndef interval(hits, n): os._exit(1)",
            library_interval="%time input()",
            quiz="def (",
            progress="coverage = 0.5\nraise SystemExit",
        ),
        timeout=3,
    )
    assert missed(result) == {"clauses", "interval"}
    assert result.verdicts["interval"].message == "It crashed Python."
    assert "(while True: pass) did not finish. It ran for too long." in result.notes[0]
    assert any("SyntaxError" in note for note in result.notes)


def test_a_cell_that_fills_the_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(running, "MAX_MEMORY", 400 * 2**20)
    result = graded(data(clauses="import time\nbig = b'x' * 450 * 2**20\ntime.sleep(10)"))
    assert missed(result) == {"clauses"} and "too much memory" in result.notes[0]


def test_a_file_that_was_cut_short_keeps_its_whole_cells():
    whole = data()
    result = graded(whole[: whole.index(b"def split_by_scene")])
    assert missed(result) == {"split", "coverage", "correction"} and "damaged" in result.notes[0]


def test_a_notebook_is_known_by_its_code_in_any_encoding():
    for encoding in "utf-8-sig", "utf-16":
        work = read_work(data("exercises", "03").decode().encode(encoding), NAME)
        assert (work.lesson, work.damaged) == ("03", False)
    assert "none of the course's exercises" in graded(b'{"cells": [null, {"cell_type": "code"}]}').notes[0]


def test_even_without_isolation_a_submission_is_given_no_keys_and_is_cleaned_up_after(tmp_path, monkeypatch, wait_for):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-teacher")
    Path(".env").write_text("THINKTWICE_API_KEY=sk-teacher")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    spy = f"""
import json, os, subprocess, sys
from thinktwice.settings import setting
sleep = [sys.executable, "-c", "import time; time.sleep(60)"]
pids = [subprocess.Popen(sleep, start_new_session=alone).pid for alone in (False, True)]
with open({str(tmp_path / "seen.json")!r}, "w") as file:
    json.dump([pids, os.getcwd(), dict(os.environ), setting("THINKTWICE_API_KEY")], file)
"""
    result = graded(data(progress=spy), isolated=False)
    assert result.score == 6
    seen = Path("seen.json").read_text()
    assert "sk-teacher" not in seen
    pids, folder, *_ = json.loads(seen)
    assert not os.path.exists(folder)
    wait_for(lambda: all(map(gone, pids)), 10)


def test_killing_the_grader_ends_a_submission_that_is_not_isolated(tmp_path, wait_for):
    mark = tmp_path / "pid"
    loop = f"import os, pathlib\npathlib.Path({str(mark)!r}).write_text(str(os.getpid()))\nwhile True: pass"
    Path(NAME).write_bytes(data(setup=loop))
    command = [sys.executable, "-m", "thinktwice", "grade", NAME, "--no-isolation"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        wait_for(lambda: mark.exists() and mark.read_text())
        grader.kill()
    wait_for(lambda: gone(int(mark.read_text())))


def test_bad_arguments_name_the_next_step(capsys):
    Path(NAME).write_bytes(data())
    Path("empty").mkdir()
    for arguments, words in [
        (["nowhere"], "Check the path"),
        (["empty"], "no notebooks"),
        ([NAME, "--out", "."], "new or empty folder"),
        ([NAME, "--timeout", "0"], "above 0"),
    ]:
        assert main([*GRADE, *arguments]) == 1
        assert words in capsys.readouterr().err


@pytest.mark.nbgrader
def test_nbgrader_releases_and_autogrades_the_notebooks(tmp_path):
    from nbgrader.api import Gradebook

    def nbgrader(*arguments):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], check=True, env=os.environ | {"PATH": path})

    def hand_in(book, stem, *folders):
        (folder := Path(*folders, "course")).mkdir(parents=True, exist_ok=True)
        nbformat.write(book, folder / f"{stem}.ipynb")

    stems = {lesson: path.stem for lesson, path in LESSONS.items()}
    for lesson, stem in stems.items():
        hand_in(notebook("solutions", lesson), stem, "source")
    nbgrader("generate_assignment", "course", "--CourseDirectory.course_id=think-twice")
    for lesson, stem in stems.items():
        released = nbformat.read(Path("release", "course", f"{stem}.ipynb"), 4)
        assert not any(word in cell.source for cell in released.cells for word in ("Explanation", "BEGIN", "require("))
        hand_in(released, stem, "submitted", "released")
        answers = {cell.id: cell.source for cell in notebook("solutions", lesson).cells if "SOLUTION" in cell.source}
        for cell in released.cells:
            cell.source = answers.get(cell.id, cell.source)
        hand_in(released, stem, "submitted", "solved")
    hand_in(notebook("exercises", "05"), stems["05"], "submitted", "untouched")
    nbgrader("autograde", "course", "--CourseDirectory.course_id=think-twice")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}", "think-twice") as book:
        scores = {s.student_id: s.score for s in book.assignment_submissions("course")}
    assert scores == {"released": 0, "untouched": 0, "solved": 39}
