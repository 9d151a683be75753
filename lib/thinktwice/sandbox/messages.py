"""Say why a run failed, and whether the program or the interpreter is to blame."""

import builtins
import collections
import datetime
import decimal
import importlib
import re

from ..errors import printable
from ..language import phrase
from .imports import BUILT_IN
from .results import Limits, Status, Stopped
from .values import without_addresses

MAX_LENGTH = 200
NO_FILES = phrase("The sandbox does not allow access to files.")
NO_ENVIRONMENT = phrase("The sandbox does not allow access to environment variables.")

# Modules and names that exist to reach outside the program.
REFUSED = {
    phrase("network access"): "aiohttp ftplib http httpx requests smtplib socket ssl urllib urllib3 webbrowser",
    phrase("access to files"): "dbm fileinput glob shelve shutil sqlite3 tarfile tempfile zipfile",
    phrase("access to this computer"): "ctypes getpass multiprocessing os platform psutil signal subprocess winreg",
    phrase("imports from this computer"): "__import__ builtins importlib pip runpy",
    phrase("keyboard input"): "input",
}

# Errors that the interpreter raises where Python would not.
GAPS = re.compile(
    r"[Mm]onty|too deeply nested"
    r"|^(TypeError|AttributeError|ImportError): .*\b(relativedelta|dateutil)\b"
    r"|^TypeError: .* for [*/%]+=?: (?=.*timedelta)(?=.*'float'|.*timedelta.*timedelta)"
)


def too_slow(limits: Limits) -> Stopped:
    return Stopped("timeout", phrase("The program ran past the time limit of {seconds:g} s.", seconds=limits.seconds))


def explain(error: BaseException, line: int | None, depth: int, code: str, limits: Limits) -> Stopped:
    """Turn an exception from the interpreter into a status and a one-line message. It came `depth` calls deep."""
    if isinstance(error, TimeoutError) and "limit exceeded" in str(error):
        return too_slow(limits)
    if isinstance(error, MemoryError):
        size = limits.memory / 2**20
        return Stopped("memory", phrase("The program went over the memory limit of {size:g} MB.", size=size))
    if isinstance(error, RecursionError) and depth < 100:  # calls made by a built-in, such as `map`, nest far less
        return Stopped(
            "unsupported", phrase("The sandbox does not support recursion this deep here. Use a loop."), line
        )
    detail = str(error)
    if len(error.args) == 1:
        detail = str(error.args[0])
    status, message = _classify(type(error).__name__, detail[: 10 * MAX_LENGTH], code)
    tidy = " ".join(without_addresses(printable(message)).split())
    if len(tidy) > MAX_LENGTH:
        tidy = tidy[: MAX_LENGTH - 3] + "..."
    if tidy == message:
        return Stopped(status, message, line)  # a phrase, which can still be translated
    return Stopped(status, tidy, line)


def _classify(kind: str, detail: str, code: str) -> tuple[Status, str]:
    text = f"{kind}: {detail}".removesuffix(": ")
    if detail in (NO_FILES, NO_ENVIRONMENT):
        return "error", detail
    if missing := _missing_from_sandbox(kind, detail):
        for what, names in REFUSED.items():
            if missing.partition(".")[0] in names.split():
                return "error", phrase("The sandbox does not allow {what} ({missing}).", what=what, missing=missing)
        if kind == "ModuleNotFoundError":
            return "unsupported", (
                phrase(
                    "The sandbox has no module {missing}, and does not allow imports from this computer.",
                    missing=missing,
                )
            )
        return "unsupported", phrase("The sandbox does not support {missing}.", missing=missing)
    if "monty" in detail.lower() and (feature := re.search(r"does not (?:yet )?support (.*)", detail)):
        return "unsupported", phrase("The sandbox does not support {feature}.", feature=feature[1])
    if (
        GAPS.search(text)
        or kind == "SystemExit"
        or (kind == "NotImplementedError" and kind not in code)
        or ("not supported between" in detail and re.search(r"def __[lg][te]__|order=True", code))
        or ("'float' object cannot be" in detail and "timedelta(" in code and "range(" not in code)
    ):
        return "unsupported", phrase("The sandbox does not support this ({text}).", text=text)
    return "error", text


def _missing_from_sandbox(kind: str, detail: str) -> str | None:
    """The name that an error complains of, if full Python would have had it."""
    quoted: list[str] = re.findall(r"'([\w.]+)'", detail)
    match kind, quoted:
        case "ModuleNotFoundError", [module, *_]:
            return module
        case "NameError", ["_" | "credits" | "license" | "copyright" | "display"]:
            return None  # a shell adds these to the built-ins
        case "NameError", [name] if hasattr(builtins, name) or name in ("exit", "quit"):
            return name
        case ("ImportError", [name, owner]) | ("AttributeError", [owner, name]) if _python_has(owner, name):
            return f"{owner}.{name}"
    return None


def _python_has(owner: str, name: str) -> bool:
    if owner == "generator":
        return name in ("close", "send", "throw")
    if owner == "function":
        return hasattr(_python_has, name)
    if owner in BUILT_IN and hasattr(importlib.import_module(owner), name):
        return True
    homes = (builtins, collections, datetime, decimal, re)
    kinds = [getattr(home, owner.rpartition(".")[2], None) for home in homes]
    return any(isinstance(kind, type) and hasattr(kind, name) for kind in kinds)
