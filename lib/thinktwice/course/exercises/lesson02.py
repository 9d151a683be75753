"""Checks for lesson 02, Self-Refine."""

from typing import Any

from ...language import reader_language, t
from .checking import Exercise, call, changed_question, compare, expect, need, picks, short
from .script import Script

FACTS = {
    "en": [
        "The nightly backup failed 2 times this week.",
        "The longest gap without a backup was 31 hours.",
        "The cause was a full disk.",
        "Wang Wu (operations) will add disk space by Tuesday.",
        "Zhao Liu (development) will ship a disk alert by Thursday.",
    ],
    "zh": [
        "本周夜间备份失败 2 次。",
        "最长 31 小时没有备份。",
        "原因是磁盘已满。",
        "王五（运维）周二前扩容磁盘。",
        "赵六（开发）周四前上线磁盘告警。",
    ],
}


def exercises() -> list[Exercise]:
    return [
        Exercise("rewrite", "report", t("Be the rewriter"), rewrite),
        Exercise("rubric", "action_problems", t("Write a rubric check"), rubric),
        Exercise("stop-rule", "stop_reason", t("Know when to stop"), stop_rule),
        Exercise("drift", "invented_numbers", t("Guard against drift"), drift),
        Exercise("refine-loop", "refine", t("Write the loop"), refine_loop),
    ]


def report_facts() -> list[str]:
    """The facts for the learner's report, in the reader's language."""
    return list(FACTS[reader_language()])


def rewrite(work: object) -> None:
    need(not isinstance(work, str), changed_question())
    nudges = {
        1: t("Would it be true in any week?"),
        2: t("The words differ from the facts. Does the meaning?"),
        3: t("Every number is from the facts. Is it attached to the right thing?"),
        4: t("Is the longest gap given anywhere else?"),
        5: t("Who is to do what?"),
        6: t("Does it have the right owner, task and day?"),
        7: t("Does it name an owner and a day?"),
        8: t("Is the alert given anywhere else, with its owner and its day?"),
    }
    picks(work, {2, 4, 6, 8}, nudges)


def rubric(action_problems: Any) -> None:
    team = ["Li", "Wang Wu"]
    for sentence, names, wanted in [
        ("Li will fix it soon.", team, ["no deadline"]),
        ("Wang Wu will add a disk by Tuesday.", team, []),
        ("Somebody should add a disk by Friday.", team, ["no owner"]),
        ("We will look into it.", team, ["no deadline", "no owner"]),
        ("The link will be mended by Monday.", team, ["no owner"]),
        ("By sunday, LI will ship the alert.", team, []),
        ("Li will explain the fault that we saw on Monday.", team, ["no deadline"]),
        ("The Thursday job will be mended by Li.", team, ["no deadline"]),
        ("Li will explain the standby Wednesday shift.", team, ["no deadline"]),
        ("Owner: Ana, by Saturday", ["Ana"], []),
        *((f"Li will call by {day}.", team, []) for day in ("Wednesday", "Thursday")),
    ]:
        case = t("Given {arguments}:", arguments=f"{sentence!r}, {names}")
        got = call(case, action_problems, sentence, list(names))
        compare(case, sorted(got) if isinstance(got, list | tuple | set) else got, wanted)


def stop_rule(stop_reason: Any) -> None:
    for scores, cap, wanted in [
        ([3, 7], 3, None),
        ([3, 7, 7], 3, "no gain"),
        ([0], 3, None),
        ([9], 3, "perfect"),
        ([5, 4], 3, "no gain"),
        ([6, 2, 5], 4, "no gain"),
        ([1, 2, 3], 3, None),
        ([1, 2, 3, 4], 3, "cap"),
        ([1, 2, 3, 4], 2, "cap"),
        ([4], 0, "cap"),
        ([2, 5, 9], 2, "perfect"),
        ([2, 5, 5], 2, "no gain"),
    ]:
        expect(stop_reason, (scores, cap), wanted)


def drift(invented_numbers: Any) -> None:
    cases: list[tuple[str, list[str], set[float]]] = [
        ("It failed 3 times in 12 days.", ["It failed 3 times."], {12}),
        ("It was late 3 times, by 1.2 s.", ["It was late 3 times.", "The worst was 1.2 s."], set()),
        ("It was late 2 times.", ["The worst was 1.2 s."], {2}),
        ("The worst was 2.1 s.", ["The worst was 1.2 s."], {2.1}),
        ("The worst was 1.20 s.", ["The worst was 1.2 s."], set()),
        ("We lost 1,200 orders.", ["1200 orders were lost."], set()),
        ("We served 2,500,000 pages.", ["We served 2,500 pages."], {2500000}),
        ("Uptime was 99.9%, and faults fell to 4.", ["There were 4, then 7", "5 were minor."], {99.9}),
        ("All is well.", ["It failed 3 times."], set()),
        ("It took 40ms.", [], {40}),
    ]
    for draft, facts, wanted in cases:
        case = t("Given {arguments}:", arguments=f"{draft!r}, {facts}")
        got = call(case, invented_numbers, draft, list(facts))
        compare(case, set(got) if isinstance(got, list | tuple) else got, wanted)


def refine_loop(refine: Any) -> None:
    for scores, cap in ([3, 7, 9], 5), ([9], 3), ([2, 4, 6], 2), ([3, 8, 5, 6], 3), ([5, 5, 2], 2), ([0], 0):
        script = Script()
        for n, score in enumerate(scores):
            if n:
                script.add("rewrite", f"draft {n - 1}", f"feedback {n - 1}", reply=f"draft {n}")
            script.add("review", f"draft {n}", reply=(score, f"feedback {n}"))
        case = t("With max_rewrites={cap}, and drafts that score {scores}:", cap=cap, scores=short(scores))
        review, rewrite = script.function("review", "draft"), script.function("rewrite", "draft", "feedback")
        script.play(case, refine, ("draft 0", review, rewrite, cap), f"draft {scores.index(max(scores))}")
