"""Every slide of every deck, in Chromium at 1280 × 720."""

import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import thinktwice as tt
from thinktwice.cli import main
from thinktwice.course.handouts import export

pytestmark = pytest.mark.browser
SMALLEST_TEXT = 15  # pixels

TURN_THE_SLIDES = """() => [...document.querySelectorAll("main > section")].map(() => {
    const slide = document.querySelector("section.current");
    const drawn = [...slide.querySelectorAll("*")].filter((element) => element.checkVisibility());
    const worded = drawn.filter((element) => [...element.childNodes].some((n) => n.nodeType === 3 && n.data.trim()));
    const boxes = drawn.map((element) => element.getBoundingClientRect());
    const seen = {
        text: slide.innerText,
        empty: !worded.length && !slide.querySelector("img, svg"),
        cut: slide.scrollHeight > slide.clientHeight || slide.scrollWidth > slide.clientWidth
            || boxes.some((box) => box.bottom > innerHeight || box.right > innerWidth),
        smallest: Math.min(99, ...worded.map((element) => parseFloat(getComputedStyle(element).fontSize))),
    };
    dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return seen;
})"""
WORDS = """() => {
    const main = document.querySelector("main").cloneNode(true);
    main.querySelectorAll("thead").forEach((head) => head.remove());  // a table's head is repeated
    return main.textContent.replace(/\\s/g, "");
}"""


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
        browser.close()


def checked_slides(page, deck):
    """Each slide's text, once it is known that all fit, and that none of the handout's words is lost."""
    page.goto(Path(str(deck).replace(".slides.", ".handout.")).absolute().as_uri())
    words = page.evaluate(WORDS)
    page.goto(deck.absolute().as_uri())
    slides = page.evaluate(TURN_THE_SLIDES)
    faults = [(n, s) for n, s in enumerate(slides, 1) if s["cut"] or s["empty"] or s["smallest"] < SMALLEST_TEXT]
    assert not faults, deck.name
    assert page.evaluate(WORDS) == words, deck.name
    return [slide["text"] for slide in slides]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_slide_of_the_course_fits_and_can_be_read(page, language):
    assert main(["export", "--lang", language]) == 0
    decks = sorted(Path("handouts").rglob("*.slides.html"))
    assert len(decks) > 7
    for deck in decks:
        checked_slides(page, deck)


def test_long_things_are_split_and_what_belongs_together_is_not(page):
    def code(source, result):
        output = new_output("display_data", {"text/html": tt.views.view(result)._repr_html_()})
        return new_code_cell(source, outputs=[output])

    def chart(name, rows):
        return tt.views.chart(name, {f"{name} {n}.": tt.measure.Rate(1, 2) for n in range(rows)})

    cells = [
        new_markdown_cell("Some words. " * 70),
        code("short", chart("short", 9)),
        new_markdown_cell("Which is best?"),
        code("long", chart("long", 60)),
        new_markdown_cell("\n".join(f"{n}. An item" for n in range(1, 50)) + "\n\n" + "很长的一段话。" * 500),
        code("x = 1\n" * 80, "x" * 6000),
        new_markdown_cell("Some words. " * 70),
        code("reply", "A reply.\n" * 12),
        new_markdown_cell("> **回复的译文**：一条回复。\n\nNext."),
    ]
    nbformat.write(new_notebook(cells=cells), "any.ipynb")
    slides = checked_slides(page, export(Path("any.ipynb"), Path("out"))[1])

    def holding(words):
        return next(slide for slide in slides if words in slide)

    assert "short 8." in holding("short 0.")
    assert "long 0." not in holding("Which is best?")
    assert "Result (95% interval)" in holding("long 59.")
    assert holding("一条回复").count("A reply.") == 12 and "Next." not in holding("一条回复")
    assert page.evaluate("[...document.querySelectorAll('ol')].map(l => l.start + l.children.length).at(-1)") == 50
