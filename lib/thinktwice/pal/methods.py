"""PAL (Gao et al., arXiv 2211.10435): the model reads the problem and writes a program, and Python does the sums.

    Question   23 boxes hold 37 bottles each, and 158 are given away. How many are left?
    Program    answer = 23 * 37 - 158
    Sandbox    693

Each method's instruction is in prompts.toml, and its worked examples are in tasks/*.toml. The baselines and
ablations follow `solve`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .. import sandbox
from ..checks.answers import Answer, from_value, from_words, same_answer
from ..errors import ThinkTwiceError
from ..language import language_of
from ..models import Cost, Model, Reply, fill, total_cost
from ..shown import Shown
from ..text import find_program
from .task import WORDING, FewShotTask, load_task


@dataclass(frozen=True, repr=False)
class Solution(Shown):
    method: str
    question: str
    answer: Answer | None
    replies: tuple[Reply, ...]
    failure: str | None = None  # a reply's fault, "no program", or a sandbox status other than "ok"
    program: str | None = None
    run: sandbox.Run | None = None
    attempts: tuple["Solution", ...] = ()  # the samples of a vote, or the try before a repair

    @property
    def text(self) -> str:
        return self.replies[-1].text

    @property
    def cost(self) -> Cost:
        return total_cost(self.replies)

    def __str__(self) -> str:
        return f"{self.method}: {self.failure if self.answer is None else self.answer}"


def solve(
    model: Model, question: str, task: str | FewShotTask = "maths", *, temperature: float = 0.0, sample: int = 0
) -> Solution:
    """PAL: the model writes a program, and the sandbox computes the answer."""
    task = load_task(task)
    model.require_reading(question)
    reply = model.chat(task.prompt("pal", question), temperature=temperature, sample=sample)
    return run_reply(question, reply, task)


def run_reply(question: str, reply: Reply, task: FewShotTask) -> Solution:
    """Find the program in a reply, run it, and take its value."""
    program = find_program(reply.text)
    if program is None:
        return Solution("pal", question, None, (reply,), reply.fault or "no program")
    run = sandbox.run(program)
    answer = from_value(run.value, task.answer_type) if run.status == "ok" else None
    failure = run.status if run.status != "ok" else "no value" if answer is None else None
    return Solution("pal", question, answer, (reply,), reply.fault or failure, program, run)


def in_words(
    method: str,
    model: Model,
    question: str,
    task: str | FewShotTask = "maths",
    *,
    temperature: float = 0.0,
    sample: int = 0,
) -> Solution:
    """The methods in which the model states the answer itself."""
    task = load_task(task)
    model.require_reading(question)
    reply = model.chat(task.prompt(method, question), temperature=temperature, sample=sample)
    words = reply.text.rpartition("```")[2] if method == "no-interpreter" else reply.text
    answer = None if reply.fault else from_words(words, task.answer_type)
    return Solution(method, question, answer, (reply,), reply.fault or ("unreadable" if answer is None else None))


direct = partial(in_words, "direct")
chain_of_thought = partial(in_words, "cot")
no_interpreter = partial(in_words, "no-interpreter")  # the model writes the program, then guesses its value


def meaningless_names(model: Model, question: str, task: str | FewShotTask = "maths") -> Solution:
    """PAL, with examples whose variable names say nothing."""
    return replace(solve(model, question, load_task(task).with_meaningless_names()), method="meaningless-names")


def repair(model: Model, question: str, task: str | FewShotTask = "maths") -> Solution:
    """PAL, with one more try if the program fails. The model is shown its error."""
    task = load_task(task)
    first = solve(model, question, task)
    if first.failure is None or first.replies[0].fault:
        return replace(first, method="repair")
    error = first.run.error if first.run and first.run.error else first.failure
    chat = [
        *task.prompt("pal", question),
        {"role": "assistant", "content": first.text},
        {"role": "user", "content": fill(WORDING[language_of(question)]["repair"], error=error)},
    ]
    second = run_reply(question, model.chat(chat), task)
    return replace(second, method="repair", replies=first.replies + second.replies, attempts=(first,))


def vote(
    model: Model,
    question: str,
    task: str | FewShotTask = "maths",
    *,
    samples: int = 5,
    temperature: float = 0.7,
    method: Callable[..., Solution] = solve,
) -> Solution:
    """Sample several solutions and take the commonest answer. Failures have no vote."""
    if samples < 1:
        raise ThinkTwiceError("A vote needs at least one sample. Try samples=5.")
    tries = tuple(method(model, question, task, temperature=temperature, sample=n) for n in range(samples))
    replies = tuple(reply for attempt in tries for reply in attempt.replies)
    return replace(_commonest(tries), method="vote", replies=replies, attempts=tries)


def _commonest(tries: Sequence[Solution]) -> Solution:
    """A tie goes to the answer seen first."""
    voters = [attempt for attempt in tries if attempt.failure is None]
    if not voters:
        return replace(min(tries, key=lambda attempt: bool(attempt.replies[-1].fault)), answer=None)
    return max(voters, key=lambda one: sum(same_answer(other.answer, one.answer) for other in voters))


METHODS: dict[str, Callable[..., Solution]] = {
    "direct": direct,
    "cot": chain_of_thought,
    "pal": solve,
    "vote": vote,
    "repair": repair,
    "no-interpreter": no_interpreter,
    "meaningless-names": meaningless_names,
}
MOST_CALLS = dict.fromkeys(METHODS, 1) | {"vote": 5, "repair": 2}
