"""Lesson 06's readers, and its saved figures."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import thinktwice as tt
from thinktwice import papers

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("text", "number"),
    [("['-$1,250.5 million']", -1250.5), ("['$-7', '8']", -7), ("[3, 400]", 3), ("2e-05", 0.00002), ("['']", None)],
)
def test_first_number(text, number):
    assert papers.first_number(text) == number


@pytest.mark.parametrize(
    ("text", "label"),
    [("Not very positive, so: Neutral", "neutral"), ("Positive? Very Positive.", "very positive"), ("Nothing", None)],
)
def test_last_sentiment(text, label):
    assert papers.last_sentiment(text) == label


def test_an_unknown_log_is_refused():
    with pytest.raises(tt.ThinkTwiceError, match="GPT-4"):
        papers.yelp_labels("other")


def test_the_data_gives_the_lessons_saved_figures(public_data):
    """nbval ignores the cells that need data, since they differ without it. Here they are compared."""
    notebook = nbformat.read(ROOT / "notebooks" / "06_check_the_papers.ipynb", as_version=4)
    notebook.cells = notebook.cells[: [cell.id for cell in notebook.cells].index("own-model")]
    for cell in notebook.cells:
        cell.metadata.pop("tags", None)
    assert all(figure in str(notebook) for figure in ("942/1318", "552/717", "561/717", "329/460", "415/424"))
    nbformat.write(notebook, "lesson.ipynb")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "lesson.ipynb"],
        env=os.environ | {"THINKTWICE_MODE": "replay"},
        capture_output=True,
    )
    assert result.returncode == 0, result.stdout.decode(errors="replace")
