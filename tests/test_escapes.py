"""Text from a program or a server cannot steer the terminal that shows it."""

from pathlib import Path

import nbformat
import pytest
from exercise_work import GRADE, notebook
from loopback import Raw, error

import thinktwice as tt
from thinktwice.cli import main

STEERING = "\x1b[2Jwiped \x1b]0;title\x07\x9b1m\x08"


def is_clean(text):
    return "wiped" in text and not set(text) & set("\x1b\x07\x9b\x08")


def test_a_programs_error():
    assert is_clean(tt.sandbox.run(f"raise ValueError({STEERING!r})").error)


@pytest.mark.parametrize("reply", [error(400, STEERING), f"```python\nraise ValueError({STEERING!r})\n```"])
def test_a_command_that_fails(server, capsys, reply):
    server.script(reply)
    assert main(["solve", "What is 2 + 2?", "--model", "m", "--base-url", server.url]) == 1
    assert is_clean("".join(capsys.readouterr()))


def test_a_servers_list_of_models(server, capsys, monkeypatch):
    monkeypatch.setattr("thinktwice.cli.doctor.check_kernel", str)
    server.get = lambda _: Raw(200, {"data": [{"id": STEERING}]})
    main(["doctor", "--model", "m", "--base-url", server.url])
    assert is_clean(capsys.readouterr().out)


def test_the_gradebook_and_the_feedback(capsys):
    nbformat.write(notebook("solutions", "05", clauses=f"raise ValueError({STEERING!r})"), "ann.ipynb")
    main([*GRADE, "ann.ipynb"])
    assert is_clean("".join(capsys.readouterr()))
    for path in Path("grades/gradebook.csv"), next(Path("grades/feedback").iterdir()):
        assert is_clean(path.read_text(encoding="utf-8"))
