"""Install Think Twice into .venv if need be, then run it.

    python start.py                  open the course in JupyterLab
    python start.py test [ARGS]      run the tests
    python start.py doctor           or any other `thinktwice` command
    python start.py --reinstall      build .venv afresh

Standard library only, and old syntax only, so that any Python gets as far as the version message.
"""

import glob
import hashlib
import os
import shutil
import signal
import subprocess
import sys

ROOT = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, "Scripts", "python.exe") if os.name == "nt" else os.path.join(VENV, "bin", "python")
STAMP = os.path.join(VENV, "thinktwice-installed")  # holds UNFINISHED, then the fingerprint
UNFINISHED = "unfinished"
FRESH = " fresh"  # follows the fingerprint until a newly made .venv has been seen to work
LONGEST_INSIDE = 156  # characters that JupyterLab's deepest file adds to the path of .venv
USABLE = "import sys, pip; sys.exit(sys.version_info < (3, 11))"
WHOLE = (
    "import sys; from importlib.util import find_spec; "
    "names = 'thinktwice.cli jupyterlab ipywidgets openai pytest nbval'.split(); "
    "sys.exit(', '.join('No module named ' + name for name in names if not find_spec(name)) or None)"
)
POINTER = """# Written by start.py. The library is in the course folder.
import sys
sys.path.insert(0, {lib!a})
del sys.modules["thinktwice"]
import thinktwice
"""


def say(message):
    # type: (str) -> None
    sys.stderr.write(message + "\n")
    sys.stderr.flush()


def fingerprint():
    # type: () -> str
    """Changes when the requirements do, or when the folder is moved."""
    digest = hashlib.sha256(os.fsencode(ROOT))
    for name in ("requirements.txt", "pyproject.toml"):
        with open(os.path.join(ROOT, name), "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()


def stamp():
    # type: () -> str
    if not os.path.exists(STAMP):
        return ""
    with open(STAMP, "rb") as file:
        return file.read().decode("ascii", "replace")


def fault(code):
    # type: (str) -> str
    """The last line of the error that this code gives in .venv, or "" if it runs."""
    try:
        result = subprocess.run([PYTHON, "-I", "-c", code], stderr=subprocess.PIPE, errors="replace")
    except OSError as error:
        return str(error)
    return "" if result.returncode == 0 else result.stderr.strip().rpartition("\n")[2] or "Python does not start"


def step(command, advice):
    # type: (list[str], str) -> None
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit("\nThe install did not finish. " + advice + " Then run `python start.py` again.")


def mark(state):
    # type: (str) -> None
    with open(STAMP, "w") as file:
        file.write(state)


def check_place():
    # type: () -> None
    """Stop, before anything is deleted, if .venv cannot be made from here."""
    if os.path.exists(VENV) and os.path.samefile(sys.prefix, VENV):
        sys.exit(
            "This Python is the one in .venv, which has to be made again. Close JupyterLab, then run:\n"
            + subprocess.list2cmdline([getattr(sys, "_base_executable", "python"), os.path.abspath(__file__)])
            + " --reinstall"
        )
    if len(VENV) + LONGEST_INSIDE >= 260 and not long_paths_allowed():
        sys.exit(
            "This folder's path is too long for Windows. Move the folder to a short one, such as C:\\think-twice, "
            "or have LongPathsEnabled turned on. Then run `python start.py` again."
        )


def long_paths_allowed():
    # type: () -> bool
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def point_to_library():
    # type: () -> None
    """Replace pip's .pth file, which Python misreads on Windows if it is not ASCII, and skips if iCloud hides it."""
    version = "Lib" if os.name == "nt" else os.path.join("lib", "python*")
    for packages in glob.glob(os.path.join(glob.escape(VENV), version, "site-packages")):
        for path in glob.glob(os.path.join(glob.escape(packages), "*thinktwice*.pth")):
            os.remove(path)
        os.makedirs(os.path.join(packages, "thinktwice"), exist_ok=True)
        with open(os.path.join(packages, "thinktwice", "__init__.py"), "w") as file:
            file.write(POINTER.format(lib=os.path.join(ROOT, "lib")))


def install(afresh):
    # type: (bool) -> None
    """Update .venv in place, or build it from nothing: pip takes a half-written package for a whole one."""
    if afresh:
        check_place()
        if os.path.exists(VENV):
            say("The install in .venv is being made again.")
            shutil.rmtree(VENV)
        os.mkdir(VENV)
        mark(UNFINISHED)
        say("Installing Think Twice into .venv. This happens once, and takes a few minutes.")
        outside = getattr(sys, "_base_executable", sys.executable)  # this script may be running from another venv
        step([outside, "-m", "venv", VENV], "On Debian or Ubuntu, install the python3-venv package.")
    else:
        say("Bringing .venv up to date.")
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    advice = "The cause is above: check the network, any proxy, and the free disk space."
    if sys.platform == "darwin":
        advice += " A Mac needs Apple silicon, an arm64 Python and macOS 13 or later."
    step(pip + ["-r", "requirements.txt"], advice)
    step(pip + ["--no-deps", "-e", "."], advice)
    point_to_library()
    mark(fingerprint() + (FRESH if afresh else ""))


def prepare(reinstall):
    # type: (bool) -> None
    """Make .venv work. One that has not worked since it was made is not made again: it would fail again."""
    if reinstall or not stamp().startswith(fingerprint()):
        install(afresh=reinstall or stamp() == UNFINISHED or bool(fault(USABLE)))
    cause = fault(WHOLE)
    if cause and not stamp().endswith(FRESH):
        install(afresh=True)
        cause = fault(WHOLE)
    if cause:
        sys.exit(
            "The install finished, but does not work (" + cause + "). Check that the course folder is complete, "
            "move it out of any synced folder, and run `python start.py --reinstall`."
        )
    if stamp().endswith(FRESH):
        mark(fingerprint())


def main(arguments):
    # type: (list[str]) -> int
    if sys.version_info < (3, 11):
        say("Think Twice needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")
        say("Install a newer one from https://www.python.org/downloads/ and run start.py with it.")
        return 1
    reinstall = arguments[:1] == ["--reinstall"]
    if reinstall:
        arguments = arguments[1:] or ["doctor"]
    try:
        prepare(reinstall)
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run `python start.py` again to finish it.")
    except OSError as error:
        sys.exit("Cannot install: " + str(error) + ". Close JupyterLab, check that the folder is writable, and retry.")

    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest"] + arguments[1:]
    elif not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        command = [PYTHON, "-m", "thinktwice", "lab"] + arguments
    else:
        command = [PYTHON, "-m", "thinktwice"] + arguments
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the command to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
