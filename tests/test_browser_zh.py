"""The Chinese edition, which needs a JupyterLab of its own."""

import pytest
from jupyter_browser import Lab, panel, sees

pytestmark = pytest.mark.browser


def test_the_chinese_edition_opens_in_chinese_and_works_by_keyboard(tmp_path, server):
    server.script("答案是 693。")
    settings = {"THINKTWICE_MODEL": "test-model", "THINKTWICE_BASE_URL": server.url}
    with Lab(tmp_path, settings, dark=True, arguments=["--lang", "zh"]) as chinese:
        page = chinese.open(run=False)
        sees(page.locator("#jp-MainMenu"), "运行")
        assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == "notebooks/zh/00_start_here.ipynb"
        page.close()
        cell = "import thinktwice as tt\ntt.set_language('zh')\ntt.panels.SolvePanel(tt.connect())"
        solve = panel(page := chinese.open(chinese.write("notebooks/zh/solve.ipynb", cell)), "思维链")
        solve.locator("textarea").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        sees(solve, "答案：693")
