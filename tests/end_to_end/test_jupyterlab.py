"""A student's first minutes, in JupyterLab in a real browser."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from grader.authoring.release import release
from grader.cli.init import make_course

ASSIGNMENT = "ps1-elastic-net"
SETTINGS = {
    # Every cell is then in the page, and not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def address(tmp_path, monkeypatch):
    course = make_course(tmp_path / "course")
    release(course, ASSIGNMENT)
    zipfile.ZipFile(course.release_zip(ASSIGNMENT)).extractall(tmp_path)
    for name, values in SETTINGS.items():
        file = tmp_path / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path / "settings"))
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path / ASSIGNMENT,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            announced = (
                re.search(r"(http://127\S+/lab)(\?token=\w+)", line) for line in server.stderr
            )
            site, token = next(filter(None, announced)).groups()
            yield f"{site}/tree/{ASSIGNMENT}.ipynb{token}"
        finally:
            server.terminate()
            server.communicate(timeout=60)


def cell_with(page, text):
    return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text)).first


def run(page, text, typed=None):
    """Runs the first code cell that holds `text`, and gives its output."""
    cell = cell_with(page, text)
    cell.locator(".cm-content").click()
    if typed:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(typed)
    page.keyboard.press("ControlOrMeta+Enter")
    expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\d"), timeout=60_000)
    return cell.locator(".jp-OutputArea")


def test_a_wrong_answer_gets_its_hint_and_is_corrected(address, page):
    page.goto(address)
    page.get_by_text(re.compile(r"\| Idle")).wait_for()
    run(page, "from selfcheck import")
    assert page.locator(".jp-RenderedMarkdown mjx-container").count() > 0

    size = "def soft_threshold(z, gamma):\n    return np.maximum(np.abs(z) - gamma, 0)"
    run(page, "def soft_threshold", size)
    verdict = run(page, 'check("soft_threshold")')
    expect(verdict).to_contain_text(
        re.compile(r"Not yet.*returned.*sign\?", re.DOTALL), timeout=60_000
    )

    run(page, "def soft_threshold", f"{size} * np.sign(z)")
    expect(run(page, 'check("soft_threshold")')).to_contain_text("Correct.", timeout=60_000)
