"""Start a submission under bubblewrap, where it sees Python and the library, and nothing else of this machine."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

from ...errors import ThinkTwiceError
from ...settings import PACKAGED

LIBRARY = Path(__file__).parents[2]
WORK = "/home/student"  # in memory, and gone when the submission ends
FOLDER_SIZE = 100 * 2**20
SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
INHERITED = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "LANG", "LD_LIBRARY_PATH")
WAYS_ON = (
    "Install bubblewrap 0.8 or later (`sudo apt install bubblewrap`). It needs Linux with user namespaces allowed, so "
    "on Windows or a Mac, grade in WSL 2 or a Linux virtual machine. If you trust every notebook with your files and "
    "keys, add --no-isolation."
)


def require_isolation() -> None:
    if obstacle := isolation_obstacle():
        raise ThinkTwiceError(f"Nothing was graded, as students' code cannot be isolated here: {obstacle}. {WAYS_ON}")


def isolation_obstacle() -> str | None:
    """Why Python cannot run in isolation on this machine. None if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    command = isolate([sys.executable, "-c", "import psutil, thinktwice"])
    trial = subprocess.run(command, env=environment(WORK), stdin=subprocess.DEVNULL, capture_output=True)
    if trial.returncode == 0:
        return None
    last_line = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"bubblewrap failed ({last_line})"


def environment(home: str) -> dict[str, str]:
    """What Python needs to start, and none of the teacher's keys."""
    variables = {name: os.environ[name] for name in INHERITED if name in os.environ}
    variables |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "THINKTWICE_HOME"), home)
    variables |= {"PYTHONPATH": str(LIBRARY.parent), "PYTHONUSERBASE": site.getuserbase(), "PYTHONUTF8": "1"}
    variables |= {"THINKTWICE_MODE": "replay", "OPENBLAS_NUM_THREADS": "1"}
    variables["PIP_NO_INDEX"] = "1"  # a stray %pip line must not download into the teacher's install
    return variables


def isolate(command: list[str]) -> list[str]:
    """The same command, with its own files, network and processes. All that it starts ends with it."""
    options = ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    options += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    for folder in WORK, "/tmp", "/dev/shm":
        options += ["--size", str(FOLDER_SIZE), "--tmpfs", folder]
    options += _python_mounts()
    for folder in "/proc", "/dev", "/":
        options += ["--remount-ro", folder]
    return [shutil.which("bwrap") or "bwrap", *options, "--chdir", WORK, "--", *command]


def _python_mounts() -> list[str]:
    """Python's files, to read only. A virtual environment's scripts are left out, as `activate` can hold a key."""
    interpreter = Path(sys.executable).resolve()
    packages = [Path(folder) for folder in site.getsitepackages()]
    programs = [interpreter, Path(sysconfig.get_path("scripts"), "monty")]
    if site.ENABLE_USER_SITE:
        packages.append(Path(site.getusersitepackages()))
        programs.append(Path(site.getuserbase(), "bin", "monty"))
    paths = [Path(path) for path in SYSTEM]
    for prefix in Path(sys.base_prefix), Path(sys.base_prefix).resolve():
        paths += [prefix / "lib", prefix / "lib64"]
    paths += [Path(sys.prefix, "pyvenv.cfg"), *packages, *programs, LIBRARY]

    options: list[str] = []
    shown: list[Path] = []
    for path in paths:
        if path.exists() and not _is_inside(path, shown):
            options += ["--ro-bind", str(path), str(path)]
            shown.append(path)
    if not _is_inside(Path(sys.executable), shown):
        options += ["--symlink", str(interpreter), sys.executable]
    for folder in packages:
        if (folder / PACKAGED).is_dir():  # a wheel brings the solutions with it
            for name in _names_of(folder / PACKAGED, shown):
                options += ["--tmpfs", name, "--remount-ro", name]
    return options


def _is_inside(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _names_of(folder: Path, shown: list[Path]) -> list[str]:
    """Each path that leads to a folder. There can be several, as where /lib is a link to /usr/lib."""
    real = folder.resolve()
    return [str(path / real.relative_to(path.resolve())) for path in shown if real.is_relative_to(path.resolve())]
