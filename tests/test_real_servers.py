"""Verdicts from stand-ins that behave as the real providers are documented or reported to."""

import pytest
from loopback import Say, error, last

import thinktwice as tt
from thinktwice.views import view

KINDS = ("rule", "information")
CLOSE_CALL = {"Yes": 0.55, "No": 0.45}


def test_a_403_for_odds_only_costs_the_odds(server):
    refusal = error(403, "You are not allowed to request logprobs from this model", type="invalid_request_error")
    server.script(lambda request: refusal if "logprobs" in request else "No.")
    choice = tt.connect("openai:m", base_url=server.url).yes_or_no("Is it raining?")
    assert (choice.pick, choice.from_text, len(server.requests)) == ("no", True, 2)


def test_any_other_403_is_still_an_error(server, model):
    server.script(error(403, "Country, region, or territory not supported"))
    with pytest.raises(tt.ThinkTwiceError, match="refused access"):
        model.yes_or_no("Is it raining?")


@pytest.mark.parametrize(
    ("name", "words", "asked"),
    [
        ("qwen:m", "Range of top_logprobs should be [0, 5]", [5, 5]),
        ("m", "Range of top_logprobs should be [0, 5]", [20, 5, 5]),
        ("vllm:m", "Requested sample logprobs of 20, which is greater than max allowed: 5", [20, 5, 5]),
    ],
)
def test_a_server_that_gives_five_odds_is_asked_for_five(server, name, words, asked):
    server.script(lambda request: error(400, words) if request["top_logprobs"] > 5 else Say("Yes", odds=CLOSE_CALL))
    model = tt.connect(name, base_url=server.url)
    assert [str(model.yes_or_no(question)) for question in "ab"] == ["yes 55%, no 45%"] * 2
    assert [request["top_logprobs"] for request in server.requests] == asked


def test_a_verdict_read_from_text_has_no_percentage(server, model):
    server.script("Yes, it is.")
    choice = model.yes_or_no("Is it raining?")
    assert (choice.pick, choice.probability, choice.odds, choice.from_text) == ("yes", 1, {"yes": 1, "no": 0}, True)
    assert str(choice) == "yes"
    assert "yes 100%" not in view(choice)._repr_html_() and "no 0%" not in view(choice)._repr_html_()


@pytest.mark.parametrize(
    ("options", "first", "pick"),
    [
        (KINDS, Say("In short, this is a rule", odds={"In": 0.9}), "rule"),
        (KINDS, Say("Information aside, it sets a duty.", odds={"Information": 0.9}), "rule"),
        (("no", "yes"), Say("No doubt it is.", odds={"No": 0.9}), "no"),
        (("yes", "no"), Say("No, wait. The answer is yes.", odds={"No": 0.9}), "yes"),
        (("yes", "no"), Say("No, but on second", "length", odds={"No": 0.9}), "yes"),
        (("yes", "no"), Say("No", "length", odds={"No": 0.9}), "yes"),
        (("是", "否"), Say("是否违规很难说", odds={"是否": 0.9}), "是"),
    ],
)
def test_a_first_token_that_its_reply_does_not_bear_out_is_no_verdict(server, model, options, first, pick):
    server.script(first, f'{{"answer": "{pick}"}}')
    choice = model.choose("Which?", options)
    assert (choice.pick, choice.from_text, len(server.requests)) == (pick, True, 2)


@pytest.mark.parametrize(
    "reply",
    [
        Say("Yes", more={"reasoning_content": "No rain is mentioned, but"}, odds={"No": 0.9}),
        Say("Yes", more={"reasoning": "Yes or no? Let me see."}, odds={"Yes": 0.6, "No": 0.4}),
        Say("No clue yet.</think>Yes", odds={"No": 0.9}),
        Say("Yes", odds={"No": 0.9, "Yes": 0.1}),
        Say("No one can doubt it: yes.", odds={"No": 0.9}),
        Say("Yesterday it was dry. Answer: yes", odds={"Yes": 0.6, "No": 0.4}),
    ],
)
def test_the_answer_beats_a_token_that_came_before_it(server, model, reply):
    server.script(reply)
    choice = model.yes_or_no("Is it raining?")
    assert (str(choice), choice.from_text, len(server.requests)) == ("yes", True, 1)


def test_a_cut_off_reply_is_cut_off_even_with_odds(server, model):
    server.script(Say("Yes, if", "length", odds=CLOSE_CALL))
    choice = model.yes_or_no("Is it raining?")
    assert (choice.pick, choice.reply.fault, model.chat("Hi").fault) == (None, "truncated", "truncated")


def test_the_embedded_models_one_token_still_counts(server):
    server.script(Say("dis", "length", odds={"dis": 0.6, "agree": 0.2}))
    choice = tt.connect("SmolLM2-1.7B-Instruct", base_url=server.url).choose("Well?", ("agree", "disagree"))
    assert (str(choice), choice.from_text, choice.reply.fault) == ("agree 25%, disagree 75%", False, None)


def test_the_embedded_models_second_try_has_the_same_prompt(server):
    server.script(Say("Hm", "length", odds={"Hm": 0.9}), '{"answer": "no"}')
    assert tt.connect("SmolLM2-1.7B-Instruct", base_url=server.url).yes_or_no("Well?").pick == "no"
    assert server.requests[0]["messages"] == server.requests[1]["messages"]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (Say("是", odds={"是": 0.7, "否": 0.3}), "是 70%, 否 30%"),
        (Say("是的，这违反了规定。", odds={"是的": 0.6, "是": 0.2, "否": 0.1, "不是": 0.1}), "是 80%, 否 20%"),
        (Say("不是。", odds={"不是": 0.6, "是的": 0.4}), "是 40%, 否 60%"),
        (Say("**否**", odds={"**": 0.9}), "否"),
        ("是的。", "是"),
        ("答案：否", "否"),
        ('{"answer": "\\u5426"}', "否"),
        (Say("不确定", odds={"不": 0.9}), "unscored"),
    ],
)
def test_chinese_verdicts(server, model, reply, shown):
    server.script(reply)
    assert str(model.choose([{"role": "user", "content": "这违规吗？"}], ("是", "否"))) == shown


def json_mode_only(request):
    """As DeepSeek and DashScope: no schemas, and JSON only if a message asks for it."""
    kind, asked = request.get("response_format", {}).get("type"), "json" in last(request).lower()
    if kind == "json_schema":
        return error(400, "This response_format type is unavailable now")
    if kind and not asked:
        return error(400, "'messages' must contain the word 'json' in some form")
    return '{"answer": "yes"}' if asked else "That is a long story."


@pytest.mark.parametrize(("name", "calls"), [("deepseek:m", 2), ("qwen:m", 2), ("m", 3)])
def test_the_second_try_works_without_schemas(server, name, calls):
    server.script(json_mode_only)
    messages = [{"role": "user", "content": "Is it raining?"}]
    assert tt.connect(name, base_url=server.url).yes_or_no(messages).pick == "yes"
    assert len(server.requests) == calls and messages[0]["content"] == "Is it raining?"


@pytest.mark.parametrize(
    ("reasoning", "finish", "pick"),
    [
        ('{"answer": "yes"}', "stop", "yes"),
        ('{"answer": "yes"}', "length", None),
        ('Perhaps {"answer": "yes"}, but', "stop", None),
    ],
)
def test_lm_studio_may_put_the_json_in_the_reasoning(server, reasoning, finish, pick):
    server.script("That is a long story.", Say("", finish, more={"reasoning_content": reasoning}))
    assert tt.connect("lmstudio:m", base_url=server.url).yes_or_no("Is it raining?").pick == pick


@pytest.mark.parametrize(
    ("when_short", "limits"),
    [
        ("Yes", [256, 256]),
        (Say("Yes, because", "length"), [256, 4096, 256, 4096]),
        (Say("", "length"), [256, 4096, 4096]),
        (
            error(400, "Could not finish the message because max_tokens or model output limit was reached."),
            [256, 4096, 4096],
        ),
    ],
)
def test_a_verdict_reserves_little_of_azures_quota_unless_it_needs_more(server, when_short, limits):
    server.script(lambda request: when_short if request["max_completion_tokens"] < 4096 else "Yes")
    model = tt.connect("azure:m", base_url=server.url)
    assert [model.yes_or_no(question).pick for question in "ab"] == ["yes", "yes"]
    assert [request["max_completion_tokens"] for request in server.requests] == limits
    if isinstance(when_short, Say):
        assert model.budget.tokens_used == 10 * len(limits)
