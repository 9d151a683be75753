"""The wheel, in a clean environment outside the checkout. Run with: python start.py test -m install"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]


def test_the_wheel_carries_a_course_that_runs(tmp_path, wait_for):
    def run(*command, **options):
        subprocess.run(command, check=True, **options)

    venv, course = tmp_path / "clean env", tmp_path / "我的 课程"
    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", venv)
    run(python, "-m", "pip", "install", "-q", "--no-compile", "-c", ROOT / "requirements.txt", *tmp_path.glob("*.whl"))

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]

    def first_lesson_is_served():
        url = f"http://127.0.0.1:{port}/api/contents/notebooks/00_start_here.ipynb?token=test"
        try:
            return httpx2.get(url, trust_env=False, timeout=30).status_code == 200
        except httpx2.ConnectError:
            return False

    command = [python.with_name("thinktwice"), "lab", course, "--no-browser", "--ip", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"JUPYTER_TOKEN": "test"}) as lab:
        try:
            wait_for(first_lesson_is_served, 120)
        finally:
            lab.terminate()
    assert (course / "exercises" / "01_pal_bottle_problem.ipynb").exists()
    assert (course / "docs" / "pal.md").exists()

    not_utf8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "THINKTWICE_MODE": "replay"}
    lessons = sorted(course.glob("notebooks/0[1-57]*.ipynb")) + sorted(course.glob("notebooks/zh/02*.ipynb"))
    assert len(lessons) == 7
    options = "-q", "--nbval", "--nbval-current-env", "-p", "no:cacheprovider"  # its cache cannot hold such a path
    run(python, "-m", "pytest", *options, *lessons, env=os.environ | not_utf8)
