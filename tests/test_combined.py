"""Lesson 04's library, panel and command, with real SQLite, the real sandbox and a server on loopback."""

import json

import pytest
from loopback import Say, error

from thinktwice import ThinkTwiceError, combined, connect, load_table, views
from thinktwice.cli import main
from thinktwice.combined import Question
from thinktwice.combined.questions import known_value
from thinktwice.files import Upload
from thinktwice.panels.polish import PolishPanel

CSV = b"service,minutes\nsearch,10\nlogin,35\nsearch,55\n"
LOG = load_table(Upload("log.csv", CSV))
COUNT = Question("How many?", "There were {value} incidents.")
TOTAL = Question("How long in all?", "Downtime was {value} minutes.")
ROWS, SUM = "SELECT COUNT(*) FROM log", "SELECT SUM(minutes) FROM log"
GOOD = "There were 3 incidents. Downtime was 100 minutes."


def html(result):
    return views.view(result)._repr_html_()


def calls(*arguments, name="run_python"):
    made = [
        {"id": f"call-{n}", "type": "function", "function": {"name": name, "arguments": text}}
        for n, text in enumerate(arguments)
    ]
    return Say(None, finish="tool_calls", more={"tool_calls": made})


@pytest.fixture
def figures(server, model):
    server.script(ROWS, ROWS, SUM)
    return [combined.compute(model, LOG, question) for question in (COUNT, TOTAL)]


def test_each_figure_is_found_by_two_queries_that_do_not_see_each_other(server, figures):
    assert [figure.fact for figure in figures] == ["There were 3 incidents.", "Downtime was 100 minutes."]
    first, second = (request["messages"] for request in server.requests[2:])
    assert "service (text: 'search', 'login')\nminutes (number)" in first[-1]["content"]
    assert [asked for asked in first[1::2] if asked in second] == [first[-1]]


def test_when_the_two_disagree_there_is_no_figure(server, model):
    server.script(SUM, ROWS)
    figure = combined.compute(model, LOG, "How many?")
    assert (figure.value, figure.verified, figure.failure) == (None, False, "one way gives 100, and the other 3")
    assert "✓" not in html(figure)


def test_one_query_alone_gives_no_figure(server, model):
    server.script(SUM, "SELECT kg FROM log")
    assert "could not confirm 100" in combined.compute(model, LOG, "How long?").failure


def test_an_error_is_shown_to_the_model_once(server, model):
    server.script("SELECT SUM(kg) FROM log", f"```sql\n{SUM};\n```", f"-- select all rows\n{SUM}")
    assert combined.compute(model, LOG, "How long?").value == 100
    assert "no such column: kg" in server.prompts()[1] and len(server.requests) == 3


@pytest.mark.parametrize(
    ("reply", "failure", "calls"),
    [
        ("NONE", "finds no answer", 1),
        ("It is about a hundred.", "finds no answer", 1),
        ("SELECT kg FROM log", "no such column", 2),
        (Say(SUM, finish="length"), "truncated", 1),
    ],
)
def test_a_failed_figure_gives_no_fact(server, model, reply, failure, calls):
    server.script(reply)
    figure = combined.compute(model, LOG, TOTAL)
    assert figure.fact is None and failure in figure.failure and len(server.requests) == calls


@pytest.mark.parametrize(("number", "sql", "value"), [(0, ROWS, 3), (1, SUM, 100), (2, SUM.replace("SUM", "MAX"), 55)])
def test_plain_python_checks_a_suggested_question(server, model, number, sql, value):
    question = combined.suggest_questions(LOG)[number]
    server.script(sql, sql.replace(" FROM", " + 1 FROM"))
    assert combined.compute(model, LOG, question).value == value and len(server.requests) == 1
    wrong = combined.compute(connect("other", base_url=server.url), LOG, question)
    assert wrong.fact is None and f"the other {value}" in wrong.failure


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("id,year,wait\n7,2024,9\n8,2025,4\n12,2025,135", "wait"),
        ("order,units\n70112,9\n70340,4\n70205,135", "units"),
        ("WEEK,Number of calls\n32,900\n7,410", "Number of calls"),
        ("工单号,月份,耗时\n7,3,20\n90,11,45", "耗时"),
    ],
)
def test_only_amounts_are_suggested(text, column):
    assert column in combined.suggest_questions(load_table(Upload("log.csv", text.encode())))[-1].text


@pytest.mark.parametrize(("asked_for", "value"), [("Yes", 2), ("No", 3), ("Perhaps so.", None)])
def test_a_filter_that_the_question_does_not_spell_out_goes_to_the_judge(server, model, asked_for, value):
    server.script(f"{ROWS} WHERE service = 'search'")
    server.judge = lambda question: asked_for
    assert combined.compute(model, LOG, "How many were there?").value == value
    assert "service is search" in server.questions[0]


def test_a_filter_stands_if_the_question_names_another_value_of_its_column(server, model):
    server.script(f"{ROWS} WHERE service = 'search'")
    server.judge = lambda question: "No"
    assert combined.compute(model, LOG, "How many were there, leaving out login?").value == 2


@pytest.mark.parametrize("question", ["Who was quickest?", "谁最快？"])
def test_a_worked_out_number_does_not_answer_who(server, model, question):
    server.script("SELECT MIN(minutes) FROM log")
    assert "asks who" in combined.compute(model, LOG, question).failure


def test_a_figure_shows_its_rows(server, model):
    server.script(f"{ROWS} WHERE service = 'search'")
    figure = combined.compute(model, LOG, "How many were in search?")
    assert [row["minutes"] for row in figure.rows.rows] == [10, 55]
    assert "55" in html(figure) and "login" not in html(figure)


def test_each_number_is_traced_or_flagged(figures):
    text = "Three incidents cost 100 minutes, or 100 hours. We will add 2 servers for 41 users."
    traced = combined.trace_numbers(text, figures, ["Ana will add 2 servers."])
    assert [number.figure for number in traced.numbers[:2]] == figures
    assert traced.numbers[3].given == "Ana will add 2 servers."
    assert traced.untraced == ["100", "41"] and "3 of 5 numbers traced" in html(traced)


def test_a_number_typed_into_a_sentence_is_not_called_computed(server, model):
    server.script(f"{ROWS} WHERE minutes > 30")
    figure = combined.compute(model, LOG, Question("How many were long?", "Over 30 minutes: {value} incidents."))
    numbers = combined.trace_numbers("2 incidents ran over 30 minutes.", [figure]).numbers
    assert [(bool(number.figure), bool(number.given)) for number in numbers] == [(True, False), (False, True)]


def test_equal_figures_are_told_apart_by_their_words(server, model):
    server.script(ROWS)
    figures = [combined.compute(model, LOG, q) for q in (COUNT, Question("Alerts?", "We sent {value} alerts."))]
    assert combined.trace_numbers("We sent 3 alerts.", figures).numbers[0].figure is figures[1]


def test_polish_rewrites_until_the_invented_number_is_gone(server, model, figures):
    server.script(GOOD.replace("100", "90"), GOOD)
    server.judge = lambda question: "stated"
    result = combined.polish(model, figures, draft=None)
    assert (str(result), result.traced.untraced, result.cost.calls) == (GOOD, [], 6 + len(server.questions))
    assert result.passed and "Source: log.csv" in html(result)
    unfinished = combined.polish(model, figures, draft=None, max_rounds=0)
    assert unfinished.traced.untraced == ["90"] and "✗ untraced" in html(unfinished)
    assert not unfinished.passed


def test_a_report_with_a_missing_figure_does_not_pass(server, model, figures):
    server.script("SELECT service FROM log ORDER BY minutes DESC LIMIT 1", "SELECT MIN(service) FROM log", GOOD)
    name = combined.compute(model, LOG, "Which was worst?")
    result = combined.polish(model, [*figures, name])
    assert result.refinement.best.score == 9 and not result.passed
    assert "not passed" in html(result) and "one way gives search, and the other login" in html(result)


@pytest.mark.parametrize(
    ("sentence", "backed", "fact"),
    [
        ("3 are open.", "Yes", "3 are open."),
        ("3 are closed.", "No", "How many are open: 3"),
        ("13 are open.", "Yes", "How many are open: 3"),
        ("3 of 5 are open.", "Yes", "How many are open: 3"),
    ],
)
def test_a_question_needs_no_sentence(server, model, sentence, backed, fact):
    server.script(ROWS, ROWS, sentence)
    server.judge = lambda question: backed
    figure = combined.compute(model, LOG, "How many are open?")
    assert combined.polish(model, [figure], max_rounds=0).figures[0].fact == fact


@pytest.mark.parametrize(
    ("question", "sentence", "is_kept"),
    [
        ("How far did Ana ride?", "Ana rode 20 km.", True),
        ("How far did Ana ride?", "Ana rode 20 kilometres.", True),
        ("How far did Ana ride?", "Ana rode 20 miles.", False),
        ("How far did Ana ride?", "The total is 20 km.", False),
        ("How far was ridden on Monday?", "They rode 20 km.", False),
        ("How often did Ana ride?", "Ana rode 20 times.", True),
        ("平均车费是多少？", "平均车费是20元。", False),
        ("不是货运车的骑行有几次？", "骑行有20次。", False),
        ("不是货运车的骑行有几次？", "不是货运车的骑行有20次。", True),
    ],
)
def test_a_sentence_adds_no_unit_and_drops_no_condition(server, model, question, sentence, is_kept):
    log = load_table(Upload("rides.csv", "Rider,Bike,Km\nAna,货运,20\nBo,City,4\n".encode()))
    server.script(sentence)
    server.judge = lambda question: "是" if "？" in question else "Yes"
    figure = combined.Figure(combined.Question(question), log, (), 20)
    assert (combined.polish(model, [figure], max_rounds=0).figures[0].fact == sentence) is is_kept


RIDES = "Rider,Bike,Km,Paid\nAna,Cargo,20,是\n小安,货运,4,否\n"


@pytest.mark.parametrize(
    ("text", "misplaced"),
    [
        ("Ana rode 20 km. There were 4 rides.", []),
        ("Ana rode 20 km, and there were 4 rides.", []),
        ("Ana rode 20 km over 4 days.", []),
        ("骑行次数是 4 次。", []),
        ("Ana rode 20 km. Ana took 4 rides.", [("4", "Ana")]),
        ("小安有 4 次骑行。", [("4", "小安")]),
    ],
)
def test_a_figure_is_not_given_to_someone_whom_it_is_not_about(text, misplaced):
    log = load_table(Upload("rides.csv", RIDES.encode()))
    facts = {"Ana rode {value} km.": 20, "There were {value} rides.": 4}
    figures = [combined.Figure(combined.Question("?", fact), log, (), value) for fact, value in facts.items()]
    assert combined.trace_numbers(text, figures).misplaced == misplaced


def test_a_report_with_a_misplaced_figure_does_not_pass(server, model):
    log = load_table(Upload("rides.csv", RIDES.encode()))
    server.judge = lambda question: "Yes"
    figure = combined.Figure(combined.Question("?", "There were {value} rides."), log, (), 4)
    report = combined.polish(model, [figure], draft="Ana took 4 rides.", max_rounds=0)
    assert "4 is said of “Ana”, but its figure is not." in report.problems


def test_equal_figures_in_one_sentence_each_keep_their_own_source():
    log = load_table(Upload("rides.csv", RIDES.encode()))
    facts = "{value} of the rides were not on a cargo bike.", "The shortest ride was {value} km."
    figures = [combined.Figure(combined.Question("?", fact), log, (), 4) for fact in facts]
    text = "Four of the rides were not on a cargo bike, and the shortest ride was 4 km."
    assert [number.figure for number in combined.trace_numbers(text, figures).numbers] == figures


def test_a_row_that_may_be_a_total_keeps_a_report_from_passing(server, model):
    with pytest.warns(UserWarning, match="may be a total"):
        log = load_table(Upload("log.csv", b"service,minutes\nsearch,10\nlogin,20\nmail,30\n"))
    server.script(SUM, SUM, "Downtime was 60 minutes.")
    result = combined.polish(model, [combined.compute(model, log, TOTAL)])
    assert result.refinement.best.score == 9 and not result.passed and "found in two ways" not in html(result)


def test_with_no_figure_the_error_says_why(server, model):
    server.script("NONE")
    with pytest.raises(ThinkTwiceError, match=r"Why\? no figure .the model finds no answer"):
        combined.polish(model, [combined.compute(model, LOG, "Why?")])


def test_one_command_goes_from_notes_and_a_log_to_a_saved_report(server, tmp_path, capsys):
    (log := tmp_path / "week.csv").write_bytes(CSV + b"mail,unknown\n")
    (notes := tmp_path / "notes.txt").write_text("lol nice cake\nAna will fix it by Friday.", "utf-8")
    fix, downtime, page = "Ana will fix it by Friday.", "Downtime was 100 minutes.", tmp_path / "week.html"
    server.script(fix, SUM, SUM, downtime, f"{downtime} {fix}")
    server.judge = lambda question: "No" if question == fix else "Yes"
    command = ["report", str(log), "--notes", str(notes), "--ask", "How long?", "--out", str(page), "--json"]
    command += ["--model", "test-model", "--base-url", server.url]
    assert main(command) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["report"], result["sources"]) == (f"{downtime} {fix}", ["week.csv"])
    saved = page.read_text("utf-8")
    assert all(text in saved for text in ("Source: week.csv", "unknown", "lol nice cake", SUM))
    assert main(command) == 1 and page.read_text("utf-8") == saved


def test_a_report_that_was_cut_off_says_so(server, model, figures):
    server.script(Say("There were 3", finish="length"))
    assert "stopped early" in html(combined.polish(model, figures))


def test_the_tool_protocol_carries_each_result_back(server, model):
    server.script(calls(json.dumps({"code": "answer = 23 * 37"}), json.dumps({"code": "1 / 0"})), "It is 851.")
    chat = combined.ask_with_sandbox(model, "What is 23 × 37?")
    assert (chat.problem, str(chat)) == (None, "It is 851.")
    assert all(request["tools"] == [combined.SANDBOX_TOOL] for request in server.requests)
    asked, first, second = server.requests[1]["messages"][2:]
    assert [call["id"] for call in asked["tool_calls"]] == ["call-0", "call-1"]
    assert first == {"role": "tool", "tool_call_id": "call-0", "content": "851"}
    assert "ZeroDivisionError" in second["content"] and "ZeroDivisionError" in html(chat)


@pytest.mark.parametrize(
    "bad", [calls("{not json"), calls("[]"), calls('{"code": 3}'), calls('{"code": "1"}', name="x")]
)
def test_a_bad_call_is_explained_to_the_model(server, model, bad):
    server.script(bad, "Sorry.")
    combined.ask_with_sandbox(model, "What is 1 + 1?")
    assert server.prompts()[1].startswith("error: the only tool is run_python")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("It is 831.", "called no tool"),
        (error(400, "test-model does not support tools"), "does not support function calling"),
        (calls('{"code": "1"}'), "no answer after 4 turns"),
        (Say("It is", finish="length"), "truncated"),
    ],
)
def test_an_answer_without_the_tool_says_so(server, model, reply, problem):
    server.script(reply)
    assert problem in html(combined.ask_with_sandbox(model, "What is 23 × 37?"))


def test_the_embedded_model_calls_tools_in_its_own_form(server):
    call = '<tool_call>[{"name": "run_python", "arguments": {"code": "a = 23\nanswer = a * 37"}}]</tool_call>'
    server.script(call, "It is 851.")
    chat = combined.ask_with_sandbox(connect("SmolLM2-1.7B-Instruct", base_url=server.url), "What is 23 × 37?")
    assert (chat.problem, str(chat)) == (None, "It is 851.")
    offer, _, asked, result = server.requests[1]["messages"]
    assert "tools" not in server.requests[1] and "run_python" in offer["content"]
    assert asked["content"].startswith("<tool_call>") and "<tool_response>851<" in result["content"]


@pytest.mark.parametrize("calls", ["[{broken", '[{"name": "run_python"}]', "[]", '["run_python"]'])
def test_an_embedded_call_that_cannot_be_read_stays_text(server, calls):
    server.script(text := f"<tool_call>{calls}</tool_call>")
    reply = connect("SmolLM2-1.7B-Instruct", base_url=server.url).chat("Hi", tools=[combined.SANDBOX_TOOL])
    assert (reply.text, reply.tool_calls) == (text, ())


def test_reflexion_carries_the_notes_and_not_the_attempts(server, model):
    server.script("SELECT hours FROM log", "Use minutes.", "SELECT -COUNT(*) FROM log", "Add them up.", SUM)
    trials = combined.reflexion(model, LOG, "How long?", lambda value: "it is negative" if value < 0 else None)
    assert str(trials) == "100" and "Add them up." in html(trials)
    assert "no such column" in server.prompts()[1] and "it is negative" in server.prompts()[3]
    assert server.prompts()[4].endswith("How long?\nNote: Use minutes.\nNote: Add them up.")
    assert "hours" not in str(server.requests[4])


def test_reflexion_gives_up(server, model):
    server.script("SELECT a FROM log", "One.", "SELECT b FROM log")
    trials = combined.reflexion(model, LOG, "How long?", retries=1)
    assert "no such column: b" in str(trials) and len(server.requests) == 3


def test_the_panel_reports_on_an_uploaded_log(server, model, click, upload):
    panel = PolishPanel(model, LOG, [COUNT], ["Ana will fix it by Friday."])
    upload(panel, "mine.csv", b"site,cost\n<i>a</i>,40\nb,25\n")
    assert "total of cost" in panel.questions.value and not panel.notes.value and "<i>" not in panel.preview.value
    report = "There were 2 incidents. The total of cost was 65."
    server.judge = lambda question: "Yes"
    server.script(
        ROWS, SUM.replace("minutes", "cost"), "<u>", "There were 2 incidents.", "The total of cost was 65.", report
    )
    shown = click(panel, panel.write)
    assert "2 of 2 numbers traced" in shown and "not passed" in shown and "<u>" not in shown


def test_the_panel_shows_what_went_wrong(server, model, click, upload):
    panel = PolishPanel(model, LOG, [COUNT])
    upload(panel, "empty.csv", b"")
    assert "empty.csv is empty" in panel.status.value and panel.log == LOG
    server.script("SELECT kg FROM log")
    assert "No figure was computed" in click(panel, panel.write) and "no such column" in panel.output.value
    panel.questions.value = "How many? | There were some."
    assert "where the result goes" in click(panel, panel.write)


def test_a_suggested_question_is_verified_in_either_language():
    log = load_table(Upload("log.csv", b"service,minutes\nshop,9\nmail,135\n"))
    asked = ["What is the total of minutes?", "minutes的总和是多少？", "minutes的最大值是多少？", "How long in all?"]
    assert [known_value(log, text) for text in asked] == [144, 144, 135, None]
