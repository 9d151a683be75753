"""Every link between the course's own pages leads somewhere."""

import re
from pathlib import Path

from thinktwice.course.copies import update_copy

ROOT = Path(__file__).parents[1]
LINK = re.compile(r"\]\((?!https?:)([\w./-]+\.(?:md|ipynb|svg|png|py|csv))(?:#([\w-]+))?\)")


def broken(pages):
    links = [(page, *link) for page in pages for link in LINK.findall(page.read_text(encoding="utf-8"))]
    assert links
    return [(page.name, path, anchor) for page, path, anchor in links if not leads_to(page.parent / path, anchor)]


def leads_to(target, anchor):
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)


def test_links_in_the_manual():
    assert broken([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("extras/**/*.md")]) == []


def test_links_in_a_learners_copy_of_the_notebooks(tmp_path):
    update_copy(tmp_path / "mine")
    assert broken((tmp_path / "mine").rglob("*.ipynb")) == []
