"""thinktwice calibrate"""

import argparse
from pathlib import Path

from ..errors import ThinkTwiceError
from ..judge import Calibration, calibrate
from ..judge.measuring import items
from ..language import LANGUAGES
from .common import add_model_options, emit, model_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", nargs="*", metavar="QUESTION", help="default: all of the judge's questions")
    parser.add_argument("--lang", choices=LANGUAGES, help="default: both")
    parser.add_argument("--no-test", action="store_true", help="only set the bands, and do not measure the errors")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: the file from which this model is judged")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    model = model_from(options)
    languages = [language for language in LANGUAGES if options.lang in (None, language) and model.judges(language)]
    if not languages:
        raise ThinkTwiceError(f"{model.name} is too small to answer the judge's questions. Choose a larger model.")
    results = []
    for language in languages:
        for question in options.questions or items("development", language):
            results.append(calibrate(model, question, language, test=not options.no_test, out=options.out))
    emit(options, [result.stored() for result in results], "\n".join(map(_line, results)))


def _line(result: Calibration) -> str:
    bands = " and ".join(f"{band.low:.1%} to {band.high:.1%}" for band in result.bands.values())
    line = f"{result.question} ({result.language}): unsure from {bands}"
    if result.wrong is None:
        return line
    return f"{line}; wrong {result.wrong!r}; unsure {result.unsure!r}"
