"""The plain readers of a reply. What they cannot read, they leave alone."""

import random
import textwrap

import pytest

from thinktwice import connect, pal, refine
from thinktwice.files import Problem
from thinktwice.pal.slips import Statement, check_steps

CODE = "boxes = 23\nif boxes:\n    answer = boxes * 37"


@pytest.mark.parametrize(
    "reply",
    [
        CODE,
        f"```\n{CODE}\n```",
        f"```python\r\n{CODE}",
        f"Here it is: ```Python3\n{CODE}```\nDone.",
        "1. Run this:\n" + textwrap.indent(f"```python\n{CODE}\n```", "   "),
        f"```bash\npip install sympy\n```\n```py\n{CODE}\n```\nOutput:\n```\n851\n```",
    ],
)
def test_the_one_program_is_found(reply):
    assert pal.find_program(reply) == CODE


def test_a_broken_program_is_the_models_mistake():
    assert pal.find_program("```python\nx = 7 + 5 = 12\n```") == "x = 7 + 5 = 12"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "851",
        "Answer: 851",
        "23 × 37 = 851",
        "Let x be the count.\nx = 851\nThe answer is 851.",
        "```python\n```",
        "```python\nanswer = 1\n```\nOr:\n```python\nanswer = 2\n```",
        "(" * 10_000,
        "x = 1\0",
    ],
    ids=lambda reply: ascii(reply[:30]),
)
def test_no_program_is_guessed(reply):
    assert pal.find_program(reply) is None


@pytest.mark.parametrize(
    ("program", "outcome"),
    [
        ("print(6 * 7)", "right"),
        ("print('Total:', 6 * 7, 'eggs')", "right"),
        ("print(f'The answer is ${6 * 7}')", "right"),
        ("print(f'Mia earns ${6 * 7} in 4 days.')", "no value"),
        ("print('Total:', 42)\nprint('Crates:', 6)", "no value"),
        ("def main():\n    print(42)\n    return 0\n\nmain()", "no value"),
        ("total = 42\nspare = total - 1", "no value"),
    ],
)
def test_a_printed_result_is_read_or_unscored(server, model, program, outcome):
    server.script(f"```python\n{program}\n```")
    scores = pal.score(model, [Problem("How many?", 42)])
    assert (scores.outcomes, scores.rate.n) == ([outcome], outcome == "right")


@pytest.mark.parametrize("name", ["maths", "code-speed"])
def test_a_draft_with_no_readable_program_is_unscored(name):
    task = refine.load_tasks(name)[0]
    assert refine.SOURCES["checks"](None, task, "I would add them up.").unscored == "no program"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("23 × 37 = 851. The answer is **693** bottles.\nI checked it 2 times.", 693),
        (r"The final answer is $\boxed{\frac{3}{4}}$", 0.75),
        (r"The answer is \$1,250.50.", 1250.5),
        ("The answer is x = -4.", -4),
        ("答案是六百九十三瓶。", 693),
        ("The answer is approximately 10075.", 10075),
        ("693", 693),
        ("Answer: 1.5万", 15000),
        ("12345678901234567890123", 12345678901234567890123),
        ("Mia earns **$84** in 4 days.", None),
        ("So there are 42 eggs.\n\nConfidence: 95%", None),
        ('{"final_answer": 42, "confidence": 0.9}', None),
        ("The answer is 5.\nThe answer is 6.", None),
        ("The answer is 1 hour 30 minutes.", None),
        ("The answer is 4:30.", None),
        ("The answer is not 5.", None),
        ("The answer is 4π.", None),
        ("The answer is unknown, as the price is 5.", None),
        (r"\boxed{3x}", None),
        ("No one knows.", None),
        ("1/0", None),
    ],
)
def test_read_number(text, number):
    assert pal.read_number(text) == number


def test_each_step_is_judged_by_itself():
    assert check_steps("23 × 37 = 871. 871 - 158 = 713") == (
        Statement((0, 13), "23 × 37 = 871", 871, 851, False),
        Statement((15, 30), "871 - 158 = 713", 713, 713, True),
    )


@pytest.mark.parametrize(
    "frame", ["{} = {}", "2 shops have {} = {} bottles in 2 rooms.", "- Total = {} = **${}**", "3天共{}={}瓶，"]
)
def test_random_sums(frame):
    rng = random.Random(frame)
    for _ in range(100):
        a, b, c = (rng.randint(1, 99_999) for _ in range(3))
        sums = {
            f"{a:,} × {b} + {c}": a * b + c,
            f"({a} + ${b:,}) * {c}": (a + b) * c,
            rf"{a * b} ÷ {b} \times 2": 2 * a,
        }
        left, value = rng.choice(list(sums.items()))
        claimed = value + rng.choice([0, 1])
        (step,) = check_steps(frame.format(left, f"{claimed:,}"))
        assert (step.correct, step.claimed, step.ok) == (value, claimed, value == claimed)


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("2 / 3 = 0.67", [True]),
        ("10 / 3 = 3.5", [False]),
        ("0.1 + 0.2 = 0.3", [True]),
        ("It drops to -3 + 1 = -2", [True]),
        ("5 + 3 = 8 and 8 - 2 = 7", [True, False]),
        ("2 × 3 + 4 = 6 + 4 = 10", [True]),
        (r"\[ 23 \times 37 = 871 \]", [False]),
    ],
)
def test_verdicts(text, verdicts):
    assert [step.ok for step in check_steps(text)] == verdicts


@pytest.mark.parametrize(
    "text",
    [
        "2x + 3 = 7",
        "x + 3 + 4 = 10",
        "total - 3 + 4 = 10",
        "total -3 + 4 = 10 + y",
        "x2 + 3 = 7",
        "3 + 4 = 2y",
        "3 + 4 = 9 - x",
        "3 boxes x 4 + 2 = 14",
        r"3 boxes \cdot 4 + 2 = 14",
        "3 times 4 + 2 = 14",
        "20% of 50 + 5 = 15",
        "3乘以4+2=14",
        "√16 + 2 = 6",
        "2**3 + 1 = 9",
        "6 ÷ 1/2 = 12",
        "1,5 + 1 = 2.5",
        "17 ÷ 5 = 3 remainder 2",
        "1/4 = 25 percent",
        "500,000 × 5 = 2.5 million",
        "2 hours + 30 minutes = 150 minutes",
        "3:30 + 1 = 4:30",
        "5 / 0 = 1",
        "1+" * 10_000 + "1 = 2",
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_sum_that_is_not_plain_gets_no_mark(text):
    assert check_steps(text) == ()


def test_no_text_makes_a_reader_raise():
    rng = random.Random(2)
    pieces = [*"0123 +-*/÷=()x.,$²٣\n", "=", "1", "9" * 59, "```", "The answer is ", "\\times"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=10))
        assert all(text[slice(*step.span)] == step.text for step in check_steps(text))
        assert isinstance(pal.read_number(text), int | float | None)
        assert pal.find_program(text) != ""


def test_an_answer_is_shown_without_a_floats_noise():
    solution = pal.solve(connect(lambda messages: "answer = 160 / (1 - 0.8)"), "What was the price?")
    assert "Answer: 800<" in solution._repr_html_()
