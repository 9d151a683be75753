"""PAL's rivals, ablations and extensions. All of them are shown the same worked examples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..errors import ThinkTwiceError
from ..language import language_of
from ..measure.marking import same_answer
from ..models import Model, fill
from .loop import Solution, run_reply, solve
from .reading import closing_answer
from .task import WORDING, FewShotTask, load_task


def in_words(method: str, model: Model, question: str, task: str | FewShotTask = "maths") -> Solution:
    """The methods in which the model states the answer itself."""
    task = load_task(task)
    model.require_reading(question)
    reply = model.chat(task.prompt(method, question))
    if reply.fault:
        return Solution(method, question, None, (reply,), reply.fault)
    answer = closing_answer(reply.text, task.answer_type)
    if answer is None:
        return Solution(method, question, None, (reply,), "no closing line")
    return Solution(method, question, answer, (reply,))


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
    if not first.failure or first.replies[0].fault:
        return replace(first, method="repair")
    chat = [
        *task.prompt("pal", question),
        {"role": "assistant", "content": first.text},
        {"role": "user", "content": fill(WORDING[language_of(question)]["repair"], error=first.error)},
    ]
    second = run_reply(question, model.chat(chat), task)
    return replace(second, method="repair", replies=first.replies + second.replies, attempts=(first,))


def vote(model: Model, question: str, task: str | FewShotTask = "maths", *, samples: int = 5) -> Solution:
    """Sample several programs and take the commonest answer. Failures have no vote, and a tie goes to the first."""
    if samples < 1:
        raise ThinkTwiceError("A vote needs at least one sample. Try samples=5.")
    tries = tuple(solve(model, question, task, temperature=0.7, sample=n) for n in range(samples))
    if voters := [attempt for attempt in tries if not attempt.failure]:
        winner = max(voters, key=lambda one: sum(same_answer(other.answer, one.answer) for other in voters))
    else:
        winner = min(tries, key=lambda attempt: bool(attempt.replies[0].fault))
    return replace(winner, method="vote", replies=tuple(attempt.replies[0] for attempt in tries), attempts=tries)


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


def require_method(method: str) -> None:
    if method not in METHODS:
        raise ThinkTwiceError(f"PAL has no method {method!r}. Use one of {', '.join(METHODS)}.")
