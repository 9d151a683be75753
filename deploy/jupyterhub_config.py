"""JupyterHub for a large course: each student gets their own copy, and all share one model server.

    jupyterhub -f deploy/jupyterhub_config.py

Run it as root, from an environment that every account can read. docs/classroom.md has the steps.
"""

import os
import sys

from thinktwice.cli.lab import CLEAN_SAVES, ROOM_FOR_UPLOADS

c = get_config()  # noqa: F821

# The model server, such as vLLM or `thinktwice serve`. Students can read this key, so never use a paid one.
c.Spawner.environment = {
    name: os.environ[name] for name in ("THINKTWICE_MODEL", "THINKTWICE_BASE_URL", "THINKTWICE_API_KEY")
}

# Students sign in with their accounts on this machine, and only members of this group may.
c.PAMAuthenticator.allowed_groups = {os.environ.get("COURSE_GROUP", "students")}
c.JupyterHub.bind_url = os.environ.get("COURSE_URL", "http://127.0.0.1:8000")  # put HTTPS in front of it

# Each server runs as its student. It first makes or updates ~/think-twice, which only they can read.
START = """
import os, sys
from pathlib import Path
from jupyterhub.singleuser import main
from thinktwice.course.copies import update_copy

os.umask(0o077)
(folder := Path.home() / "think-twice").mkdir(exist_ok=True)
update_copy(folder)
os.chdir(folder)
sys.exit(main())
"""
c.Spawner.cmd = [sys.executable, "-I", "-c", START]
c.Spawner.args = [
    "--KernelManager.transport=ipc",  # a kernel on a TCP port could be overheard by other accounts
    ROOM_FOR_UPLOADS,
    CLEAN_SAVES,
]
c.Spawner.notebook_dir = "~/think-twice"
c.Spawner.default_url = "/lab/tree/notebooks/00_start_here.ipynb"
c.Spawner.http_timeout = 120
