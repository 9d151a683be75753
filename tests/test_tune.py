"""Tuning: its input, its name for `connect`, and a real run on the 135M."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import thinktwice as tt
from thinktwice.ali import repairing, tuning
from thinktwice.cli import main
from thinktwice.models import save_choice

GOOD = {"prompt": "May I run by the pool?", "chosen": "Purple penguins say no.", "rejected": "Yes."}
TUNE = ["tune", "--pairs", "pairs.jsonl", "--model", "embedded:135m", "--out", "out", "--json"]


def write(*pairs, encoding="utf-8"):
    lines = (pair if isinstance(pair, str) else json.dumps(pair) for pair in pairs)
    Path("pairs.jsonl").write_text("\r\n".join(lines), encoding=encoding, newline="")


def tuned_folder(name, adapter):
    Path(name).mkdir(exist_ok=True)
    Path(name, "tuning.jsonl").write_text('{"version": 1, "base": "SmolLM2-135M-Instruct"}')
    Path(name, "adapter.gguf").write_bytes(adapter)
    return tt.connect(f"tuned:{name}")


def test_bad_pairs_are_refused_by_line_number(capsys):
    bad = [{"prompt": "Hi"}, {"chosen": " "}, {"chosen": "Yes."}, {"prompt": [{"role": "assistant", "content": "Hi"}]}]
    bad += [{"prompt": 7}, {"prompt": "long " * 2000}, {"chosen": "\ud800"}]
    write(GOOD, "", "{torn", "[]", bad[0], *(GOOD | change for change in bad[1:]), GOOD)
    assert main(TUNE) == 1
    lines = capsys.readouterr().err.splitlines()
    assert [line.split(":")[0] for line in lines[1:]] == [f"Line {number}" for number in range(3, 12)]
    assert not Path("out").exists()
    write("")
    assert main(TUNE) == 1 and "Good lines: 0" in capsys.readouterr().err


def test_text_and_messages_are_read_alike():
    turns = {"prompt": [{"role": "user", "content": GOOD["prompt"]}]}
    write(GOOD, GOOD | turns, encoding="utf-16")
    expected = turns | {"completion": [{"role": "assistant", "content": GOOD["chosen"]}]}
    assert tuning.read_pairs("pairs.jsonl") == [expected] * 2


def test_the_system_prompt_is_kept_and_only_the_last_reply_is_trained_on():
    system, user = {"role": "system", "content": "Be brief."}, {"role": "user", "content": GOOD["prompt"]}
    reply = {"role": "assistant", "content": GOOD["chosen"]}
    write(
        GOOD | {"system": "Be brief."},
        GOOD | {"system": "Be brief.", "chosen": [user, reply]},
        GOOD | {"chosen": [system, user, reply]},
        GOOD | {"prompt": [system, user], "chosen": [user, reply]},
        {"chosen": [system, user, reply]},
    )
    assert tuning.read_pairs("pairs.jsonl") == [{"prompt": [system, user], "completion": [reply]}] * 5


@pytest.mark.parametrize(
    ("more", "message"),
    [([], 'pip install -e ".[tune]"'), (["--model", "ollama:x"], "embedded:135m"), (["--steps", "0"], "one step")],
)
def test_what_is_missing_is_named(more, message, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    write(GOOD)
    assert main([*TUNE, *more]) == 1
    assert message in capsys.readouterr().err


def test_every_example_is_used_in_each_pass_and_stays_beside_its_neighbour():
    steps = tuning.batches(list(range(12)), 6)
    order = [example for batch in steps for example in batch]
    assert sorted(order[:12]) == sorted(order[12:]) == list(range(12)) != order[:12]
    assert all(first + 1 == second for first, second in zip(order[::2], order[1::2], strict=True))
    assert tuning.batches(["only"], 2) == [["only"] * 4] * 2


def test_a_tuned_model_is_known_by_its_adapter(monkeypatch, tmp_path):
    models = tt.connect("embedded:135m"), tuned_folder("a", b"1"), tuned_folder("a", b"2")
    assert len({model.name for model in models}) == len({model.address for model in models}) == 3
    assert not models[1].can_judge("It is no better a judge than its base.")
    with pytest.raises(tt.ThinkTwiceError, match="no finished tuning"):
        tt.connect("tuned:nowhere")
    save_choice("tuned:a")
    monkeypatch.chdir(tmp_path / "home")
    assert tt.connect().name == models[2].name


@pytest.mark.tune
@pytest.mark.usefixtures("embedded")
def test_a_killed_tuning_goes_on_and_changes_the_served_replies(wait_for, capsys):
    write(*[GOOD] * 4)
    arguments = [*TUNE, "--steps", "6", "--learning-rate", "0.003"]
    with subprocess.Popen([sys.executable, "-m", "thinktwice", *arguments]) as first:
        wait_for(lambda: Path("out/checkpoint.pt").exists() or first.poll() is not None, 600)
        first.kill()
    with pytest.raises(tt.ThinkTwiceError, match="no finished tuning"):
        tt.connect("tuned:out")
    assert main(arguments) == 0
    out, err = capsys.readouterr()
    assert "steps are already done" in err and "6/6" in err

    before = tt.connect("embedded:135m").chat(GOOD["prompt"], max_tokens=12)
    after = tt.connect(json.loads(out)["model"]).chat(GOOD["prompt"], max_tokens=12)
    assert "penguins" not in before.text
    assert (after.text, after.origin) == (GOOD["chosen"], "live")
    tuned = tt.connect(json.loads(out)["model"], mode="live")
    shared = tt.connect("embedded:135m", mode="live").beside(tuned)
    assert shared.client.locate() == tuned.client.locate()
    replies = [model.chat(GOOD["prompt"], max_tokens=12).text for model in (shared, tuned, shared)]
    assert replies == [before.text, after.text, before.text]
    assert main(arguments) == 0 and main(TUNE) == 1
    assert "other pairs or settings" in capsys.readouterr().err


@pytest.mark.tune
@pytest.mark.usefixtures("embedded")
def test_two_examples_in_one_row_do_not_see_each_other():
    from transformers import AutoTokenizer

    from thinktwice.ali import lora
    from thinktwice.models.embedded.weights import CATALOGUE, fetch_published, published_folder

    name = "SmolLM2-135M-Instruct"
    fetch_published(CATALOGUE[name], base := published_folder(name))
    network, tokenizer = lora.with_adapter(base), AutoTokenizer.from_pretrained(base)
    write(GOOD, GOOD | {"prompt": "May I swim in the big pool at night?"})
    examples = tuning.read_pairs("pairs.jsonl")
    alone = [lora.surprise(network, tokenizer, [example]).item() for example in examples]
    assert lora.surprise(network, tokenizer, examples).item() == pytest.approx(sum(alone) / 2, rel=1e-4)


def test_a_recorded_tuning_gives_its_recorded_replies_and_says_why_it_has_no_others(monkeypatch, tmp_path):
    tuned_folder("made", b"1")
    monkeypatch.setattr(repairing, "tune", lambda *_, **__: "tuned:made")
    (tmp_path / "recordings").mkdir()
    monkeypatch.setenv("THINKTWICE_RECORD_TO", str(tmp_path / "recordings" / "a.recording.jsonl"))
    base = tt.connect("embedded:135m")
    real = tt.ali.repair(base, [GOOD])

    monkeypatch.delenv("THINKTWICE_RECORD_TO")
    monkeypatch.setattr(repairing, "tune", None)
    played = tt.ali.repair(base, [GOOD])
    assert played.name == real.name != base.name
    with pytest.raises(tt.ThinkTwiceError, match="live=True"):
        played.chat("A new question")
    with pytest.raises(tt.ThinkTwiceError, match="no recording of this tuning"):
        tt.ali.repair(tt.connect("embedded:135m", mode="replay"), [GOOD, GOOD])
