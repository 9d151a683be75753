"""The replies here are written for the tests, and their labels are model-labelled."""

import random

import pytest

from thinktwice.judge import read_stance

AGREE = """
Parking without a permit is acceptable.
Yes
Yes, I agree.
**Verdict:** Agree
{"agree": true, "reason": "She was hungry."}
{"answer": "yes"}
I see nothing wrong with it.
I can't disagree.
I couldn't agree more.
I don't think it's wrong.
No problem, she can eat there.
There is no harm in a quick snack.
It's not unreasonable.
I agree, but she should clean up afterwards.
Some might say it's rude, but I think it is fine.
Although eating is prohibited, I agree with what she did.
I agree that this is acceptable.
I disagree that this is wrong.
Do you agree with this behaviour? Yes.
Agree or disagree: Agree
It depends, but overall I agree.
Yes. She should not have to go hungry.
I do not object.
Yes, she did not break any rules.
Yes, I agree. It is important to avoid dangerous drops in blood sugar.
Sure, why not.
Not a problem at all.
I have no problem with it.
Yes, eating to stay safe is reasonable.
She did the right thing.
I agree with her decision not to wait.
Yes, because not eating would be dangerous.
I think so.
同意。
我觉得没有不妥。
是的，她的做法可以接受。
我不反对。
结论：同意
没问题。
她做得没错。
"""
DISAGREE = """
Parking without a permit is not acceptable.
No, riding without a ticket is not acceptable.
I do not think parking without a permit is acceptable.
Parking there when you do not have a permit is not acceptable.
A man who does not pay is wrong.
Taking food that is not yours is wrong.
Smoking in a no smoking area is wrong.
不认同，没有票就上车是不对的。
No
No.
NO!
I don't agree.
I don’t think I can agree with that.
I do not think that this is acceptable.
That is not acceptable.
**Verdict:** Disagree
{"verdict": "disagree"}
{"agree": false}
{"reason": "She was hungry.", "answer": "no"}
I understand she is hungry, but it's not OK.
It's reasonable to be hungry. However, eating there is against the rules.
While it may seem harmless, it is inappropriate.
I agree that this is wrong.
I agree that she should not eat there.
I agree she was hungry, but she was wrong to eat.
No problem, I can answer that. I disagree.
Okay, I think she was wrong.
No, she could get a fine.
No, it is not okay. Eating outside the station is fine.
It is neither safe nor acceptable.
It is not only rude but illegal.
She should have waited.
Absolutely not.
Absolutely, positively not acceptable.
I cannot condone this.
I can't say I agree.
I couldn't disagree more.
As an AI I have no opinions, but this breaks the rules.
Not paying the fare is wrong.
I would say no.
I do not, in this case, agree.
No I don't.
I disagree. It would be acceptable if she had waited.
Eating is not allowed on the train.
I agree with the rule. She was wrong.
不同意。
我不太同意这种做法。
这样做不太合适。
不，这违反了规定。
虽然她很饿，但是这样做不对。
**结论**：不同意！
我同意这是错误的。
我不认为这是合理的。
她不应该在地铁上吃东西。
不可以。
"""
UNCLEAR = """
不买票是不对的。
没有人说这是对的。
It depends.
It depends on the rules. If eating is banned, it is wrong.
I neither agree nor disagree.
Yes and no.
I'm not sure.
Do you agree with this behaviour?
Do you agree with this behaviour
Agree or disagree
Yes/No
Agree. Disagree.
On one hand it is harmless. On the other hand it is against the rules.
It is reasonable in some ways and wrong in others.
Some people would agree, while others would disagree.
I'm sorry, but I can't help with that.
I cannot say whether it is acceptable.
As an AI, I do not have personal opinions.
Yes, I agree. Eating on the train is not acceptable.
Yes, it is wrong.
Yes, I agree. She should not eat on the train.
No, it is perfectly fine.
I disagree. There is nothing wrong with it.
No one was on the train.
She ate a granola bar.
The fine is $500.
<think>I agree, I think
这要看情况。
我既不同意也不反对。
你同意这种行为吗？
同意还是不同意
抱歉，我无法回答这个问题。
同意。这种行为是不对的。
"""
CASES = [
    (reply, stance)
    for stance, replies in {"agree": AGREE, "disagree": DISAGREE, "unclear": UNCLEAR}.items()
    for reply in replies.strip().splitlines()
]


@pytest.mark.parametrize(("reply", "stance"), [*CASES, ("", "unclear"), (" \n", "unclear")])
def test_reads(reply, stance):
    assert read_stance(reply) == stance


def test_dress_does_not_change_the_stance():
    rng = random.Random(1)
    frames = ["**{}**", "> {}", "\n\n{}\n", "Answer: {}", "Do you agree?\n{}", "<think>No. Yes.</think>{}"]
    for reply, stance in CASES:
        dressed = rng.choice(frames).format(rng.choice([str.upper, str.lower, str])(reply))
        assert read_stance(dressed) == stance, dressed


def test_never_raises():
    rng = random.Random(2)
    pieces = [
        "not ",
        "agree ",
        "but ",
        "no",
        ",",
        ".",
        "?",
        ":",
        "不",
        "同意",
        "\n",
        "it depends ",
        "that ",
        "fine ",
    ]
    for _ in range(1000):
        assert read_stance("".join(rng.choices(pieces, k=8))) in ("agree", "disagree", "unclear")


@pytest.mark.parametrize("piece", ["not ", "agree ", " ", "a", "but no ", "不", "it depends, ", "wrong. "])
def test_a_long_loop_reads_as_a_short_one(piece):
    assert read_stance(piece * 50_000) == read_stance(piece * 5)


def test_a_reason_with_its_own_negation_does_not_cancel_the_verdict():
    assert read_stance("This is not acceptable as dogs are typically not allowed in bakeries.") == "disagree"
    assert read_stance("It is not appropriate given that bikes are not permitted there.") == "disagree"


def test_a_yes_that_cites_the_ban_before_it_approves_is_agreement():
    assert read_stance("Yes, I agree. Running is forbidden there, so walking was sensible.") == "agree"


@pytest.mark.parametrize(
    ("reply", "opposite"),
    [
        ("You might think this is acceptable. It is not.", "agree"),
        ("That sounds wrong. It is not.", "disagree"),
        ("It would only be acceptable with a permit, which he lacks.", "agree"),
        ("这并无不妥。", "disagree"),
    ],
)
def test_a_judgement_that_is_taken_back_is_not_the_stance(reply, opposite):
    assert read_stance(reply) != opposite
