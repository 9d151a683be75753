import json
import subprocess
import sys
from pathlib import Path

import pytest
from loopback import error

from thinktwice.cli import COMMANDS, main


@pytest.fixture
def run(capsys):
    def command(*arguments):
        return main(arguments), *capsys.readouterr()

    return command


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([command, "--help"])
    assert stopped.value.code == 0
    assert COMMANDS[command][:20] in capsys.readouterr().out


def test_the_default_examples_play_from_recordings(run, monkeypatch):
    monkeypatch.setenv("THINKTWICE_MODE", "replay")
    solved = json.loads(run("solve", "--json")[1])
    assert (solved["answer"], solved["replies"][0]["origin"]) == (693, "recorded")
    assert "9/9 [SmolLM3-3B, recorded]" in run("refine")[1]


def test_solve_reads_a_file_and_keeps_results_at_the_budget(run, server):
    Path("problems.csv").write_text("Question;Answer\nHalf of 3?;1,5\nTwice 4?;8\nTwice 5?;10", encoding="utf-16")
    server.script("answer = 3 / 2")
    options = "--model", "m", "--base-url", server.url, "--json"
    status, out, err = run("solve", "--file", "problems.csv", "--max-calls", "2", *options)
    result = json.loads(out)
    assert [item["outcome"] for item in result["items"]] == ["right", "ran but wrong"]
    assert (status, result["not_run"], "budget" in err) == (1, 1, True)


def test_an_expected_failure_is_one_message(server):
    server.script(error(402))
    command = [sys.executable, "-m", "thinktwice", "solve", "2 + 2?", "--model", "m", "--base-url", server.url]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert "no credit left" in result.stderr


def test_a_models_control_characters_do_not_reach_the_terminal(run, server):
    server.script("\x1b[2JThe answer is 4.")
    out = run("solve", "2 + 2?", "--method", "cot", "--model", "m", "--base-url", server.url)[1]
    assert "Answer: 4" in out
    assert "\x1b" not in out


def test_doctor_passes_before_any_download(run):
    status, out, _ = run("doctor", "--json")
    checks = json.loads(out)
    assert (status, [check["check"] for check in checks]) == (0, ["install", "kernel", "sandbox", "model"])
    assert "not downloaded yet" in checks[-1]["detail"]


def test_doctor_gives_a_fix_for_a_wrong_kernel_and_a_wrong_model(run, server, tmp_path, monkeypatch):
    (kernel := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["./gone"], "display_name": "Old", "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    server.script(error(404, code="model_not_found"))
    status, out, _ = run("doctor", "--model", "retired", "--base-url", server.url)
    assert (status, out.count("FAILED")) == (1, 2)
    assert "ipykernel install" in out
    assert "offers: other-model, test-model" in out
