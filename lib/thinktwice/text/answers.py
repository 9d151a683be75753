"""Read the final answer out of a worded solution, in English or Chinese."""

import re
import unicodedata

from .amounts import Number, as_number, numbers, plain_fractions

_MARK = re.compile(
    r"""\\(?:boxed|fbox)\ ?\{(?P<boxed>(?:[^{}]|\{[^{}]{0,80}\}){1,200})\}
    | \#\#\#\#(?=\ {0,3}[-$]{0,2}\d)(?!\ {0,3}\d{1,2}[.)]\ [a-z])
    | \banswer(?:\ \([^)\n]{1,30}\)|\ to\ [^.\n]{1,60}?)?\ (?:is|(?:would|will|should|must)\ be)\b
        (?!\ (?:correct|right|wrong|helpful|clear|reasonable|based|rounded|in)\b)
    | 答案(?:应该|应|就)?[是为]
    | (?P<label>(?:\banswer|\bfinal\ result|答案|答|最终结果)["\ ]{0,2}[:=]
        |^[\#\ ]{0,7}(?:final\ )?answer$)""",
    re.VERBOSE | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<!approx)(?<!mrs)(?<!mr)(?<!ms)[.!?](?!\S)|[。;]|(?<!:)\n(?![ &]*=)")
_REMARK = re.compile(r"\b(?:because|since|which|as|assuming|given|if)\b|因为|其中|由于|\([^()]*[a-z一-鿿]{2}")
_NO_ANSWER = re.compile(r"unknown|undefined|impossible|(?:not|n't) (?:be )?(?:determin|known|possible)|无法|不能确定")
_ASIDE = re.compile(r"(?:\b(?:after|in|for|over|per|on|from|with|at|than|not|out of)(?: the| all)? \$?|不是)$")


_NEXT_PROBLEM = re.compile(r"^[# ]{0,7}(?:q|question|problem|问题?|题目) ?\d{0,3} ?:", re.MULTILINE)
_NOT_A_COUNT = re.compile(
    r"\b(?:once|twice|thrice|one of|(?:no|each|the|this|that|which|any) one)\b|[每这哪另]一|一起|第\d+|_\d"
)
_WEAK = re.compile(r"one|一|[a-z]+[- ](?:half|third|quarter|fourth|fifth|eighth|tenth)s?")
# 9π and 0.\overline{6} are not 9 and 0.
_SYMBOL = re.compile(r"[π√]|\\(?:pi|sqrt|overline|bar|dot|[dt]?frac)\b")


def read_number(text: str) -> int | float | None:
    """Return the last marked answer ("The answer is 42"), else the closing sentence's result, else None."""
    text = _first_problem(_plain(text))
    for mark in reversed(list(_MARK.finditer(text))[-20:]):
        rest = mark["boxed"] or text[mark.end() : mark.end() + 2000].lstrip(" :\n$[(")
        sentence = _SENTENCE_END.split(rest, maxsplit=1)[0][:400]
        if mark["label"] and _opens_working(sentence, rest[len(sentence) :]):
            continue
        if answer := _stated(sentence):
            return _exact(*answer)
        if _NO_ANSWER.search(sentence):
            return None
    return _closing(text[-20_000:])


def _plain(text: str) -> str:
    """Lower-case text with markdown, LaTeX, step numbers and unusual characters out of the way."""
    text = re.sub(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub(r"(?<![\^⁻⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]+|(?<=[a-z])\^\{?\d\}?|[①-⑳]", " ", text)
    text = re.sub(r"[¼-¾⅐-⅞]", r" \g<0>", text)
    text = re.sub(r"(?<=\d)(?:[ \u00a0\u2009\u202f]|\\[, ]|\{,\}|,\\!)(?=\d{3}(?![\d/]))", ",", text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–⁄萬億兩\r\t", "--/万亿两\n "))
    text = re.sub(r"(?!(?<=\d)M\b)[A-Z]+", lambda capitals: capitals[0].lower(), text)  # 2M is not 2m
    text = re.sub(r"\\(?:text|textbf|mathbf|mathrm)\{([^{}]{0,80})\}", r"\1", text)
    text = plain_fractions(text.replace("<answer>", "answer:"))
    text = re.sub(r"\^\{([-+]?\d{1,3})\}", r"^\1", text).replace("\\times", "×").replace("\\approx", "=")
    text = re.sub(r"\*\*|__|`|<<[^<>]{0,80}>>|</?[a-z]{1,9}\d?>|\\(?=[$%])|\\[,;!()\[\]]", "", text)
    text = re.sub(r"(?m)^ {0,8}\d{1,2}[.)、] (?=\S)|\bstep \d+|步骤 ?\d+", "", text)
    return re.sub(r" +", " ", text).replace("≈", "=")


def _first_problem(text: str) -> str:
    """A small model may answer, then invent the next problem and answer that too."""
    answered = _MARK.search(text)
    following = _NEXT_PROBLEM.search(text, answered.end()) if answered else None
    return text[: following.start()] if following else text


def _opens_working(sentence: str, later: str) -> bool:
    """Whether "Answer:" heads a whole solution, not its result."""
    if re.match(r"first\b|let's|let us|to (?:find|solve|calculate)|we (?:need|can|know)|首先|先", sentence):
        return True
    more_work = "=" in re.split(r"check|verif|explanation|note|because|验|解析", later, maxsplit=1)[0]
    return more_work and ("=" in sentence or not any(number.span[0] == 0 for number in numbers(sentence, maths=True)))


def _stated(sentence: str) -> tuple[Number, str] | None:
    """The number that one sentence gives as the answer, with the words in which it was found."""
    remark = _REMARK.search(sentence)
    if remark and _counts(sentence[: remark.start()]):
        sentence = sentence[: remark.start()]
    if "=" in sentence and not re.match(r"[-$]*[\d.,]+[ a-z]*(?:, |,(?!\d)|:|\()", sentence):
        result = sentence.rpartition("=")[2]
        return next(((number, result) for number in _counts(result)), None)
    found = _counts(sentence)
    found = [number for number in found if not _is_aside(number, sentence)] or found
    if not found:
        return None
    between = sentence[found[0].span[1] : found[1].span[0]] if len(found) > 1 else ""
    is_subject = re.search(r"^[^,]*(?:[是为共有了要需]|\b(?:is|are|costs?|has|have|makes?)\b)", between)
    return found[-1] if is_subject else found[0], sentence


def _closing(text: str) -> int | float | None:
    """The last number, unless it only trails a result, as 4 does in "4 × 21 = 84. She earns $84 in 4 days."."""
    found = _counts(text)
    if not found:
        return None
    start = max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, found[-1].span[0])), default=0)
    working = [number.exact for number in found if number.span[0] < start]
    results = [number for number in found if text.endswith(("=", "= ", "=$", "= $"), 0, number.span[0])]
    result = results[-1].exact if results else working[-1] if working else None
    closing = found[len(working) :]
    repeats = [place for place, number in enumerate(closing) if number.exact == result]
    if not repeats:
        return _exact(closing[-1], text)
    answer, *later = closing[repeats[-1] :]
    for number in later:
        is_new = number.exact not in working and not _is_aside(number, text)
        if is_new or text.endswith(("is ", "is $", "是"), 0, number.span[0]):
            answer = number
    return _exact(answer, text)


def _counts(text: str) -> list[Number]:
    """The numbers that could be an answer. Beside others, "one" and 一 are more often a pronoun or an article."""
    found = numbers(_NOT_A_COUNT.sub(lambda words: "~" * len(words[0]), text), maths=True)
    strong = [
        number
        for number in found
        if number.span[0] == 0 or not _WEAK.fullmatch(text, *number.span) or text.startswith(" left", number.span[1])
    ]
    return strong or found


def _is_aside(number: Number, text: str) -> bool:
    return bool(_ASIDE.search(text[max(0, number.span[0] - 20) : number.span[0]]))


def _exact(number: Number, text: str) -> int | float | None:
    before, after = text[max(0, number.span[0] - 30) : number.span[0]], text[number.span[1] : number.span[1] + 30]
    touching = re.split("[ =]", before)[-1] + re.split(r"(?<=.) |[,\u4e00-\u9fff]", after)[0]
    return None if _SYMBOL.search(touching) else as_number(number.exact)
