"""thinktwice grade"""

import argparse
import itertools
import sys
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tqdm import tqdm

from ..course.assignments import ASSIGNMENTS
from ..course.grading import Grade, grade, without_spares
from ..course.grading.isolation import require_isolation
from ..course.grading.journal import Journal
from ..course.grading.reports import most_missed, write_reports
from ..course.grading.running import Terms
from ..course.grading.submissions import Submission, find_submissions
from ..course.grading.trial import Trial
from ..errors import ThinkTwiceError
from ..language import LANGUAGES
from ..measure import Rate
from ..settings import digest
from .common import add_model_options, count, emit, model_from

WARNING = "Without isolation, students' code can read your files and keys, use your network, and change any grade."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="a notebook, a folder, or a zip such as Canvas, Blackboard, Moodle or Gradescope gives",
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="a new folder for the results; default: grades")
    parser.add_argument("--timeout", type=float, default=20.0, metavar="SECONDS", help="for each cell; default: 20")
    parser.add_argument("--lang", choices=LANGUAGES, help="of the feedback; default: that of each notebook")
    add_model_options(parser, "also score assignments with this model, such as embedded; default: no model")
    unseen = parser.add_mutually_exclusive_group()
    unseen.add_argument("--seed", metavar="SECRET", help="with --model: draw the unseen items from this word or number")
    unseen.add_argument("--items", type=Path, metavar="FILE", help="with --model: your own items for one assignment")
    parser.add_argument("--n", type=count, default=20, help="how many items a seed draws; default: 20")
    parser.add_argument("--no-isolation", action="store_true", help="let the notebooks reach your files and network")
    parser.epilog = "Each submission is isolated with bubblewrap. A run that was stopped resumes with the same command."


def run(options: argparse.Namespace) -> int:
    if not options.timeout > 0:
        raise ThinkTwiceError("--timeout must be above 0. Try --timeout 20.")
    submissions = find_submissions(options.paths)
    trial = trial_from(options, submissions)
    path = journal_path(options, trial)
    if options.no_isolation:
        print(WARNING, file=sys.stderr)
    else:
        require_isolation()
    path.parent.mkdir(parents=True, exist_ok=True)
    journal, baselines = Journal(path), {}
    if journal.results:
        print(f"Resuming. {journal.progress()}", file=sys.stderr)
    try:
        if trial:
            for lesson in trial.items:
                baselines[lesson] = Rate.of(journal.once(f"baseline {lesson}", partial(trial.baseline, lesson)))
        terms = Terms(options.timeout, not options.no_isolation, options.lang, trial)
        with closing(grade(submissions, terms, journal)) as graded:
            grades = without_spares(list(tqdm(graded, "Grading", len(submissions), leave=False, disable=None)))
        report(options, grades, baselines, path.parent)
    except KeyboardInterrupt:
        print(f"thinktwice: stopped. {journal.progress()} Run the same command to go on.", file=sys.stderr)
        return 130
    except ThinkTwiceError:
        if journal.results:
            advice = "The same command resumes, also with a higher cap on the model."
            print(journal.progress(), advice, file=sys.stderr)
        raise
    path.unlink(missing_ok=True)
    return 0


def report(options: argparse.Namespace, grades: list[Grade], baselines: dict[str, Rate], folder: Path) -> None:
    data, lines = [], []
    for one, page in zip(grades, write_reports(grades, folder), strict=True):
        data.append(asdict(one) | {"score": one.score, "max_score": one.max_score, "feedback": folder / page})
        lines.append(f"{one.score}/{one.max_score}  {one.student}  {one.file}")
        lines += [f"     {note}" for note in one.notes]
        if one.unseen and one.lesson:
            data[-1] |= {"unseen": one.unseen.as_json(), "baseline": baselines[one.lesson].as_json()}
            lines.append(f"     unseen items: {one.unseen}; baseline: {baselines[one.lesson]}")
    missed = [f"  {n} of {total}: {lesson}, {title}" for lesson, title, n, _, _, total in most_missed(grades) if n]
    if missed:
        lines += ["", "Missed most:", *missed[:5]]
    emit(options, data, "\n".join(lines))
    print(f"The gradebook and the feedback are in {folder}.", file=sys.stderr)


def trial_from(options: argparse.Namespace, submissions: list[Submission]) -> Trial | None:
    if not (options.model or options.base_url or options.seed or options.items):
        return None
    if not (options.model and (options.seed or options.items) and options.n):
        raise ThinkTwiceError("Unseen items need --model, and --items FILE or --seed SECRET with --n above 0.")
    lessons = {submission.work.lesson for submission in submissions}
    tasks = {lesson: task for lesson, task in ASSIGNMENTS.items() if lesson in lessons}
    if not tasks:
        raise ThinkTwiceError("--model scores assignments, and none was handed in. Grade these without it.")
    if options.items and len(tasks) > 1:
        raise ThinkTwiceError(f"One file cannot hold items for {' and '.join(tasks)}. Grade one assignment at a time.")
    items = {
        lesson: task.read(options.items) if options.items else task.items(options.seed, options.n)
        for lesson, task in tasks.items()
    }
    return Trial(model_from(options).for_measuring(), items)


def journal_path(options: argparse.Namespace, trial: Trial | None) -> Path:
    """Where this run keeps its work until it ends. The name tells it from a run with other files or options."""
    given: list[object] = [sorted(str(path.resolve()) for path in options.paths)]
    given += [options.timeout, options.lang, options.no_isolation]
    if trial:
        items = {lesson: [(item.question, item.answer) for item in items] for lesson, items in trial.items.items()}
        given += [trial.model.name, trial.model.address, items]
    name = f"unfinished-{digest(given)[:16]}.jsonl"
    for folder in [options.out] if options.out else sorted(Path().glob("grades*")):
        if (folder / name).is_file():
            return folder / name
    return empty_folder(options.out) / name


def empty_folder(wanted: Path | None) -> Path:
    """Earlier results may hold a teacher's corrections, so they are never overwritten."""
    folder, numbers = wanted or Path("grades"), itertools.count(2)
    while folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        if not wanted:
            folder = Path(f"grades-{next(numbers)}")
        elif any(wanted.glob("unfinished-*.jsonl")):
            raise ThinkTwiceError(f"{wanted} holds an unfinished run. Repeat its command, or give --out a new folder.")
        else:
            raise ThinkTwiceError(f"{wanted} is already in use. Give --out a new or empty folder.")
    return folder
