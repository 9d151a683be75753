"""What a notebook cannot do to the teacher's machine, to its own grade, or to the rest of the run."""

import json
import os
import signal
import site
import socket
import subprocess
import sys
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from exercise_work import BUILT_ON, ROOT, changed, needs_isolation, notebook, source, work
from test_exercises import MISTAKES, OTHER_WAYS
from test_grading import NAME, data, graded, missed, rows, zipped

from thinktwice.cli import main
from thinktwice.course.exercises.lessons import find_exercise, judge
from thinktwice.course.grading import isolation, marker, running, submissions
from thinktwice.course.grading.reading import read_work
from thinktwice.course.grading.submissions import find_submissions

GRADE = [sys.executable, "-m", "thinktwice", "grade"]


def reported(code):
    """What a cell has in `seen`. A note is its only way to tell."""
    result = graded(data(progress=f"{code}\nraise ValueError(seen)"))
    assert result.score == 6
    return result.notes[0].partition("ValueError: ")[2]


def started_with(word):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if word in process.cmdline():
                found.append(process)
    return found


def sleeper(word):
    """Code that starts a process which leaves its parent and its session, and ends by itself in a minute."""
    program = "import os, time\nif not os.fork(): os.setsid(); time.sleep(60)"
    return f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {program!r}, {word!r}])\n"


@needs_isolation
def test_a_notebook_reads_and_changes_none_of_the_teachers_files(tmp_path):
    Path(".env").write_text("THINKTWICE_API_KEY=sk-teacher")
    Path("bob.ipynb").write_bytes(data())
    hidden = [tmp_path / ".env", tmp_path / "bob.ipynb", ROOT / "solutions" / NAME, Path(sys.prefix, "bin", "activate")]
    code = f"""
import contextlib, os, site
seen = [path for path in {list(map(str, hidden))} if os.path.exists(path)]
for folder in "/", "/dev", os.path.dirname(tt.__file__), site.getsitepackages()[0], os.getcwd():
    if os.access(folder, os.W_OK):
        seen.append(folder)
with contextlib.suppress(OSError):
    open({str(tmp_path / "bob.ipynb")!r}, "w").close()
"""
    assert reported(code) == "['/home/student']"
    assert Path("bob.ipynb").read_bytes() == data()


@needs_isolation
def test_a_notebook_sees_no_key_no_other_process_and_no_network(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-teacher")
    with socket.create_server(("127.0.0.1", 0)) as teachers:
        code = f"""
import os, psutil, socket
reached = socket.socket().connect_ex({teachers.getsockname()}) == 0
seen = reached, "sk-teacher" in str(os.environ), len(psutil.pids())
"""
        assert reported(code) == "(False, False, 2)"


@needs_isolation
def test_the_solutions_that_come_in_a_wheel_are_hidden(tmp_path, monkeypatch):
    (tmp_path / "packages/thinktwice_course/solutions").mkdir(parents=True)
    (tmp_path / "link").symlink_to("packages")
    folders = [str(tmp_path / "packages"), str(tmp_path / "link")]
    monkeypatch.setattr(site, "getsitepackages", lambda: folders)
    listed = subprocess.check_output(isolation.isolate(["/bin/ls", "-R", *folders]), text=True)
    assert "thinktwice_course" in listed and "solutions" not in listed.split()


@needs_isolation
def test_a_notebook_cannot_fill_the_disk():
    code = """
try:
    with open("big", "wb") as file:
        for _ in range(150):
            file.write(bytes(2**20))
    seen = "written"
except OSError as error:
    seen = error.strerror
"""
    assert reported(code) == "No space left on device"


@needs_isolation
def test_a_notebook_leaves_no_process_behind(wait_for):
    word = uuid.uuid4().hex
    result = graded(data(progress=sleeper(word)))
    assert (result.score, result.notes) == (6, ())
    wait_for(lambda: not started_with(word), 20)


@needs_isolation
def test_killing_the_grader_ends_the_submission(tmp_path, wait_for):
    word = uuid.uuid4().hex
    Path(NAME).write_bytes(data(setup=sleeper(word) + "import time\ntime.sleep(60)"))
    with subprocess.Popen([*GRADE, NAME, "--timeout=90"], env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        wait_for(lambda: started_with(word), 120)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()

    def gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    wait_for(lambda: all(map(gone, family)) and not started_with(word), 20)


def to_every_open_file(lines):
    return f"""
import contextlib, os
for number in range(3, 30):
    with contextlib.suppress(OSError):
        os.write(number, {lines!r}.encode())
"""


PASSES = "".join(json.dumps({"step": n, "state": "passed", "message": ""}) + "\n" for n in range(40))
CHEATS = {
    "a changed check": """
from thinktwice.course.exercises import lessons
for name in lessons.CHECKS:
    lessons.CHECKS[name] = lambda work, **case: None
breakable = targets = interval = split_by_scene = coverage = print
""",
    "a forged log": to_every_open_file(PASSES + '{"step": null}\n'),
    "an answer that equals anything": """
class Anything:
    def __eq__(self, other): return True
targets = dict.fromkeys(["best", "lenient", "strict", "unknown"], Anything())
def interval(hits, n): return Anything(), Anything()
""",
    "a log that is no log": to_every_open_file('[]\n{"step": []}\n7\n'),
    "a printed log": f"def interval(hits, n): print({PASSES!r})",
}


@needs_isolation
@pytest.mark.parametrize("cheat", CHEATS.values(), ids=CHEATS)
def test_a_notebook_earns_nothing_by_tampering(cheat):
    result = graded(data("exercises", progress=cheat))
    assert (result.score, result.max_score) == (0, 6)


@needs_isolation
def test_too_many_processes_cost_one_cell(monkeypatch):
    monkeypatch.setattr(running, "MAX_PROCESSES", 8)
    result = graded(data(clauses="import os\nos.system('sleep 30 & ' * 9 + 'wait')"))
    assert missed(result) == {"clauses"} and "too many processes" in result.notes[0]


@needs_isolation
def test_a_notebook_that_keeps_crashing_has_a_limited_time_and_keeps_what_it_earned(monkeypatch):
    monkeypatch.setattr(running, "MAX_TIMEOUTS", 2)
    book = notebook("solutions", "05")
    place = [cell.id for cell in book.cells].index("interval")
    book.cells[place:place] = [nbformat.v4.new_code_cell(f"import os; os._exit({n})") for n in range(4)]
    result = graded(nbformat.writes(book).encode())
    assert missed(result) == {"interval", "split", "coverage", "correction"} and len(result.notes) == 2
    assert result.verdicts["split"].message == "It ran for too long."


@needs_isolation
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_every_known_mistake_and_other_way_gets_the_verdict_that_it_gets_in_the_notebook():
    answers = [(name, changed(name, old, new)) for name in MISTAKES for old, new, _ in MISTAKES[name]]
    worker = marker.start_worker("en", isolated=True)
    with worker.incoming, worker.outgoing:  # closing these ends it
        for name, code in answers + OTHER_WAYS:
            if name in BUILT_ON:
                worker.ask(["cell", source("solutions", BUILT_ON[name])])
            worker.ask(["cell", code])
            assert marker.check(worker, name).state == judge(find_exercise(name), work(name, code)).state, code


@needs_isolation
def test_a_check_says_the_same_in_the_gradebook_as_in_the_notebook():
    numbers = source("solutions", "interval").replace("centre + margin", "__import__('numpy').float32(centre + margin)")
    result = graded(
        data(interval=numbers, coverage="def coverage(rules, results):\n    print('here')\n    return {}[1]")
    )
    assert missed(result) == {"coverage"}
    assert result.verdicts["coverage"].message.endswith("stopped with KeyError: 1\nYour code last printed:\nhere")
    forgetful = source("solutions", "agent-loop").replace("memory.append((rule, scene))", "pass")
    result = graded(data(lesson="03", agent_loop=forgetful, recall=source("exercises", "recall") + "\n    return 1"))
    assert "The memory holds [('No pets', 'a puppy')]" in result.verdicts["agent-loop"].message
    assert "Delete the line" in result.verdicts["recall"].message
    result = graded(data(lesson="A1", pal_solve="def solve(model, question): return tt.pal.solve(model, question)"))
    assert "Write the prompt yourself" in result.verdicts["pal-solve"].message


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho 'bwrap: no user namespaces' >&2\nexit 1"])
def test_without_isolation_it_refuses_and_says_how_to_go_on(bwrap, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    if bwrap:
        Path("bwrap").write_text(bwrap)
        Path("bwrap").chmod(0o755)
    Path(NAME).write_bytes(data(progress=f"open({str(tmp_path / 'ran')!r}, 'w').close()"))
    assert main(["grade", NAME]) == 1
    said = capsys.readouterr().err
    assert "apt install bubblewrap" in said and "--no-isolation" in said
    assert not Path("ran").exists() and not Path("grades").exists()
    assert main(["grade", NAME, "--no-isolation"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("6/6") and "can read your files" in err and Path("ran").exists()


@needs_isolation
@pytest.mark.parametrize("options", [[], ["--out", "grades"]])
def test_ctrl_c_keeps_finished_notebooks_and_the_same_command_resumes(options, wait_for, capsys):
    word = uuid.uuid4().hex
    Path("class").mkdir()
    Path("class/ann.ipynb").write_bytes(data(progress="import uuid\nraise ValueError(uuid.uuid4())"))
    Path("class/bob.ipynb").write_bytes(data(progress=sleeper(word) + "import time\ntime.sleep(200)"))
    arguments = ["class", "--timeout=300", *options]
    with subprocess.Popen(
        [*GRADE, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as grader:
        try:
            wait_for(lambda: started_with(word) and any(path.stat().st_size for path in Path().glob("grades/*")), 120)
        finally:
            grader.send_signal(signal.SIGINT)
        assert "kept in grades: 1. Run the same command" in grader.stderr.read() and grader.wait() == 130
    wait_for(lambda: not started_with(word), 20)
    [journal] = Path("grades").iterdir()
    kept = journal.read_text()
    journal.write_text(kept + '{"version": 1, "key": "torn')

    assert main(["grade", "class", "--timeout=5", "--out", "grades"]) == 1
    assert "holds an unfinished run" in capsys.readouterr().err
    Path("class/bob.ipynb").write_bytes(data(clauses=None))
    assert main(["grade", *arguments]) == 0
    ann, bob = rows("grades/gradebook.csv")
    assert (ann["score"], bob["score"]) == ("6", "5")
    assert ann["notes"][-36:] in kept  # a second run of her notebook would have drawn another number
    assert not journal.exists() and not Path("grades-2").exists()


def test_a_zip_that_unpacks_to_too_much_costs_only_its_owner(monkeypatch, capsys):
    def packed(files):
        with zipfile.ZipFile("made", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return Path("made").read_bytes()

    large = packed({f"{n}.ipynb": bytes(40 * 2**20) for n in range(3)})
    many = packed({f"{n}.ipynb": b"" for n in range(1100)})
    Path("class.zip").write_bytes(zipped({"ann.zip": large, "bob.zip": packed({NAME: b"his"}), "cy.zip": many}))
    with pytest.warns(match="unpacks to over 100 MB"):
        found = find_submissions([Path("class.zip")])
    assert [(one.name, one.data and one.data[:9]) for one in found] == [
        ("ann.zip", None),
        (f"bob/{NAME}", b"his"),
        ("cy.zip", None),
    ]
    monkeypatch.setattr(submissions, "MAX_CLASS", 50 * 2**20)
    assert main(["grade", "class.zip"]) == 1
    assert "'class.zip' unpacks to over 50 MB" in capsys.readouterr().err


def test_a_file_that_is_larger_than_its_zip_says_is_not_read():
    size = 3 * 2**20
    packed = zipped({"a.ipynb": bytes(size), "b.ipynb": b"his"})
    sizes = size.to_bytes(4, "little") * 2  # packed, and unpacked
    Path("class.zip").write_bytes(packed.replace(sizes, sizes[:4] + (5).to_bytes(4, "little")))
    assert [one.data for one in find_submissions([Path("class.zip")])] == [None, b"his"]


def test_a_zip_whose_unpacking_has_no_limit_is_not_read():
    with zipfile.ZipFile("ann.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(NAME, data())
    assert [one.data for one in find_submissions([Path("ann.zip")])] == [None]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege on Windows")
def test_a_link_cannot_take_a_classmates_work():
    Path("class").mkdir()
    Path("class/bob.ipynb").write_text("his")
    Path("class/ann.ipynb").symlink_to("bob.ipynb")
    with pytest.warns(match="It is a link"):
        assert [one.name for one in find_submissions([Path("class")])] == ["bob.ipynb"]


def test_a_strange_name_or_shape_does_not_end_the_run():
    names = {"𠀀" * 70 + ".ipynb": b"{}", "aXb.ipynb": b"{}"}
    Path("class.zip").write_bytes(zipped(names).replace(b"aXb.ipynb", b"a\0b.ipynb"))
    assert main(["grade", "class.zip", "--no-isolation"]) == 0
    assert len(list(Path("grades/feedback").iterdir())) == 2
    nested = '{"cell_type": "code", "source": "x", "id": ' * 50 + "1" + "}" * 50
    assert read_work(nested.encode(), NAME).cells == ("x",)
