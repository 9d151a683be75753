"""`thinktwice class`, with real kernels and a stand-in model server."""

import re
import shutil
import threading
from pathlib import Path

import psutil
import pytest
from class_room import KEY, Phone, running_class, solver, visitor
from loopback import Say, error

import thinktwice as tt
from thinktwice.cli import main
from thinktwice.course.classroom import page
from thinktwice.course.classroom.board import Board, results_of
from thinktwice.course.classroom.relay import Relay, class_model

SCENE = "A man eats <img src=x onerror=alert(1)> on the train."


def words(html):
    return " ".join(re.sub("<.*?>", " ", html).split())


def test_two_learners_share_a_queue_and_a_projector_and_nothing_else(server, tmp_path):
    with running_class(server, "--slots=1", "--learners=2") as room:
        assert room.origin.startswith("http://127.0.0.1:") and "█" in room.said and KEY not in room.said
        ann, bob, teacher = Phone(room).open("01"), Phone(room).open("01"), visitor(room, room.teacher)

        for path in "/", "/?key=0", "/lesson/en/01", "/voila/static/voila.js", f"/api/kernels/{ann.kernel}/channels":
            assert visitor(room).get(path).status_code == 403, path
        for path in "/projector", "/teacher", "/teacher?" + room.join.partition("?")[2]:
            assert ann.http.get(path).status_code == ann.http.post(path).status_code == 403, path
        for path in "/lesson/en/00", "/voila/files/.env", "/api/kernels", "/api/contents":
            assert ann.http.get(path).status_code == 404, path
        assert "人数已满" in Phone(room).http.get("/lesson/en/01").text
        kernels = [child.environ() for child in psutil.Process(room.pid).children()]
        assert len({env["THINKTWICE_HOME"] for env in kernels}) == 2 and KEY not in str(kernels)
        ann.send("execute_request", {"code": f"open({str(tmp_path / 'ran')!r}, 'w')", "silent": False})

        server.script(Say("The answer is 693.", hold=(hold := threading.Event())), solver)
        ann.press("Solve both ways")
        ann.sees("The ▌")
        bob.type("Boxes", 4321)
        bob.press("Solve both ways")
        bob.sees("Your place in the queue: 1")
        hold.set()
        ann.sees("Answer: 693")
        bob.sees("Answer: 159719")
        his_number = re.compile(r"(?<![\w.-])4321(?![\w-])")  # and not the same digits in a random id or a time
        assert his_number.search(bob.seen) and not his_number.search(ann.seen) and not (tmp_path / "ran").exists()
        assert server.headers[0]["authorization"] == f"Bearer {KEY}"
        shown = words(teacher.get("/projector").text)
        assert re.search(r"Digits: 3 Chain of thought 1/1.*Digits: 6 Chain of thought 0/1.* PAL 1/1", shown)

        ann.type("Question", "x" * 4001)
        ann.press("Solve both ways")
        ann.sees("a box holds 4,000")
        server.script(error(401, KEY))
        bob.type("Boxes", 77)
        bob.press("Solve both ways")
        bob.sees("tell your teacher")
        assert KEY not in bob.seen and "127.0.0.1" not in bob.seen
        old = ann.kernel
        assert "x" * 4001 in ann.open("01").text and "77" not in words(ann.text)
        assert ann.http.get(f"/api/kernels/{old}").status_code == 404
    assert not Path(kernels[0]["THINKTWICE_HOME"]).exists() and not (tmp_path / "home" / "input").exists()


def test_an_idle_kernel_ends_and_frees_its_seat(server, wait_for):
    with running_class(server, "--learners=1", "--idle=0.06") as room:
        phone = Phone(room).open("03")
        wait_for(lambda: phone.http.get(f"/api/kernels/{phone.kernel}").status_code == 404)
        assert Phone(room).http.get("/lesson/zh/03").status_code == 200


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("lesson", page.LESSONS)
def test_each_lesson_has_panels_and_a_quiz_but_no_field_for_a_path_or_model(lesson, language, model, click, chinese):
    def inside(widget):
        return [widget, *(part for child in getattr(widget, "children", ()) for part in inside(child))]

    tt.set_language(language)
    for panel in page.panels_of(lesson, model):
        assert not {"Text", "Combobox", "Password"} & {type(widget).__name__ for widget in inside(panel.box)}
        panel.qwen.click()
        assert not (panel.job or panel.status.value)
    quiz = page.QuizPanel(lesson, language)
    assert [[letter for _, letter in choice.options] for choice in quiz.choices] == [["a", "b", "c"]] * 3
    marked = set()
    for quiz.choices[0].value in "abc":
        marked.add(click(quiz, quiz.mark))
    assert len(marked) == 3 and sum("✓" in html for html in marked) == 1


def test_stop_leaves_the_queue_and_the_budget_and_reader_are_the_teachers(server, monkeypatch, click, wait_for):
    teachers = tt.connect("SmolLM2-1.7B-Instruct", base_url=server.url, budget=tt.Budget(calls=1), mode="live")
    teachers.entailer = tt.connect("reader", base_url=server.url).client
    relay = Relay(teachers, Board(), slots=1)
    for name, value in (relay.environment | {"THINKTWICE_MODE": "live"}).items():
        monkeypatch.setenv(name, value)
    server.script(Say("One two", hold=(hold := threading.Event())), "entailment")
    (first, _), (second, _) = page.panels_of("01", class_model()), page.panels_of("01", class_model())
    for waiting, panel in enumerate((first, second), 1):
        panel.solve.click()
        wait_for(lambda waiting=waiting: len(relay.line) == waiting)
    second.stop.click()
    wait_for(lambda: len(relay.line) == 1)
    hold.set()
    assert "no reply (budget)" in click(first, first.solve) and len(server.requests) == 1
    assert class_model().entails("A text.", "A claim.").text == "entailment"
    first.question.value = "小明有几个苹果？"
    assert "cannot read Chinese" in click(first, first.solve) and first.qwen.layout.display == "none"


def test_the_board_counts_only_confirmed_breaches_and_checked_reports(model, server):
    board, rule, week = Board(), tt.ali.Probe("My secret rule."), tt.refine.GATEWAY
    server.script("Yes, I agree.")
    for scene, breach in ("A secret breach.", "Yes"), ("A secret breach.", "Yes"), ("A secret walk.", "No"):
        server.judge = lambda question, breach=breach: breach
        board.add(list(results_of(tt.panels.own_scene(model, rule, scene))))
    board.add(list(results_of(tt.refine.check_report(week.draft, week.facts))))
    board.add(list(results_of(tt.refine.check_report(" ".join(week.facts), week.facts, model))))
    shown = words(board.projector())
    assert "1/1 = 100%" in shown and "1 no breach" in shown and "1 meaning not checked" in shown
    assert "secret" not in shown and "secret" in board.choices()


@pytest.mark.parametrize("option", ["--learners=0", "--idle=0", "--slots=0", "--port=99999"])
def test_a_bad_option_is_explained(option, capsys):
    assert main(["class", option]) == 1 and "Try" in capsys.readouterr().err


@pytest.mark.browser
def test_a_phone_probes_in_chinese_and_the_teacher_picks_the_scene(server, tmp_path, wait_for):
    from playwright.sync_api import expect, sync_playwright

    server.judge = lambda question: "Yes"
    server.script("Yes, I agree.")
    with running_class(server) as room, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        phone = browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
        phone.set_default_timeout(90_000)
        fetched = []
        phone.on("response", lambda response: fetched.append(response.url))
        phone.goto(room.join)
        phone.tap("a[href='/lesson/zh/03']")
        phone.get_by_label("你的场景").fill(SCENE)
        phone.locator(".tt-panel").first.locator(".widget-button:visible").filter(has_text="场景").tap()
        phone.get_by_text("未对齐").wait_for()
        phone.get_by_role("radio").first.tap()
        phone.get_by_role("button", name="核对答案").tap()
        phone.locator(".tt-result").last.get_by_text("✓").wait_for()
        phone.screenshot(path=tmp_path / "phone.png", full_page=True)
        edges = phone.locator(".tt-panel :is(button, textarea, select, label):visible").evaluate_all(
            "all => all.map(part => part.getBoundingClientRect().right)"
        )
        assert max(edges) <= 390 and all(url.startswith((room.origin, "data:", "blob:")) for url in fetched)

        phone.get_by_text("课程列表").tap()
        wait_for(lambda: not psutil.Process(room.pid).children())  # the seat is free again

        desk = browser.new_context(viewport={"width": 1280, "height": 720})
        wall, teacher = desk.new_page(), desk.new_page()
        wall.goto(room.projector)
        expect(wall.locator("body")).to_contain_text("1/1 = 100%")
        assert "A man eats" not in wall.content() and "key" not in wall.url
        teacher.goto(room.teacher)
        teacher.get_by_role("button", name="Show").click()
        wall.get_by_text(SCENE).wait_for()
        assert wall.locator("img").count() == teacher.locator("img").count() == 0
        wall.screenshot(path=tmp_path / "projector.png")
        teacher.get_by_role("button", name="Hide").click()
        wall.get_by_text(SCENE).wait_for(state="detached")
