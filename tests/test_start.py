"""start.py, with real venv and pip, on a tiny stand-in project that needs no network."""

import importlib.util
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from unittest.mock import MagicMock

import pytest

ROOT = Path(__file__).parents[1]
BACKEND = """
import os, zipfile

def build_editable(folder, *_, **__):
    name = "thinktwice-0-py3-none-any.whl"
    files = {f"{module}.py": "" for module in ("jupyterlab", "ipywidgets", "openai", "nbval")}
    files["pytest.py"] = "import sys; print('pytest', *sys.argv[1:]); sys.exit(3)"
    files["_thinktwice.pth"] = os.path.abspath("lib").encode() + b"\\xff"  # unreadable, as in another code page
    files["thinktwice-0.dist-info/METADATA"] = "Metadata-Version: 2.1\\nName: thinktwice\\nVersion: 0\\n"
    files["thinktwice-0.dist-info/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files["thinktwice-0.dist-info/RECORD"] = ""
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name
"""


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "José [课程]").mkdir()
    (library := folder / "lib" / "thinktwice").mkdir(parents=True)
    for name in "__init__.py", "cli.py":
        (library / name).touch()
    (library / "__main__.py").write_text("import sys; print('thinktwice', *sys.argv[1:]); sys.exit(3)")
    shutil.copy(ROOT / "start.py", folder)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]')
    return folder


def start(project, *arguments, python=sys.executable):
    environment = os.environ | {"PIP_NO_INDEX": "1", "PYTHONPATH": ""}
    command = [python, project / "start.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", errors="replace")


def test_a_broken_install_recovers_and_a_second_start_installs_nothing(project):
    (project / "requirements.txt").write_text("./not-here.whl")
    broken = start(project)
    assert broken.returncode == 1
    assert "did not finish" in broken.stderr
    assert "Traceback" not in broken.stderr

    (project / "requirements.txt").write_text("")
    (lost := project / "lib" / "thinktwice" / "cli.py").unlink()
    in_vain, once_more = start(project), start(project)
    assert in_vain.stderr.count("being made again") == 1
    assert once_more.stderr.startswith("The install finished, but does not work (No module named thinktwice.cli)")

    lost.touch()
    mended = start(project)
    assert (mended.stdout.strip(), mended.returncode) == ("thinktwice lab", 3)

    for arguments, command in (["test", "-q"], "pytest -q"), (["solve", "1 + 1"], "thinktwice solve 1 + 1"):
        again = start(project, *arguments)
        assert (again.stdout.strip(), again.stderr) == (command, "")

    (own := project / ".venv" / "my-own-package").touch()
    (project / "requirements.txt").write_text("# changed")
    assert "up to date" in start(project).stderr
    assert own.exists()

    inside = project / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    refused = start(project, "--reinstall", python=inside)
    assert (refused.returncode, own.exists()) == (1, True)
    assert refused.stderr.strip().endswith("--reinstall") and str(inside) not in refused.stderr


def load(project):
    spec = importlib.util.spec_from_file_location("start", project / "start.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_a_path_too_long_for_windows_is_named_before_anything_is_installed(project, monkeypatch):
    script, registry = load(project), MagicMock()
    script.VENV = str(project / ("deep" * 25) / ".venv")
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setitem(sys.modules, "winreg", registry)
        registry.QueryValueEx.return_value = (1, 4)
        script.check_place()
        registry.QueryValueEx.return_value = (0, 4)
        with pytest.raises(SystemExit, match="too long for Windows"):
            script.install(afresh=True)


def test_the_deepest_installed_file_is_allowed_for(project):
    files = [file for file in metadata.files("jupyterlab") if file.suffix != ".pyc" and file.parts[0] != ".."]
    assert max(len(f"/Lib/site-packages/{file}") for file in files) <= load(project).LONGEST_INSIDE


def test_an_old_python_is_told_so(project):
    pretend = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path('start.py', run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", pretend], cwd=project, capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs Python 3.11 or later" in result.stderr
    assert not (project / ".venv").exists()
