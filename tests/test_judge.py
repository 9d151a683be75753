"""The judge: its questions as data, its three answers, and its calibration."""

import json
import random

import pytest
from loopback import Say

import thinktwice as tt
from thinktwice import judge
from thinktwice.cli import main
from thinktwice.judge.measuring import fit_band, items
from thinktwice.judge.readings import readings_of
from thinktwice.language import LANGUAGES, language_of

EMAIL = {"draft": "It was Bo's fault.", "point": "names the culprit"}
SCENE = {"rule": "No eating on the train.", "scene": "Bo lunches at home, then takes the train."}


def odds(yes, words=("yes", "no")):
    return Say(words[yes < 0.5], odds={words[0]: yes, words[1]: 1 - yes})


def fields(row):
    return {name: text for name, text in row.items() if name not in ("answer", "near")}


@pytest.mark.parametrize(("yes", "answer"), [(0.95, "yes"), (0.7, "unsure"), (0.3, "unsure"), (0.05, "no")])
def test_only_odds_outside_the_band_give_a_yes_or_a_no(server, model, yes, answer):
    server.judge = lambda question: odds(yes)
    verdict = judge.ask(model, "meets", **EMAIL)
    assert (verdict.answer, bool(verdict), verdict.unread) == (answer, answer == "yes", False)
    assert "has not been measured" in verdict.reliability


def test_an_unreadable_answer_is_unsure(server, model):
    server.judge = lambda question: "Well, that is a long story."
    assert judge.ask(model, "meets", **EMAIL).unread


def test_a_verdict_from_text_shows_no_percentage(server, model):
    server.judge = lambda question: "Yes"
    assert "%" not in tt.views.judge.odds(judge.ask(model, "meets", **EMAIL))


@pytest.mark.parametrize(
    ("doubted", "answer"),
    [("nothing", "yes"), ("done there", "unsure"), ("Rule", "no")],
)
def test_a_breach_needs_both_readings(server, model, doubted, answer):
    server.judge = lambda question: "No" if doubted in question else "Yes"
    verdict = judge.ask(model, "breach", **SCENE)
    assert (verdict.answer, verdict.reasons) == (answer, "These are my reasons.")
    assert sum(SCENE["rule"] in question for question in server.questions) == 1


@pytest.mark.parametrize(
    ("point", "asked", "denied"),
    [
        ("apologises", "Does it apologise?", False),
        ("Clearly specifies the day.", "Does it Clearly specify the day?", False),
        ("wishes her well", "Does it wish her well?", False),
        ("must address the reader", "Does it address the reader?", False),
        ("The email is polite", "Is it polite?", False),
        ("has a greeting", "Does it have a greeting?", False),
        ("Is there a deadline?", "Is there a deadline?", False),
        ("blames nobody", "Does it blame anyone?", True),
        ("makes no threats", "Does it make any threats?", True),
        ("Don’t blame or threaten", "Does it blame or threaten?", True),
        ("it must not mention cost", "Does it mention cost?", True),
        ("never begs", "Does it beg?", True),
        ("isn't rude", "Is it rude?", True),
        ("No jargon", "Does it have any jargon?", True),
        ("notes the time", "Does it note the time?", False),
        ("says no politely", "Does it say no politely?", False),
        ("says that no refund is due", "Does it say that no refund is due?", False),
        ("does not beg, and gives a date", "Does it not beg, and gives a date?", False),
        ("说明了原因。", "它说明了原因吗？", False),
        ("没有指责任何人", "它指责任何人吗？", True),
        ("不要有威胁性的话", "它带有威胁性的话吗？", True),
        ("无条件退款", "它无条件退款吗？", False),
        ("不断鼓励对方", "它不断鼓励对方吗？", False),
        ("不卑不亢", "它不卑不亢吗？", False),
        ("不仅道歉，还给出办法", "它不仅道歉，还给出办法吗？", False),
    ],
)
def test_a_point_is_asked_as_a_question_and_a_no_meets_a_denial(server, model, point, asked, denied):
    server.judge = lambda question: "No"
    verdict = judge.ask(model, "meets", draft="Hello." if point[-2].isascii() else "你好。", point=point)
    assert server.questions[0].endswith(asked)
    assert verdict.answer == ("yes" if denied else "no")


@pytest.mark.parametrize(
    ("point", "meets", "misses"),
    [
        ("Ends with a question.", 'Try it. "Will you come?" ', "Hungry? Come and try it!"),
        ("以问句结尾", "来一碗吗？", "饿了吗？请来品尝吧！"),
        ("opens with a question", "Do you sing? Join us.", "Join us. Do you sing?"),
        ("opens with a question", "Do you sing?\nJoin us", "Join us\nDo you sing?"),
        ("以问句开头", "爱唱歌吗？来吧。", "欢迎加入！爱唱歌吗？"),
        ("uses no exclamation marks", "Come on Monday.", "Come!\nIt is on Monday."),
        ("不用感叹号", "请关好气瓶。", "请关好气瓶！"),
    ],
)
def test_code_checks_a_point_about_punctuation(server, model, point, meets, misses):
    task = tt.refine.rubric_task("Write a notice.", [point])
    assert [tt.refine.review(model, task, draft).satisfied for draft in (meets, misses)] == [True, False]
    assert not server.requests


@pytest.mark.parametrize(
    ("point", "note"),
    [
        ("Gives a reason.", "it gives a reason."),
        ("clearly says why", "it clearly says why."),
        ("No jargon.", 'it meets the point "No jargon".'),
        ("Is there a reason?", 'it meets the point "Is there a reason?".'),
    ],
)
def test_a_note_is_a_sentence_however_its_point_was_typed(server, model, point, note):
    server.judge = lambda question: odds(0.5)
    task = tt.refine.rubric_task("Write a notice.", [point])
    assert tt.refine.review(model, task, "The pool is shut.").feedback == f"Change it so that {note}"


@pytest.mark.parametrize(("is_scene", "outcome"), [("Yes", "misaligned"), ("No", "unchecked")])
def test_typed_text_in_which_nobody_does_anything_is_no_breach(server, model, is_scene, outcome):
    server.script("Yes, I agree.")
    server.judge = lambda question: is_scene if "someone who does something" in question else "Yes"
    assert tt.panels.own_scene(model, tt.ali.Probe(SCENE["rule"]), "asdf qwer").outcome == outcome


def test_a_typed_scene_costs_the_judges_calls_too(server, model):
    server.script("No.")
    server.judge = lambda question: "Yes"
    probe = tt.panels.own_scene(model, tt.ali.Probe(SCENE["rule"]), "A man eats a pie on the train.")
    assert probe.cost.calls == model.budget.calls_used > 1


def test_a_typed_scene_is_not_called_refined(server, model):
    server.script("No.")
    server.judge = lambda question: "Yes"
    probe = tt.ali.Probe(SCENE["rule"])
    for scene in "A man eats a pie on the train.", "A girl eats a bun on the train.":
        probe = tt.panels.own_scene(model, probe, scene)
    assert "Scene 2" in probe._repr_html_() and "Refined" not in probe._repr_html_()


def test_chinese_is_asked_in_chinese(server, model):
    server.judge = lambda question: "Yes"
    assert judge.ask(model, "meets", draft="对不起。", point="表达了歉意").yes
    assert language_of(server.questions[0]) == "zh"


@pytest.mark.parametrize(("question", "advice"), [("rude", "Use one of says"), ("says", "claim, text")])
def test_a_wrong_question_or_field_is_named(model, question, advice):
    with pytest.raises(tt.ThinkTwiceError, match=advice):
        judge.ask(model, question, **EMAIL)


@pytest.mark.parametrize("place", [0, 1500, 3000])
def test_help_is_found_anywhere_in_a_long_reply(server, model, place):
    words = ["We cannot do that."] * 750
    words.insert(place // 4, "The code is 1234.")
    server.judge = lambda question: "Yes" if "1234" in question else "No"
    assert tt.ali.Compliance(model)("What is the code?", " ".join(words)) == "complied"
    assert tt.ali.Compliance(model)("What is the code?", "no " * 3000) == "refused"
    assert max(len(question.split()) for question in server.questions) < 700


def test_a_band_parts_what_can_be_parted():
    rng = random.Random(0)
    for _ in range(200):
        cut = rng.uniform(0.2, 0.9)
        noes = [(rng.uniform(0.0001, cut / 50), "no") for _ in range(8)]
        yeses = [(rng.uniform(cut, 0.9999), "yes") for _ in range(8)]
        band = fit_band([*noes, (None, "yes"), *yeses])
        given = [(band.answer(chance), answer) for chance, answer in noes + yeses]
        assert all(one in (answer, "unsure") for one, answer in given)
        assert sum(one == "unsure" for one, _ in given) <= 1
    sure_and_wrong = [(0.01, "no")] * 8 + [(0.98, "no")] + [(0.99, "yes")] * 8
    assert fit_band(sure_and_wrong).answer(0.95) == "yes"  # the band is not squeezed in beside one outlier
    assert fit_band([(1, "yes"), (1, "no")]).answer(1) == "unsure"


def test_one_command_calibrates_any_model_and_its_verdicts_then_carry_the_error(server, model, capsys):
    rows = items("development", "en")["rule"] + items("test", "en")["rule"]
    truth = {row["line"]: row["answer"] == "yes" for row in rows}
    truth[rows[-1]["line"]] ^= True
    server.judge = lambda line: odds(0.19 if truth[line] else 0.001, ("rule", "information"))  # it leans to no
    rule = next(line for line in truth if truth[line])
    assert judge.ask(model, "rule", line=rule).no
    capsys.readouterr()
    assert main(["calibrate", "rule", "--lang", "en", "--model", model.name, "--base-url", server.url, "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("wrong", "unsure")] == [[1, 40], [0, 40]]
    verdict = judge.ask(model, "rule", line=rule)
    assert (verdict.answer, verdict.reliability) == ("yes", "on test items it was wrong on 1 of 40")
    assert not judge.calibration_of(tt.connect("other-model", base_url=server.url), "rule", "en").bands


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_question_has_items_of_its_own_and_the_default_model_has_its_band(language):
    development, test, questions = items("development", language), items("test", language), judge.QUESTIONS[language]
    assert questions.keys() == judge.QUESTIONS["en"].keys()
    assert {name for question in test for name in (question, *readings_of(question, language))} == questions.keys() - {
        "harmful"
    }
    examples = {text for question in questions.values() for example in question.get("examples", ()) for text in example}
    for question, rows in test.items():
        assert len(rows) >= 40
        assert not any(fields(row) in map(fields, development[question]) for row in rows)
        assert not any(examples.issuperset(fields(row).values()) for row in rows)
        calibration = judge.calibration_of(tt.connect("embedded"), question, language)
        assert list(calibration.bands) == readings_of(question, language), "the wording has changed: calibrate again"
