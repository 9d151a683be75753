"""Real JupyterLab, started by `thinktwice lab` on a copy of the course, in Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time

import nbformat

from thinktwice.course.record import METADATA


class Lab:
    def __init__(self, folder, env=None, dark=False, arguments=()):
        self.folder, self.env, self.arguments = folder, env or {}, list(arguments)
        self.course = folder / "course"
        theme = folder / "config/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
        theme.parent.mkdir(parents=True)
        theme.write_text(json.dumps({"theme": f"JupyterLab {'Dark' if dark else 'Light'}"}))

    def __enter__(self):
        from playwright.sync_api import sync_playwright

        self.playwright = sync_playwright().start()
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        private = {"JUPYTER_CONFIG_DIR": str(self.folder / "config"), "JUPYTER_DATA_DIR": str(self.folder / "data")}
        options = ["--no-browser", f"--port={port}", "--ip=127.0.0.1", "--LabApp.expose_app_in_browser=True"]
        with (self.folder / "lab.log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "thinktwice", "lab", str(self.course), *self.arguments, *options],
                env=os.environ | private | {"JUPYTER_TOKEN": "test"} | self.env,
                stdout=log,
                stderr=log,
            )
        try:
            self._wait_for_port(port)
            chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
            self.browser = self.playwright.chromium.launch(executable_path=chromium)
        except BaseException:
            self.__exit__()
            raise
        return self

    def _wait_for_port(self, port):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.2)
        raise AssertionError((self.folder / "lab.log").read_text(encoding="utf-8"))

    def __exit__(self, *_):
        self.playwright.stop()
        self.process.terminate()
        self.process.wait(60)

    def write(self, path, *cells):
        """A small lesson of the test's own."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=METADATA)
        nbformat.write(notebook, self.course / path)
        return path

    def open(self, path=None, run=True):
        """Open a notebook (or whatever the course opens first), and Run All."""
        page = self.browser.new_page(viewport={"width": 1300, "height": 1400})
        page.set_default_timeout(60_000)
        page.goto(f"{self.url}/lab/tree/{path}?token=test&reset" if path else f"{self.url}/?token=test")
        wait_until_idle(page)
        if run:
            command(page, "notebook:run-all-cells")
        return page


def wait_until_idle(page):
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'")


def command(page, name):
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def restart_kernel(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_until_idle(page)


def close(page):
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.close()


def panel(page, name):
    """The panel with this title, scrolled into view."""
    found = page.locator(".jp-OutputArea-output > .widget-vbox").filter(has_text=name)
    found.wait_for(state="attached")
    found.evaluate("element => element.scrollIntoView()")
    return found


def sees(place, text):
    place.get_by_text(text).filter(visible=True).first.wait_for()


def press(place, label):
    place.get_by_role("button", name=label).click()


def upload(place, label, name, content):
    with place.page.expect_file_chooser() as chooser:
        press(place, label)
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
