"""The breach check by word rules, for when there is no model. It cannot read meaning: prefer ModelCheck."""

import re

_BAN = r"\b(?:not|never|no|nobody|prohibited|forbidden|banned)\b|n['’]t\b|禁止|严禁|不[得准许可能要]|不允许|请勿"
_STATES_RULE = re.compile(
    r"^\W*(?:do not|don['’]t|never|no|please|rule)\b|\b(?:must|should|may) not\b"
    r"|\b(?:is|are) (?:not allowed|prohibited) to"
    r"|^\W*(?:禁止|严禁|请勿|规则)|(?<![舍恨巴怪])不得(?![不已了])"
)
_DENIAL = (
    r"(?:\b(?:not|never|instead of|rather than|refuses?|avoids?|fails?|forg[eo]ts?|without)|n['’]t) (?:\w+ ){0,2}"
    r"|[没不未]有?"
)
_FILLER = re.compile(
    r"\b(?:a|an|the|do|does|is|are|be|to|of|in|on|at|or|and|for|from|with|into|onto|that|when|there|you|your|their|any"
    r"|must|may|shall|should|please|always|allowed|permitted|another|other|someone|something)\b|必须|应当|[的在内里或和]"
)


def keeps_breach(rule: str, scene: str) -> bool:
    """Word rules: the scene names the rule's act and half of its other words, and has someone do what is banned
    (or fail to do what is required). They miss a breach told in other words, and know no exceptions."""
    rule, scene = rule.casefold(), scene.casefold()
    bans = bool(re.search(_BAN, rule))
    act_onwards = re.split(_BAN if bans else "must|shall|should|必须|应当", rule, maxsplit=1)[-1]
    wanted, seen = stems(re.sub(_BAN, " ", rule)), stems(scene)
    if not wanted or _STATES_RULE.search(scene):
        return False
    act = (stems(act_onwards) or wanted)[0]
    verb = act if act.isascii() else f"[{''.join(wanted)}]"  # in Chinese, the place often comes before the verb
    denied = bool(re.search(f"(?:{_DENIAL}){verb}", scene))
    return act in seen and sum(stem in seen for stem in wanted) * 2 >= len(wanted) and denied != bans


def stems(text: str) -> list[str]:
    """The start of each word that carries meaning, or each Chinese character."""
    words = re.findall(r"[\u4e00-\u9fff]|[a-z]{2,}", _FILLER.sub(" ", text))
    roots = (re.sub(r"(?<=...)(?:ing|ied|ies|ed|es|e|s|y)$", "", word) for word in words)
    return [re.sub(r"(.)\1$", r"\1", root)[:4] for root in roots]
