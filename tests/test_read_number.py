import random

import pytest

from thinktwice.text import read_number

MARKED = [
    ("23 × 37 = 851. The answer is 693.", 693),
    ("The answer is 5. Wait, 2 + 4 = 6. The answer is 6.", 6),
    ("The answer is 693. I checked it 2 times.", 693),
    ("The answer is 693. (Check: 693 + 158 = 851)", 693),
    ("The answer is 693 (851 - 158).", 693),
    ("The answer is 42 apples in 3 boxes.", 42),
    ("The answer is 42, because 6 × 7 = 42 and 2 + 2 = 4.", 42),
    ("The answer is 5, not 6.", 5),
    ("The answer is not 5, it is 6.", 6),
    ("The answer is 12. I hope this answer is helpful for all 3 of you.", 12),
    ("The answer is 851 - 158 = 693 bottles for 2 shops.", 693),
    ("The answer is x = 4.", 4),
    ("The answer to part 2 is 17. That took 3 steps.", 17),
    ("**Final Answer:**\n\n**693** bottles\n\nAsk me 1 more!", 693),
    ("### Answer\n693\n\nIt took 2 steps.", 693),
    ("Answer: After 3 days, she has 42 apples.", 42),
    ("Answer: She has 42 apples after 3 days.", 42),
    ("Answer: The 3 shirts cost $45.", 45),
    ("Answer: First, 23 × 37 = 851. Then 851 - 158 = 693.", 693),
    ("Answer: 23 × 37 = 851\n851 - 158 = 693", 693),
    ("Answer: 693\n23 × 37 = 851", 693),
    ("Answer: 693, 23 × 37 = 851 less the rest", 693),
    ('{"answer": 42, "confidence": 0.9}', 42),
    ("<answer>42</answer> in 3 steps", 42),
    ("3 × 6 = <<3*6=18>>18\n#### 18\nQuestion 2", 18),
    ("#### 1. Multiply\n3 × 6 = 18", 18),
    ("#### Step 2\nThere are 18 left.", 18),
    (r"So $\boxed{1{,}250}$ after 2 days", 1250),
    (r"\boxed{\frac{3}{4}} of 8", 0.75),
    (r"\boxed{-\dfrac{1}{2}}", -0.5),
    (r"\boxed{\$18.50 \text{ per day}}", 18.5),
    (r"\boxed{x = 5}", 5),
    ("The answer is: \n\\[\n693\n\\]\nfor 2 shops", 693),
    ("答案是693瓶，分2次运走。", 693),
    ("答：3天一共卖了42个。", 42),
    ("答：还剩六百九十三瓶。验算：693+158=851", 693),
    ("答案：851-158=693（瓶）", 693),
    ("答案是一。", 1),
    ("The answer is 9.\n\nQuestion: Ann has 2 cats and gets 5.\nThe answer is 7.", 9),
    ("Question: Ann has 2 cats and gets 5.\nThe answer is 7.", 7),
    ("答案是6。\n题目2：5加5是几？\n答案是10。", 6),
    (r"\boxed{\tfrac 3 4}", 0.75),
    (r"The answer is 4\pi = 12.57", 12.57),
    ("The answer is 1 250 000.", 1250000),
]
FORMS = [
    ("5 × 12 = 60.\nSo the pump moves 60 litres in 5 minutes.", 60),
    ("Five lots of 12 make 60. So it moves 60 litres over 2 shifts.", 60),
    ("7 × 8 = 56 seats in 7 rows", 56),
    ("90÷6=15。所以要15个箱子才能装下90个梨。", 15),
    ("9 × 4 = 36. Half of 36 is 18.", 18),
    ("18 × 2 = 36. Half of 36 is 18.", 18),
    ("9 × 4 = 36. Of the 36 she gives 5 away and keeps 31.", 31),
    ("He buys 3 shirts for $45.", 45),
    ("3.5k", 3500),
    ("$2M", 2000000),
    ("2m", 2),
    ("minus five", -5),
    ("一万亿", 10**12),
    ("3x5", 5),
    ("It costs USD18", 18),
    ("1,234,567", 1234567),
    ("It is 1, 2 or 3", 3),
    ("$1,234.50", 1234.5),
    ("18.00", 18),
    (".5", 0.5),
    ("It fell to -5.", -5),
    ("It fell to −5 °C", -5),
    ("a loss of -$20", -20),
    ("a loss of $-20", -20),
    ("negative 4", -4),
    ("x=-3", -3),
    ("pages 10-15", 15),
    ("pages 10–15", 15),
    ("20 - 8", 8),
    ("20 -8", 8),
    ("twenty minus 8", 8),
    ("Total:\n- 12 apples", 12),
    ("The area is 24 m²", 24),
    ("The area is 24 cm^2", 24),
    (r"24 \text{ cm}^2", 24),
    ("24 m2", 24),
    ("5 kg of CO2", 5),
    ("25%", 25),
    ("3/4", 0.75),
    ("2 1/2 cups", 2.5),
    ("2½ cups", 2.5),
    (r"2\frac{1}{2}", 2.5),
    ("60 km/h", 60),
    ("1.5e3", 1500),
    ("2.5 × 10^-3", 0.0025),
    (r"3 \times 10^{8}", 300000000),
    ("3 × 10⁸ m/s", 300000000),
    ("**42**", 42),
    ("__42__", 42),
    ("１２３．５", 123.5),
    ("12345678901234567890123", 12345678901234567890123),
    ("3 million", 3000000),
    ("$1.1 billion", 1100000000),
    ("She has forty-two left.", 42),
    ("two hundred and six", 206),
    ("one million two hundred thousand and five", 1200005),
    ("a dozen eggs", 12),
    ("two and a half hours", 2.5),
    ("three point one four", 3.14),
    ("three quarters", 0.75),
    ("The answer is three quarters.", 0.75),
    ("She has 8, which is the one we want.", 8),
    ("He ate two and has one left.", 1),
    ("It costs $5 for one.", 5),
    ("三万五千", 35000),
    ("三万五", 35000),
    ("1.5万", 15000),
    ("3万5千元", 35000),
    ("1亿2000万", 120000000),
    ("两百", 200),
    ("一百零五", 105),
    ("十二个", 12),
    ("三分之一", 1 / 3),
    ("百分之二十五", 25),
    ("负五", -5),
    ("三点五", 3.5),
    ("5千克", 5),
    ("有12个，一共就这些", 12),
    ("结果是12，这十分简单，千万别错", 12),
    ("得12个，已四舍五入", 12),
]
NOTHING = [
    "",
    "I cannot tell.",
    "No one knows.",
    "一共有多少？",
    "万一不行，我们一起想",
    "There are 3 boxes. The answer is unknown.",
    "1/0",
    r"\boxed{4\pi}",
    r"The answer is 2\sqrt{3}",
    r"\boxed{1.\overline{3}}",
    r"\boxed{\frac{\pi}{2}}",
    "So it is 5√2.",
]


@pytest.mark.parametrize(("text", "expected"), MARKED + FORMS)
def test_reads(text, expected):
    value = read_number(text)
    assert value == expected
    assert type(value) is type(expected)


@pytest.mark.parametrize("text", NOTHING)
def test_no_answer(text):
    assert read_number(text) is None


def chinese(n):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if n >= size:
            high, low = divmod(n, size)
            return chinese(high) + name + ("零" if 0 < low < size // 10 else "") + (chinese(low) if low else "")
    return "零一二三四五六七八九"[n]


def test_any_number_survives_being_written_out():
    rng = random.Random(1)
    for _ in range(300):
        n = rng.randrange(10 ** rng.randint(1, 11))
        assert read_number(f"答案是{chinese(n)}。用了2步。") == n
        n *= rng.choice([1, -1])
        mark = rng.choice(["The answer is {}.", "**Answer:** {}", "#### {}", "\\boxed{{{}}}", "答：{}个"])
        assert read_number(f"3 + 4 = 7\n{mark.format(format(n, rng.choice(['', ','])))}\nAll 9 done.") == n


def test_never_raises():
    rng = random.Random(2)
    pieces = [
        *"0129.,/-^e ²½٣万点零分之负{}=\n",
        "9" * 400,
        "answer is",
        "\\boxed{",
        "one ",
        "point ",
        "million ",
    ]
    for _ in range(2000):
        assert isinstance(read_number("".join(rng.choices(pieces, k=12))), int | float | None)


@pytest.mark.parametrize("piece", ["1", "1,", " ", "\n", "(", "一", "one ", "answer to ", "\\boxed{", "²"])
def test_the_answer_is_found_after_a_long_loop(piece):
    assert read_number(piece * 30_000 + "\nThe answer is 42.") == 42
