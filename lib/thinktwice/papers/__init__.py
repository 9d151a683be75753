"""What the papers report, and the published logs from which lesson 06 recomputes it.

Where a log cannot be had, its reader says why and gives no rows.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datafiles import read_toml
from ..errors import FileError, ThinkTwiceError
from ..measure import credit, fetch
from ..models import watcher
from .findings import finding, marks_of

__all__ = ["REPORTED", "Guess", "Program", "codex_programs", "finding", "marks_of", "tatqa_guesses", "yelp_labels"]

REPORTED = read_toml(Path(__file__).with_name("reported.toml"))
GSM8K = "pot/gsm8K_s0_e-1_11_17_10_20.jsonl"
TATQA = {
    "direct answer": "pot/tatqa_direct_s0_e-1_11_12_11_46.jsonl",
    "chain of thought": "pot/tatqa_cot_s0_e-1_11_11_21_19.jsonl",
    "program": "pot/tatqa_s0_e-1_11_08_11_09.jsonl",
}
YELP = {"ChatGPT": "self-refine/yelp_outputs/chatgpt.jsonl", "GPT-4": "self-refine/yelp_outputs/gpt4.jsonl"}
ATTEMPTS = 5


@dataclass(frozen=True)
class Program:
    code: str
    expected: float
    published: float | None  # the value that the authors' own run gave


@dataclass(frozen=True)
class Guess:
    found: float | None
    expected: float


def codex_programs() -> list[Program]:
    """The programs that Codex wrote for GSM8K in the Program of Thoughts study."""
    (rows,) = _read(GSM8K)
    return [Program(row["generated"][0], row["answer"], row["executed"]) for row in rows if "executed" in row]


def tatqa_guesses() -> dict[str, list[Guess]]:
    """Codex's answers to TAT-QA's arithmetic questions, by method. The lists are in the same order."""
    return {
        method: [
            Guess(first_number(str(row["pred_answer"])), row["answer"])
            for row in sorted(rows, key=lambda row: row["question_id"])
            if row["answer_type"] == "arithmetic"
        ]
        for method, rows in zip(TATQA, _read(*TATQA.values()), strict=True)
    }


def yelp_labels(writer: str) -> list[list[str | None]]:
    """For each review with all five rewrites in the log, the sentiment that the writer itself saw in each."""
    if writer not in YELP:
        raise ThinkTwiceError(f"There is no log for {writer!r}. Use {' or '.join(YELP)}.")
    (rows,) = _read(YELP[writer])
    reviews = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["attempt"]):
        reviews[row["record_id"]].append(last_sentiment(row["transferred_review_sentiment"]))
    return [labels for labels in reviews.values() if len(labels) == ATTEMPTS]


def first_number(text: str) -> float | None:
    """It ignores units, as the answer keys do: "-$1,250 million" is -1250."""
    found = re.search(r"-?\d+(\.\d+)?(e-?\d+)?", re.sub(r"[$€£]|,(?=\d)", "", text))
    return float(found[0]) if found else None


def last_sentiment(text: str) -> str | None:
    found: list[str] = re.findall(r"(?:very )?(?:positive|negative)|neutral", text.lower())
    return found[-1] if found else None


def _read(*files: str) -> list[list[dict[str, Any]]]:
    try:
        paths = [fetch(file) for file in files]
    except FileError as error:
        watcher().notice(f"No data, so the cells that need it will show no score. {error}")
        return [[] for _ in files]
    print(f"Data: {credit(files[0])}")
    return [[json.loads(line) for line in path.read_bytes().splitlines()] for path in paths]
