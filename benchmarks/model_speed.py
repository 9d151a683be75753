"""The embedded model's speed, each line beside its baseline in the same run.

usage: python benchmarks/model_speed.py [LINE ...]      (default: every line; `pal` and `check` need the `bench` extra)
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import nbformat
import psutil
from speed import seconds

import thinktwice as tt
from thinktwice.course.record import execute, read_notebook
from thinktwice.models import Model, Watcher, embedded, watching
from thinktwice.models.download import download
from thinktwice.models.embedded.hub import hub_url
from thinktwice.models.embedded.weights import CATALOGUE, fetch_published, published_folder
from thinktwice.panels.job import PanelJob
from thinktwice.settings import lessons_folder, models_folder

PROBLEMS = tt.pal.bottle_problems(digits=3, n=4, seed=7)
CONVERT = """
import pathlib, sys
from thinktwice.models.embedded.convert import convert
convert(*map(pathlib.Path, sys.argv[1:]), "Q4_0")
"""
UNTUNED = """
import sys, time, xllamacpp
p = xllamacpp.CommonParams()
p.model.path = sys.argv[1]
if "draft" in sys.argv:
    p.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    p.speculative.ngram_simple.size_n, p.speculative.ngram_simple.size_m = 3, 3
server = xllamacpp.Server(p)
print(f"THINKTWICE_BASE_URL={server.listening_address}/v1\\nCtrl+C", flush=True)
time.sleep(3600)
"""


@contextmanager
def served(*command: str) -> Iterator[Model]:
    """A server in a process of its own, reached by the settings that it prints."""
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as p:
        lines = takewhile(lambda line: "Ctrl+C" not in line, p.stdout)
        told = dict(line.strip().split("=") for line in lines if line.startswith("THINKTWICE_"))
        try:
            os.environ["THINKTWICE_TIMEOUT"] = told.get("THINKTWICE_TIMEOUT", "")
            url, key = told["THINKTWICE_BASE_URL"], told.get("THINKTWICE_API_KEY")
            yield tt.connect(tt.connect("embedded").name, base_url=url, api_key=key, mode="live")
        finally:
            p.terminate()


def pal() -> None:
    """The first problem warms each side up, and is not timed. The baseline gets the dtype that multiplies faster."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model, problems = tt.connect("embedded", mode="live"), PROBLEMS
    scores = tt.pal.score(model, problems)
    ours = median(solution.cost.seconds for solution in scores.solutions[1:])
    print(f"PAL, embedded: {ours:.2f} s, {scores.rate.hits}/{len(problems)} right")
    entry, repo, index = CATALOGUE[model.name], published_folder(model.name), "model.safetensors.index.json"
    fetch_published(entry, repo)
    download(f"{hub_url()}/{entry['repo']}/resolve/{entry['commit']}/{index}", repo / index)
    template = Path(embedded.__file__).with_name("smollm3.jinja").read_text("utf-8")
    tokenizer = AutoTokenizer.from_pretrained(repo, chat_template=template)
    squares = [torch.rand(512, 512, dtype=dtype) for dtype in (torch.float32, torch.bfloat16)]
    dtype = min(squares, key=lambda square: seconds(lambda: square @ square, 5)).dtype
    network, taken, right = AutoModelForCausalLM.from_pretrained(repo, dtype=dtype), [], 0
    for problem in problems:
        start, chat = time.perf_counter(), tt.pal.load_task().prompt("pal", problem.question)
        inputs = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, enable_thinking=False, return_tensors="pt"
        )
        # The published config turns the cache off, so each new token would read the whole prompt again.
        whole = network.generate(**inputs, max_new_tokens=400, do_sample=False, use_cache=True)
        output = whole[0, inputs["input_ids"].shape[1] :]
        taken.append(time.perf_counter() - start)
        print(f"  transformers wrote {len(output)} tokens in {taken[-1]:.0f} s", flush=True)
        program = tt.pal.find_program(tokenizer.decode(output, skip_special_tokens=True))
        right += tt.sandbox.run(program or "").value == problem.answer
    theirs = median(taken[1:])
    print(f"PAL, transformers {dtype}: {theirs:.2f} s, {right}/{len(problems)} right; {theirs / ours:.1f} times ours")


class FirstWord(Watcher):
    """Notes when the first word came."""

    streams, first_word = True, 0.0

    def text(self, model: str, so_far: str) -> None:
        self.first_word = self.first_word or (time.perf_counter() if so_far else 0.0)


def first_word() -> None:
    """Lesson 01's panel opens with no server running, and the learner asks 30 s later. So run this line first."""

    def wait(problem: tt.files.Problem) -> float:
        with watching(learner := FirstWord()):
            start, _ = time.perf_counter(), tt.pal.chain_of_thought(model, problem.question)
        return learner.first_word - start

    model = tt.connect("embedded", mode="live")
    for case in "never read before", "on disk":
        (panel := tt.panels.SolvePanel(model))._repr_mimebundle_()
        time.sleep(30)
        panel.set_job(PanelJob(print))  # as a press does
        first, *warm = map(wait, PROBLEMS)
        print(f"first word, prefix {case}: {first:.1f} s; warm {median(warm):.1f} s; {first / median(warm):.1f} times")
        tt.pal.solve(model, PROBLEMS[0].question)
        _server().kill()


def _server() -> psutil.Process:
    return next(p for p in psutil.Process().children() if "embedded.server" in " ".join(p.cmdline()))


def check() -> None:
    """Eight facts, and a report in other words. The model is loaded before the clock starts."""
    from transformers import AutoTokenizer

    weeks = tomllib.loads(Path(tt.refine.__file__).with_name("weeks.toml").read_text("utf-8"))["weeks"][:3]
    facts = [fact for week in weeks for fact in week["facts"]][:8]
    report, ours = " ".join(week["fair"] for week in weeks[:2]), tt.connect("embedded", mode="live")
    fetch_published(CATALOGUE[ours.name], repo := published_folder(ours.name))
    tokenizer, read = AutoTokenizer.from_pretrained(repo), set()
    with patch.object(Model, "choose", autospec=True, side_effect=Model.choose) as asked:
        tt.refine.check_report("It is wet, sadly.", ["It rains."], ours)  # so that each question's examples are read
        warm_up = asked.call_count
        taken = seconds(lambda: tt.refine.check_report(report, facts, ours))
    for number, call in enumerate(asked.call_args_list):
        if number == warm_up:
            examples = len(read)
        chat = "".join(f"<|im_start|>{turn['role']}\n{turn['content']}<|im_end|>\n" for turn in call.args[1])
        tokens = tokenizer.encode(chat + "<|im_start|>assistant\n<think>\n\n</think>\n")
        read.update(tuple(tokens[: end + 1]) for end in range(len(tokens)))  # a token, with all that came before it
    long = ours.chat("and so on " * 85, max_tokens=1)
    print(f"checking {len(facts)} facts: {taken:.1f} s for {asked.call_count - warm_up} questions")
    for name, distinct in ("with the examples", len(read)), ("without them", len(read) - examples):
        base = distinct * long.seconds / long.prompt_tokens
        print(
            f"  reading {distinct} distinct tokens, {name}: {base:.1f} s; ours takes {taken / base:.2f} times as long"
        )


def engine() -> None:
    """Reading and writing through the kit, against llama.cpp's own llama-bench, which must be on the PATH."""
    model = tt.connect("embedded", mode="live")
    command = ["llama-bench", "-m", model.weights.path, "-t", "2", "-p", "256", "-n", "48", "-r", "1", "-o", "json"]
    reads, writes = (row["avg_ts"] for row in json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL)))
    model.chat("Hi", max_tokens=1)
    long = model.chat("and so on " * 85, max_tokens=1)
    with watching(learner := FirstWord()):
        reply = model.chat("Tell a long story.", max_tokens=49)
    writing = (reply.reply_tokens - 1) / (time.perf_counter() - learner.first_word)
    for name, ours, theirs in ("reading", long.prompt_tokens / long.seconds, reads), ("writing", writing, writes):
        print(f"{name}: {ours:.1f} tokens a second; llama-bench {theirs:.1f}; {ours / theirs:.0%}")


def run_all() -> None:
    """Each lesson from its recordings, with the kernel's start. Lesson 06 is left out, as it reruns 1,318 programs."""
    folder, replaying = lessons_folder(), {"MODE": "replay"}
    bare = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import ipywidgets")])
    base = min(seconds(lambda: execute(bare, folder / "bare.ipynb", replaying)) for _ in range(3))
    for path in sorted(folder.glob("0[!6]*.ipynb")):
        taken = seconds(partial(execute, read_notebook(path), path, replaying))
        print(f"Run All, {path.stem}: {taken:.1f} s; only widgets {base:.1f} s; {taken / base:.1f} times")


def conversion() -> None:
    """The peak memory of a process that makes the 4-bit file from the published one."""
    name = tt.connect("embedded").name
    fetch_published(CATALOGUE[name], published_folder(name))
    command = [sys.executable, "-c", CONVERT, published_folder(name), Path(os.environ["THINKTWICE_HOME"], "x.gguf")]
    peak = 0
    with psutil.Popen(command) as process, suppress(psutil.NoSuchProcess):
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    print(f"conversion's peak memory: {peak / 1e6:.0f} MB")


def rewrite() -> None:
    """The servers take turns, so that a busy moment hits them all. PAL is here because drafting would affect it too."""

    def rewritten(model: Model, n: int) -> float:
        task = tt.refine.report_task((report := tt.refine.HELD_OUT_REPORTS[n]).facts)
        reviewed = tt.refine.review(ours, task, report.draft)
        return seconds(lambda: tt.refine.rewrite(model, task, [reviewed]))

    def solved(model: Model, n: int) -> float:
        return tt.pal.solve(model, PROBLEMS[n].question).cost.seconds

    ours = tt.connect("embedded", mode="live")
    command = "-c", UNTUNED, str(ours.weights.path)
    with served(*command) as untuned, served(*command, "draft") as drafting:
        for work, count in (rewritten, 6), (solved, len(PROBLEMS)):
            rounds = [[work(model, n) for model in (untuned, ours, drafting)] for n in range(count)]
            base, *others = map(fmean, zip(*rounds[1:], strict=True))
            for name, taken in zip(["ours", "n-gram drafting"], others, strict=True):
                print(f"{work.__name__}, {name}: {taken:.2f} s; untuned {base:.2f} s; {base / taken:.2f} times faster")


def classroom() -> None:
    """Thirty learners ask at once, each on numbers of their own. As in `class`, as many go ahead as there are slots."""

    def is_right(problem: tt.files.Problem) -> bool:
        return tt.pal.solve(model, problem.question).answer == problem.answer

    model, marks = tt.connect("embedded", mode="live"), []
    is_right(PROBLEMS[0])
    first, second = (tt.pal.bottle_problems(digits=3, n=30, seed=seed) for seed in (30, 31))
    with ThreadPoolExecutor(model.weights.slots) as room:
        at_once = seconds(lambda: marks.extend(room.map(is_right, first)))
    print(f"class of 30: all done in {at_once:.0f} s; {sum(marks)} got the answer to their own problem")
    in_turn = seconds(lambda: list(map(is_right, second)))
    print(f"  one after another: {in_turn:.0f} s; at once is {in_turn / at_once:.2f} times faster")


def memory() -> None:
    """With a prefix saved, and one slot nearly full. The server sets every slot's memory aside when it starts."""
    model = tt.connect("embedded", mode="live")
    tt.pal.solve(model, PROBLEMS[0].question)
    model.chat("and so on " * 650, max_tokens=8)
    print(f"embedded server's resident memory: {_server().memory_info().rss / 1e6:.0f} MB")


LINES = first_word, engine, pal, check, rewrite, classroom, memory, run_all, conversion

if __name__ == "__main__":
    lines = {line.__name__: line for line in LINES}
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"THINKTWICE_MODELS": str(models_folder()), "THINKTWICE_HOME": home}
        for name in sys.argv[1:] or lines:
            lines[name]()
