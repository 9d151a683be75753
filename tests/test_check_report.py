import random
import string

import pytest
from loopback import Say, lenient

from thinktwice.errors import ThinkTwiceError
from thinktwice.models import connect
from thinktwice.refine import check_report
from thinktwice.text import numbers, sentences

FACTS = [
    "The market-data feed was delayed 3 times this week.",
    "The worst delay was 1.2 seconds.",
    "The cause was gateway rate limiting.",
    "Zhang San (operations) will expand the gateway by Wednesday.",
    "Li Si (development) will ship a latency alert by Friday.",
]
FOUND = "The market-data feed was delayed 3 times, at worst 1.2 seconds, due to gateway rate limiting. "
PLAN = "Zhang San will expand the gateway by Wednesday. Li Si will ship a latency alert by Friday."
GOOD = FOUND + PLAN
ZH_FACTS = [
    "本周行情数据延迟了3次。",
    "最长延迟1.2秒。",
    "原因是网关限流。",
    "张三（运维）将在周三前完成网关扩容。",
    "李四（开发）将在周五前上线延迟告警。",
]
ZH_FOUND = "本周行情数据延迟3次，最长1.2秒，原因是网关限流。"
ZH_GOOD = ZH_FOUND + "张三周三前扩容网关，李四周五前上线延迟告警。"


def check(text):
    return check_report(text, FACTS if text.isascii() else ZH_FACTS)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("", 0),
        ("This week the team worked hard on various things. We will keep an eye on the market data.", 0),
        ("本周团队做了很多工作，大家都很努力。行情数据有一些问题，我们会持续关注。", 0),
        (f"We ran our systems as usual. {FOUND}We will expand the gateway and ship a latency alert.", 4),
        (f"本周我们照常维护交易系统。{ZH_FOUND}后续将扩容网关并上线延迟告警。", 4),
        (GOOD, 9),
        (ZH_GOOD, 9),
    ],
)
def test_lesson_drafts(server, model, text, total):
    def judge(question):
        is_filler = question.startswith("Sentence") or question.startswith("句子")
        last = question.splitlines()[0 if is_filler else -2]
        vague = any(word in last for word in ("worked hard", "keep an eye", "as usual", "努力", "关注", "照常"))
        vague = vague or (total == 0 and not is_filler)
        return "Yes" if vague == is_filler else "No"

    server.judge = judge
    assert check_report(text, FACTS if text.isascii() else ZH_FACTS, model).total == total


@pytest.mark.parametrize(
    "text",
    [
        GOOD.replace("3 times", "three times").replace("1.2 seconds", "1.2 s").replace("Wednesday", "Wed"),
        GOOD.replace("1.2 seconds", "1,200 ms"),
        "Gateway rate limiting delayed our market data, and fixes are due by Friday. " + GOOD,
        FOUND + "The gateway will be expanded by Zhang San by Wednesday. "
        "A latency alert will be shipped by Li Si by Friday.",
        FOUND + "Zhang San and Li Si will expand the gateway and ship a latency alert "
        "by Wednesday and Friday, respectively.",
        FOUND + "\nZhang San:\n- expand the gateway by Wednesday\nLi Si:\n- ship a latency alert by Friday",
        FOUND + "\r\nNext steps:\r\n7) Zhang San - expand gateway - Wed\r\n8) Li Si - latency alert - Fri",
        GOOD.replace("expand the ", "expand the\n"),
        GOOD.replace("the gateway by", "the gateway so that it does not happen again, by"),
        ZH_GOOD.replace("3次", "三次").replace("1.2", "１．２").replace("周三", "星期三"),
        ZH_FOUND + "网关扩容由张三负责，周三完成。延迟告警由李四负责，周五上线。",
    ],
)
def test_faithful_rewording_is_perfect(text):
    assert check(text).problems == ()


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (GOOD.replace(" at worst 1.2 seconds,", ""), "missing_fact", FACTS[1]),
        (GOOD.replace("3 times", "several times"), "missing_fact", FACTS[0]),
        (GOOD.replace("3 times", "twice"), "invented_number", "twice"),
        (GOOD.replace("Friday", "Monday"), "contradiction", "Li Si will ship a latency alert by Monday."),
        (GOOD.replace("Li Si", "Raj Patel"), "invented_name", "Raj Patel"),
        (GOOD.replace("seconds", "minutes"), "invented_number", "1.2 minutes"),
        (GOOD.replace("Li Si", "Zhang San"), "contradiction", "Zhang San will ship a latency alert by Friday."),
        (f"{GOOD} {FACTS[1]}", "repeat", FACTS[1]),
        (f"{GOOD} [Your Name]", "leftover", "[Your Name]"),
        (GOOD.replace("Li Si", "We"), "no_owner", FACTS[4]),
        (GOOD.replace(" by Wednesday.", ", and"), "no_deadline", FACTS[3]),
        (" ".join(FACTS[::-1]), "conclusion_not_first", FACTS[-1]),
    ],
)
def test_each_problem_points_at_its_words(text, kind, words):
    result = check(text)
    assert (kind, words) in [(problem.kind, problem.words) for problem in result.problems]
    assert result.total < 9


@pytest.mark.parametrize(
    "text",
    [
        " ".join(FACTS * 3),
        GOOD + " We all worked hard on various things during a busy week." * 6,
        GOOD + " Stakeholders appreciate transparent communication during turbulent periods." * 6,
        FOUND + "Li Si will expand the gateway by Wednesday. Zhang San will ship a latency alert by Friday.",
        ZH_FOUND + "张三周五前扩容网关，李四周三前上线延迟告警。",
    ],
)
def test_gaming_does_not_pay(text):
    assert check(text).total <= 7


def test_without_a_model_meaning_is_said_to_be_unchecked():
    result = check(GOOD.replace("expand", "disable"))
    assert (result.meaning_checked, str(result)) == (False, "at most 9/9, meaning not checked")


@pytest.mark.parametrize(
    ("text", "doubted", "kinds"),
    [
        (GOOD, "nothing", set()),
        (GOOD.replace("expand", "disable"), "the gateway by Wed", {"missing_fact", "unsupported"}),
        (GOOD + " No customers were affected.", "customers", {"unsupported"}),
        ("Autumn has come. " + GOOD, "Autumn", {"conclusion_not_first", "unsupported"}),
    ],
)
def test_a_model_is_asked_of_each_fact_and_each_sentence(server, model, text, doubted, kinds):
    server.judge = lambda question: "No" if doubted in question.splitlines()[1] else lenient(question)
    result = check_report(text, FACTS, model)
    assert [line.claim for line in result.asked if line.question == "says"] == FACTS
    assert " ".join(line.claim for line in result.asked if line.question == "backed") == text
    assert result.meaning_checked and (result.total == 9) == (not kinds)
    assert {problem.kind for problem in result.problems} == kinds


def test_a_sentence_is_held_against_its_own_facts_and_only_then_against_all(server, model):
    fair = "Li Si will put out a latency alert by Friday."
    text = " ".join([*FACTS[:4], fair])
    server.judge = lenient
    assert check_report(text, FACTS, model).total == 9
    assert [question.splitlines()[0] for question in server.questions] == [f"Text: {fair}", f"Text: {FACTS[4]}"]
    server.judge = lambda question: "Yes" if FACTS[0] in question else "No"
    assert check_report(text, FACTS, connect("other", base_url=server.url)).total == 9


def test_a_sentence_that_gives_a_fact_is_not_filler(server, model):
    server.judge = lambda question: "Yes"  # even to "is this filler?"
    text = " ".join([*FACTS[:2], "This was down to rate limiting at the gateway.", *FACTS[3:]])
    assert check_report(text, FACTS, model).problems == ()


def test_an_opening_conclusion_is_not_filler(server, model):
    server.judge = lambda question: "Yes"  # even to "is this filler?"
    assert check_report("In short, the feed let us down. " + GOOD, FACTS, model).problems == ()


@pytest.mark.parametrize("asked", ["Claim: The cause", "Opening:", "Claim: Li Si will"])
def test_an_unsure_verdict_costs_a_mark_and_says_what_to_change(server, model, asked):
    server.judge = lambda q: Say("yes", odds={"yes": 0.6, "no": 0.4}) if asked in q else lenient(q)
    result = check_report(GOOD, FACTS, model)
    assert result.total < 9 and all("It is not clear" in problem.message for problem in result.problems)


@pytest.mark.parametrize(
    ("fact", "swapped", "fair"),
    [
        ("Returns fell from 90 to 64.", "Returns dropped to 90 from 64.", "Returns dropped to 64 from 90."),
        ("8 of 12 vans passed.", "12 of 8 vans passed.", "Of the 12, 8 vans passed."),
        ("We hired 3 nurses and 5 porters.", "We took on 5 nurses and 3 porters.", "We hired 5 porters and 3 nurses."),
        ("发货1200单，错发8单。", "发货8单，错发1200单。", "错发8单，发货1200单。"),
    ],
)
def test_two_numbers_that_have_changed_places_are_a_fault(fact, swapped, fair):
    assert [problem.kind for problem in check_report(swapped, [fact]).problems] == ["contradiction"]
    assert check_report(fair, [fact]).problems == ()


def test_a_number_does_not_follow_from_two_unrelated_facts():
    facts = ["We sold 90 tickets.", "The cafe served 14 lunches."]
    result = check_report("We sold 90 tickets. The cafe served 14 lunches. We gained 76 members.", facts)
    assert [problem.kind for problem in result.problems] == ["invented_number"]


def test_an_unreadable_verdict_costs_no_mark_and_checks_no_meaning(server, model):
    server.judge = lambda question: "Hard to say."
    assert str(check_report(GOOD, FACTS, model)) == "at most 9/9, meaning not checked"


def test_a_model_cannot_excuse_a_wrong_number(server, model):
    server.judge = lenient
    assert check_report(GOOD.replace("3 times", "8 times"), FACTS, model).scores["accuracy"] == 0


def test_a_title_a_greeting_and_a_figure_that_follows_are_no_inventions():
    facts = ["We spent $2,350 against a budget of $2,000.", "8 of 12 vans passed."]
    text = "# Week 12\n\nHi Sam,\n\n1. We spent $2,350, $350 over the $2,000 budget.\n2. 8 of 12 vans (67%) passed."
    assert check_report(text, facts).problems == ()


def test_an_invention_costs_more_than_an_omission():
    omitted = check(GOOD.replace(" at worst 1.2 seconds,", ""))
    invented = check(GOOD.replace("3 times", "3 times for 40 clients"))
    assert (omitted.scores["accuracy"], invented.scores["accuracy"]) == (2, 1)


def test_facts_may_be_bundled():
    facts = [
        "The feed was delayed 3 times, at worst 1.2 seconds, because of gateway rate limiting; Zhang San "
        "(operations) expands the gateway by Wednesday; Li Si (development) ships a latency alert by Friday."
    ]
    assert check_report(GOOD, facts).total == 9
    assert [p.kind for p in check_report(GOOD.replace(" by Friday", ""), facts).problems] == ["no_deadline"]


def test_with_no_action_in_the_facts_action_items_follow_the_facts_given():
    assert check_report(FOUND, FACTS[:3]).scores["action_items"] == 3
    assert check_report("The feed had 7 issues.", FACTS[:3]).scores["action_items"] == 0


def test_messages_are_in_the_language_of_the_report():
    assert "负责人" in check(ZH_GOOD.replace("张三", "")).problems[0].message
    assert "owner" in check(GOOD.replace("Zhang San", "We")).problems[0].message


@pytest.mark.parametrize(
    ("text", "facts", "advice"),
    [
        (GOOD, FACTS[0], "one string"),
        (GOOD, [], "at least one"),
        (GOOD, [" ", "..."], "at least one"),
        (GOOD, None, "must be a list"),
        (GOOD, ["A fact.", 3], "Fact 2 is int"),
        (None, FACTS, "must be text"),
        (GOOD, FACTS * 21, "The limit is 100 facts"),
    ],
)
def test_bad_arguments(text, facts, advice):
    with pytest.raises(ThinkTwiceError, match=advice):
        check_report(text, facts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It took 1.2 s. Dr. Lee left, e.g. early. Why?",
            ["It took 1.2 s.", "Dr. Lee left, e.g. early.", "Why?"],
        ),
        ("## Plan\n1. Ship it\n- Test it.\n---\n", ["Plan", "Ship it", "Test it."]),
        ("Due Mar. 3. It was 40 ms. Done.", ["Due Mar. 3.", "It was 40 ms.", "Done."]),
        ("一、延迟１．２秒。好吗？好！", ["延迟１．２秒。", "好吗？", "好！"]),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end in sentences(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Sold 1,200 of 3.5k, at -4", [("1,200", 1200), ("3.5k", 3500), ("-4", -4)]),
        ("twenty-one, two hundred and five", [("twenty-one", 21), ("two hundred and five", 205)]),
        ("P99 in Q3 on v2.3.1", []),
        ("42.", [("42", 42)]),
        ("张三一共卖了三千五百瓶，十分顺利，用时１２秒", [("三千五百", 3500), ("１２", 12)]),
    ],
)
def test_numbers(text, expected):
    assert [(text[slice(*number.span)], number.value) for number in numbers(text)] == expected


@pytest.mark.parametrize("facts", [FACTS, ZH_FACTS])
def test_any_choice_of_the_facts_is_a_perfect_report_of_itself_if_the_main_point_leads(facts):
    rng = random.Random(1)
    for _ in range(40):
        chosen = rng.sample(facts, rng.randint(1, len(facts)))
        chosen.sort(key=lambda fact: fact in facts[3:])  # an action is the main point only if there is nothing else
        rest = rng.sample(chosen[1:], len(chosen) - 1)
        assert check_report("\n".join([chosen[0], *rest]), chosen).problems == ()


def test_any_text_gets_a_consistent_result():
    rng = random.Random(2)
    scraps = [
        *GOOD.split(),
        *ZH_GOOD,
        *FACTS,
        *ZH_FACTS,
        *string.punctuation,
        *"\n\n\r\t\0İſK²٣🙂。十万点月日１",
    ]
    scraps += ["not", "twice", "May 5", "by 3/4", "## ", "1. ", "hundred", "Owner:", "ſix", "respectively"]

    def jumble(most):
        return rng.choice(["", " "]).join(rng.choices(scraps, k=rng.randint(0, most)))

    for _ in range(400):
        text = jumble(30)
        result = check_report(text, rng.choice([FACTS, ZH_FACTS, [jumble(8), "Sales rose.", jumble(8)]]))
        for criterion, score in result.scores.items():
            assert 0 <= score <= 3
            assert score < 3 or all(problem.criterion != criterion for problem in result.problems), text
        assert (result.total < 9) == bool(result.problems), text
        for problem in result.problems:
            assert problem.words == (text[slice(*problem.span)] if problem.span else problem.fact)
            assert problem.words


@pytest.mark.parametrize(
    "text",
    [
        "[Returns](https://example.org/a_(7)) fell to 8.[^2]\nAna will call by Friday. <https://example.org/9>",
        "[Returns][b] fell to ~~9~~ 8. ![Chart 4](c5.png)\nAna will call by Friday.\n\n[b]: https://example.org/3",
        "| # | Item |\n|---|---|\n| 1 | Returns fell to 8 |\n| 2 | Ana will call by Friday |",
    ],
)
def test_markup_claims_nothing_and_hides_no_false_number(text):
    facts = ["Returns fell to [8](https://example.org/5).", "Ana will call by Friday."]
    assert check_report(text, facts).problems == ()
    wrong = text.replace(" 8", " 6")
    assert [wrong[slice(*p.span)] for p in check_report(wrong, facts).problems if p.span] == ["6"]


def test_an_action_under_a_heading_has_its_owner():
    check = check_report(
        "The garage will be called by Friday.", ["Vans: Not done: Ana will call the garage by Friday."]
    )
    assert "no_owner" in [problem.kind for problem in check.problems]


@pytest.mark.parametrize(
    ("report", "facts", "invented"),
    [
        ("The mean fare was $10.", ["The mean fare was 10."], ["$10"]),
        ("平均车费是10元。", ["平均车费是10。"], ["10元"]),
        ("Ana rode 20 miles.", ["Ana's distance in km was 20."], ["20 miles"]),
        ("Ana rode 20 kilometres.", ["Ana's distance in km was 20."], []),
        ("The repair took 3 days.", ["The repair took 3 working days."], []),
        ("The wait was 1200 ms.", ["The wait was 1.2 s."], []),
        ("The feed failed 3 times.", ["The feed had 3 failures."], []),
    ],
)
def test_a_unit_that_the_facts_do_not_name_is_invented(report, facts, invented):
    problems = check_report(report, facts).problems
    assert [problem.words for problem in problems if problem.kind == "invented_number"] == invented
