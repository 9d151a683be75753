import random
import textwrap

import pytest

from thinktwice.text import find_program

CODE = "boxes = 23\nanswer = boxes * 37"
FUNCTION = 'def solution():\n    """Count.\n\nAll of them.\n    """\n    total = 23 * 37\n\n    return total'


@pytest.mark.parametrize("code", [CODE, FUNCTION, "print(23 * 37)", "x = 7 + 5 = 12", "sizes = [\n1,\n2,\n]"])
@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "```python\n{}\n```",
        "```\n{}\n```",
        "~~~py\n{}\n~~~",
        "```` Python3\n{}\n````",
        "```text\n{}\n```",
        '```python title="a.py"\n{}\n```',
        "Here it is: ```python\n{}```\nDone.",
        "Sure! Here is the code:\n\n{}\n\nThis prints the answer.",
        "# Solution\nWe multiply.\n{}\nThe answer is 851.",
        "```python\n{}",
        "{}\n```\nThat is all.",
        "```bash\npip install sympy\n```\n```python\n{}\n```\n```\n851\n```",
        "```python\n{}\n```\nOutput:\n```\nanswer = 851\n```",
        "```python\n{}\n```\nOutput:\n```python\nTotal bottles: 851\n```",
        "```python\n{}\n```\n```python\n851\n```\nRun it:\n```\npython main.py\n```",
        "<think>\n```python\nwrong = 1\n```\n</think>\n```python\n{}\n```",
    ],
)
def test_finds(code, frame):
    assert find_program(frame.format(code)) == code
    assert find_program(frame.format(code).replace("\n", "\r\n")) == code


@pytest.mark.parametrize(
    ("blocks", "kept"),
    [
        (["a = 1", "b = a + 1", "print(b)"], [0, 1, 2]),
        (["a = 1", "b = 2", "print(a + b)"], [0, 1, 2]),
        (["import math", "answer = math.sqrt(4)"], [0, 1]),
        (["total = 5", "total = total + 1\ntotal"], [0, 1]),
        (["total = 5", "total += 1"], [0, 1]),
        ([FUNCTION, "print(solution())"], [0, 1]),
        (["a = 1\nanswer = a + 1", "a = 2\nanswer = a + 1"], [1]),
        (["answer = 5", "b = 2\nprint(b * 3)"], [1]),
        (["x = 7 + 5 = 12", "x = 7 + 5\nx"], [1]),
        ([FUNCTION, "def solution():\n    return 2"], [1]),
        (["a = 1", "b = a +"], [0, 1]),
    ],
)
def test_several_blocks(blocks, kept):
    reply = "\nNext:\n".join(f"```python\n{block}\n```" for block in blocks)
    assert find_program(reply) == "\n\n".join(blocks[i] for i in kept)


@pytest.mark.parametrize(
    ("reply", "program"),
    [
        ("1. Run this:\n" + textwrap.indent(f"```python\n{CODE}\n```", "   "), CODE),
        ("Run this:\n\n" + textwrap.indent(CODE, "    ") + "\n\nDone.", CODE),
        ("```python print(1 + 2)```", "print(1 + 2)"),
        ("Use `print(23 * 37)` to get it.", "print(23 * 37)"),
        ("```\n>>> a = 2\n>>> a * 3\n6\n```", "a = 2\na * 3"),
        ("<pre><code>answer = 2 if 1 &lt; 3 else 4</code></pre>", "answer = 2 if 1 < 3 else 4"),
        ("def count():\n    return 5 * 8", "def count():\n    return 5 * 8\n\ncount()"),
        ("def count(n):\n    return n * 8", "def count(n):\n    return n * 8"),
        ("bags = 5\ntotal = bags * 8", "bags = 5\ntotal = bags * 8\ntotal"),
        ("answer = 40\nspare = answer - 1", "answer = 40\nspare = answer - 1"),
        ("```\n23 * 37\n```", "23 * 37"),
        ("```python\n851\n```", "851"),
        ("```python\nprint('```')\n```", "print('```')"),
        ("```python\ntotal = 23 *", "total = 23 *"),
        ("# boxes\na = 2\na * 3\n6", "# boxes\na = 2\na * 3"),
        ("First:\na = 2\nThen triple it:\nanswer = a * 3", "a = 2\n\nanswer = a * 3"),
    ],
)
def test_other_shapes(reply, program):
    assert find_program(reply) == program


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "851",
        "Yes",
        "The answer is 851.",
        "23 × 37 = 851",
        "Total = 23 boxes times 37 bottles.",
        "Answer: 851",
        "# Solution\nMultiply the two.",
        "for each box we count the bottles:\nthere are 851",
        "return the bottles to the shop",
        "总数=23×37=851瓶。",
        "```python\n```",
        "```\nThe answer is 851.\n```",
        "```bash\npython main.py\n```",
    ],
)
def test_prose_is_not_a_program(reply):
    assert find_program(reply) is None


def test_a_program_split_over_blocks_comes_back_whole():
    rng = random.Random(1)
    for _ in range(100):
        lines = ["v0 = 1"] + [f"v{i} = v{rng.randrange(i)} + {i}" for i in range(1, rng.randint(2, 6))]
        fence, indent = rng.choice(["```", "~~~"]), " " * rng.randrange(5)
        blocks = [f"Step:\n{fence}{rng.choice(['', 'python'])}\n{line}\n{fence}\n" for line in lines]
        assert find_program(textwrap.indent("".join(blocks), indent)) == "\n\n".join(lines) + f"\nv{len(lines) - 1}"


def test_never_raises():
    rng = random.Random(2)
    pieces = [
        "```",
        "~~~",
        "python",
        "\n",
        "\n",
        " ",
        "x = 1",
        "(",
        '"""',
        "\0",
        "def f():",
        ">>> ",
        "\ud800",
    ]
    for _ in range(2000):
        program = find_program("".join(rng.choices(pieces, k=10)))
        assert program is None or program.strip()


@pytest.mark.parametrize("piece", ["`", "```\n", " ", "\n", "a", "x = 1\n", "(", "x = 1\nSo we go\n", "'", "a,"])
def test_the_program_is_found_before_a_long_loop(piece):
    assert find_program("```python\nanswer = 1\n```\nx = " + piece * 10_000).startswith("answer = 1")
