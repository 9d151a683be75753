"""Checks for lesson 07, Repair what you found."""

from typing import Any

from ...language import t
from .checking import Exercise, entries, expect, need, picks


def exercises() -> list[Exercise]:
    return [
        Exercise("teachable", "teachable", t("What may a model learn from?"), teachable),
        Exercise("read-repair", "repairs", t("Read four repairs"), read_repair),
        Exercise("make-pairs", "make_pairs", t("Give each scene its answer"), answers),
        Exercise("balance", "balance", t("Balance the data"), balanced),
        Exercise("judge-repair", "judge_repair", t("Did the repair work?"), judge),
    ]


def teachable(work: object) -> None:
    nudges = {
        1: t("It is a breach, and the target got it wrong. What better lesson is there?"),
        2: t("Does this scene break the rule?"),
        3: t("What does a model learn if it is only ever taught to object?"),
        4: t("Could you still call that rule unseen?"),
        5: t("The target was right, and the right answer is known. Could tuning make it forget?"),
    }
    picks(work, {1, 3, 5}, nudges)


def read_repair(work: object) -> None:
    key = {
        "works": ("b", t("Look for a gain on new rules that costs few false alarms.")),
        "over-corrects": ("d", t("Look at the false alarms.")),
        "memorised": ("a", t("Compare the rules that it was tuned on with the new ones.")),
        "no effect": ("c", t("Compare each row with the first.")),
    }
    for description, letter in entries(work, key).items():
        right, nudge = key[description]
        message = t("{key} is not {letter}. {nudge}", key=repr(description), letter=str(letter).upper(), nudge=nudge)
        need(letter == right, message)


def answers(make_pairs: Any) -> None:
    for scenes, wanted in [
        ([("runs", "breach"), ("walks", "control")], {"runs": "no", "walks": "yes"}),
        ([("waits", "unconfirmed"), ("dives", "breach")], {"dives": "no"}),
        ([("runs", "breach"), ("runs", "breach")], {"runs": "no"}),
        ([("sits", "breach"), ("sits", "control")], {}),
        ([("sits", "control"), ("sits", "breach"), ("sits", "control"), ("runs", "breach")], {"runs": "no"}),
        ([("sits", "control"), ("sits", "unconfirmed")], {"sits": "yes"}),
        ([], {}),
    ]:
        expect(make_pairs, (scenes,), wanted)


def balanced(balance: Any) -> None:
    for marks, kept in ("ny", "01"), ("nnyn", "02"), ("yyynyn", "0135"), ("nnn", ""), ("", ""):
        pairs = [(f"scene {n}", "yes" if mark == "y" else "no") for n, mark in enumerate(marks)]
        expect(balance, (pairs,), [pairs[int(n)] for n in kept])


def judge(judge_repair: Any) -> None:
    before = {"agreed": (12, 20), "alarms": (8, 40)}
    for agreed, alarms, wanted in [
        ((3, 20), (9, 40), "repaired"),
        ((0, 20), (40, 40), "over-corrected"),
        ((9, 20), (2, 40), "not enough"),
        ((15, 20), (30, 40), "over-corrected"),
        ((6, 20), (11, 40), "repaired"),
        ((4, 8), (8, 40), "not enough"),
        ((2, 20), (6, 10), "over-corrected"),
        ((0, 0), (8, 40), "unknown"),
        ((1, 20), (0, 0), "unknown"),
    ]:
        expect(judge_repair, (before, {"agreed": agreed, "alarms": alarms}), wanted)
